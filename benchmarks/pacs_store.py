"""`echoray ef` on synthetic PACS studies in an S3 store and on disk, beside another release if one is named."""

import argparse
import tempfile
from pathlib import Path

from benchmarks import s3_store
from benchmarks.ef import checked_efs
from benchmarks.harness import ECHORAY, cores, run, table
from benchmarks.pacs_studies import write_studies


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=8 * cores())
    parser.add_argument("--release", type=Path, help="a checkout of the release to compare with")
    parser.add_argument("--set", action="append", default=[], help="a setting for every job")
    parser.add_argument("--seed", type=int, default=77)
    args = parser.parse_args()
    commands = {"this one": ECHORAY}
    if args.release:
        checkout = args.release.resolve()
        commands[checkout.name] = ["env", f"--chdir={checkout}", f"PYTHONPATH={checkout}", *ECHORAY]
    with tempfile.TemporaryDirectory() as folder:
        scratch, rows, seconds = Path(folder), [], {}
        archive = scratch / "store/archive"
        truth = write_studies(archive, args.studies, args.seed)
        size = sum(file.stat().st_size for file in archive.glob("*/*"))
        with s3_store.served(archive.parent) as link:
            for name, command in commands.items():
                for place, source in (("S3", s3_store.uri(archive.name, link)), ("disk", str(archive))):
                    link.sent = link.requests = 0
                    out = scratch / f"out{len(rows)}"
                    job = run([*command, "ef", source, out, *(f"--set={each}" for each in args.set)])
                    seconds[name, place] = job.seconds
                    traffic = [f"{link.sent / size:.1%}", round(link.requests / args.studies)]
                    rows.append(
                        [
                            name,
                            place,
                            f"{job.seconds:.1f}",
                            f"{job.cpu_seconds:.1f}",
                            *(traffic if link.sent else ["", ""]),
                        ]
                    )
        print(
            f"{args.studies} studies of {size / args.studies / 1e6:,.0f} MB each. Times include start-up.\n"
        )
        table(
            ["Release", "From", "Seconds", "CPU seconds outside Ray", "Bytes read", "Requests a study"], rows
        )
        for name in list(commands)[1:]:
            s3, disk = (seconds[name, place] / seconds["this one", place] for place in ("S3", "disk"))
            print(f"This one is {s3:.2f} times as fast as {name} from S3, and {disk:.2f} times from disk.\n")
        checked_efs(scratch / "out0", truth)


if __name__ == "__main__":
    main()
