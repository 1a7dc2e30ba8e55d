"""Run the speed comparisons one after another, or those named, and write their figures as Markdown."""

import argparse
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import machine

COMPARISONS = {
    "small_jobs": "Small jobs",
    "ef": "`echoray ef` on EchoNet-size videos",
    "pacs": "`echoray ef` on PACS studies",
    "apply": "`echoray apply` on PACS studies",
    "actor": "The GPU actor of `echoray ef`",
    "map": "`echoray map`",
    "summarize": "`echoray summarize`",
    "train_video": "Training the video models",
    "train_summarizer": "Training the summarizer",
    "serve": "The service",
    "studies": "The join and exports",
    "review": "The review page",
    "sizing": "Sizing (extrapolated)",
}
# These take long, and run only when named.
CHECKS = {
    "scale": "Scale",
    "pacs_store": "`echoray ef` on PACS studies in an S3 store",
    "serve_load": "The service under load",
}
TITLES = COMPARISONS | CHECKS


def lines_of(name: str, failed: list[str]) -> Iterator[str]:
    yield f"\n## {TITLES[name]}\n\n"
    started, command = time.monotonic(), [sys.executable, "-u", "-m", f"benchmarks.{name}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        yield from process.stdout or ()
    if process.returncode:
        failed.append(name)
        yield "\n**This benchmark failed, and its figures do not count.**\n"
    yield f"\n`python -m benchmarks.{name}` took {time.monotonic() - started:.0f} s.\n"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument(
        "names",
        nargs="*",
        metavar="NAME",
        help=f"default: {', '.join(COMPARISONS)}; also {', '.join(CHECKS)}",
    )
    parser.add_argument(
        "--output", type=Path, default=Path("build/benchmarks.md"), help="default: %(default)s"
    )
    args = parser.parse_args()
    if unknown := [name for name in args.names if name not in TITLES]:
        parser.error(f"no benchmark is named {unknown[0]}; there are {', '.join(TITLES)}")
    failed: list[str] = []
    args.output.parent.mkdir(parents=True, exist_ok=True)
    with args.output.open("w") as file:

        def write(text: str) -> None:
            for stream in (sys.stdout, file):
                print(text, end="", file=stream, flush=True)

        write(f"# Benchmarks\n\n{machine()}\n")
        for name in args.names or COMPARISONS:
            for line in lines_of(name, failed):
                write(line)
    sys.exit(f"Failed: {', '.join(failed)}" if failed else None)


if __name__ == "__main__":
    main()
