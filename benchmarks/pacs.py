"""`echoray ef` beside `pixel_array` in a stock Ray Data job, on synthetic PACS studies."""

import argparse
import functools
import statistics
import tempfile
from pathlib import Path

from benchmarks import ef_baselines
from benchmarks.ef import checked_efs, compare
from benchmarks.harness import ECHORAY, cores, has_gpu, run_job
from benchmarks.pacs_studies import FILES, thirds, write_studies
from benchmarks.stock_job import run_stock


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=cores() * (40 if has_gpu() else 16))
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--seed", type=int, default=77)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch, archive = Path(folder), Path(folder, "archive")
        truth = write_studies(archive, args.studies, args.seed)
        outs = [scratch / f"out{repeat}" for repeat in range(args.repeats)]
        jobs = [run_job([*ECHORAY, "ef", archive, out]) for out in outs]
        checked_efs(outs[0], truth)
        parts, name = thirds(archive), "`pixel_array` in a stock Ray Data job"
        load = functools.partial(ef_baselines.stock_scorer, ef_baselines.pixel_array, [])
        stock = run_stock({name: load}, parts, batch_size=8, example=archive / next(iter(truth)))
        megabytes = FILES * statistics.mean(file.stat().st_size for part in parts for file in part) / 1e6
    compare("Files", jobs, {name: stock[name].rates})
    studies_a_second = statistics.median(job.rate for job in jobs) / FILES
    print(f"That is {3600 * studies_a_second:,.0f} studies an hour, of {megabytes:,.0f} MB each.")


if __name__ == "__main__":
    main()
