"""`echoray ef` beside the paper-style loop and tuned stock Ray Data jobs, on synthetic EchoNet-size videos."""

import argparse
import csv
import functools
import os
import statistics
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq

from benchmarks import ef_baselines
from benchmarks.harness import ECHORAY, Job, cores, has_gpu, run, run_job, spread, table
from benchmarks.stock_job import run_stock

DISTINCT = 200
_EVERY_FRAME = "Stock Ray Data job, our networks on every frame"
# The second has all of `EfModel`, with its search for beats, and so lacks only our decoder and runner.
_STOCK_JOBS = {_EVERY_FRAME: ["ef.search_fps=null"], "Stock Ray Data job, our choice of frames too": []}


def linked_videos(folder: Path, count: int, seed: int, distinct: int = DISTINCT) -> dict[str, float]:
    """`count` videos in folder/videos, as hard links to `distinct` ones. Gives each id's true EF."""
    originals = folder / "synthetic"
    run([*ECHORAY, "synth", originals, f"--videos={min(count, distinct)}", "--reports=0", f"--seed={seed}"])
    with open(originals / "truth/videos.csv") as file:
        answers = list(csv.DictReader(file))
    (folder / "videos").mkdir()
    truth = {}
    for number in range(count):
        answer, name = answers[number % len(answers)], f"{number:07d}.avi"
        os.link(originals / answer["id"], folder / "videos" / name)
        truth[name] = float(answer["ef"])
    return truth


def checked_efs(out: Path, truth: dict[str, float]) -> dict[str, float]:
    """A fast job that measures badly is no result."""
    rows = pq.read_table(out / "ef", columns=["id", "ef"]).to_pylist()
    efs = {row["id"]: row["ef"] for row in rows if row["ef"] is not None}
    errors = [abs(efs[name] - ef) for name, ef in truth.items() if name in efs]
    if len(errors) < 0.95 * len(truth) or np.mean(errors) >= 8 or len(efs) > len(errors):
        sys.exit(
            f"These speeds do not count: {len(errors):,} of {len(truth):,} four-chamber clips have an EF, and "
            f"{len(efs) - len(errors):,} other files. They need 95%, none, and an error under 8 points."
        )
    print(
        f"{len(errors) / len(truth):.1%} of the four-chamber clips were `ok`, "
        f"with a mean error of {np.mean(errors):.1f} points against the synthetic EF.\n"
    )
    return efs


def compare(unit: str, jobs: Sequence[Job], baselines: dict[str, list[float]]) -> None:
    ours = statistics.median(job.rate for job in jobs)
    start_up = spread(job.start_up for job in jobs)
    rows = [["`echoray ef`", spread(job.rate for job in jobs), "", start_up]]
    for name, rates in baselines.items():
        rows.append([name, spread(rates, 2), f"{ours / statistics.median(rates):.1f} times as fast", ""])
    table(["", f"{unit} a second", "`echoray ef` is", "Start-up, s"], rows)


def main() -> None:
    faster = 8 if has_gpu() else 1
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--videos", type=int, default=300 * cores() * faster)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--seed", type=int, default=77)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        truth = linked_videos(scratch, args.videos, args.seed)
        outs = [scratch / f"out{repeat}" for repeat in range(args.repeats)]
        # A short job may move to Ray midway, and then has no one steady rate.
        jobs = [
            run_job([*ECHORAY, "ef", scratch / "videos", out, "--set=runner.inline_inputs=0"]) for out in outs
        ]
        efs = checked_efs(outs[0], truth)

        def parts(each: int) -> list[list[Path]]:
            files = [scratch / "videos" / video for video in truth][: each * cores() * faster * args.repeats]
            return [files[n :: args.repeats] for n in range(args.repeats)]

        loaders = {
            name: functools.partial(ef_baselines.stock_scorer, ef_baselines.video_capture, settings)
            for name, settings in _STOCK_JOBS.items()
        }
        stock = run_stock(loaders, parts(32), batch_size=16, example=parts(1)[0][0])
        paper = ef_baselines.time_paper_loop(parts(2), scratch)
    rates = {name: job.rates for name, job in stock.items()}
    compare("Videos", jobs, rates | {"Paper-style loop": paper["rates"]})
    theirs = stock[_EVERY_FRAME].results
    drifts = [abs(efs.get(Path(path).name, np.nan) - (ef or np.nan)) for path, ef in theirs.items()]
    print(
        f"On {len(drifts)} videos the EF lay {np.nanmean(drifts):.2f} points on average from that of the stock job "
        "that traces every frame."
    )


if __name__ == "__main__":
    main()
