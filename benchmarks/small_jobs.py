"""How quick the smallest jobs feel, through the command line and Python."""

import argparse
import statistics
import sys
import tempfile
import time
from pathlib import Path

import echoray
from benchmarks import ef_baselines
from benchmarks.harness import ECHORAY, run, spread, table


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=5)
    repeats = parser.parse_args().repeats
    with tempfile.TemporaryDirectory() as folder:
        scratch, archive = Path(folder), Path(folder, "archive")
        run([*ECHORAY, "synth", archive, "--videos=30", "--reports=1", "--seed=77"])
        first, *others = sorted(archive.glob("Videos/*.avi"))
        (eight := scratch / "eight").mkdir()
        for video in others[:8]:
            (eight / video.name).hardlink_to(video)
        measure = [sys.executable, "-c", "import echoray, sys; assert echoray.measure(sys.argv[1]).ef", first]
        commands = {
            "`echoray --help`": lambda out: [*ECHORAY, "--help"],
            "`echoray ef`, one video": lambda out: [*ECHORAY, "ef", first, out],
            "`echoray ef`, 8 videos": lambda out: [*ECHORAY, "ef", eight, f"{out}-8"],
            "`echoray ef`, 30 videos": lambda out: [*ECHORAY, "ef", archive, f"{out}-30"],
            "`echoray map`, one report": lambda out: [*ECHORAY, "map", archive / "reports.jsonl", out],
            "`echoray status`, of those two": lambda out: [*ECHORAY, "status", out],
            "`echoray.measure`, in a new process": lambda out: measure,
        }
        seconds = {
            name: [run(command(scratch / str(n))).seconds for n in range(repeats)]
            for name, command in commands.items()
        }
        rows = [[name, spread(times, 2)] for name, times in seconds.items()]
        echoray.measure(first)
        later = []
        for video in others:
            started = time.perf_counter()
            echoray.measure(video)
            later.append(time.perf_counter() - started)
        paper = ef_baselines.time_paper_loop([[first]], scratch)
    rows.append(["`echoray.measure`, each later video", spread(later, 3)])
    # The loop scores its first video twice, once to warm up.
    rows.append(
        ["Paper-style loop, one video, in a new process", f"{paper['seconds'] - 1 / paper['rates'][0]:.2f}"]
    )
    table(["", "Seconds"], rows)
    few, more = (statistics.median(seconds[f"`echoray ef`, {count} videos"]) for count in (8, 30))
    print(f"30 videos take {more / few:.1f} times as long as 8.")


if __name__ == "__main__":
    main()
