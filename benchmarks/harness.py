"""Timing a command and the memory of all its processes, and printing figures as Markdown."""

import contextlib
import os
import platform
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

from echoray.hardware import local_gpus

__all__ = ["ECHORAY", "Job", "Run", "cores", "has_gpu", "machine", "run", "run_job", "spread", "table"]

ECHORAY = [sys.executable, "-m", "echoray"]
Command = Sequence[str | Path]

_TABLES = {"ef": "ef", "map": "findings", "summarize": "impressions"}
_WATCH_SECONDS = 0.25


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_mib: float  # proportional set size, so that shared pages count once
    stdout: str
    cpu_seconds: float  # of the processes that were waited for, which Ray's workers are not


@dataclass(frozen=True)
class Job:
    seconds: float
    start_up: float  # all the time that the steady rate does not account for, shutting down included
    rate: float  # rows a second
    peak_mib: float
    stdout: str


def run(command: Command, sample_seconds: float = 2.0, watch: Callable[[], None] = lambda: None) -> Run:
    """Run a command to its end. Reading memory costs CPU time, so it is sampled rarely."""
    with tempfile.TemporaryFile("w+") as stdout:
        started, before, peak = time.perf_counter(), os.times(), 0
        process, sampled_at = psutil.Popen(list(map(str, command)), stdout=stdout), started
        while True:
            try:
                status = process.wait(min(_WATCH_SECONDS, sample_seconds))
                break
            except psutil.TimeoutExpired:
                watch()
                if time.perf_counter() - sampled_at >= sample_seconds:
                    peak, sampled_at = max(peak, _tree_bytes(process)), time.perf_counter()
        seconds, after = time.perf_counter() - started, os.times()
        if status:
            raise subprocess.CalledProcessError(status, process.args)
        stdout.seek(0)
        return Run(seconds, peak / 2**20, stdout.read(), sum(after[2:4]) - sum(before[2:4]))


def run_job(command: Command, results: Path | None = None) -> Job:
    """Run `[*ECHORAY, "ef" | "map" | "summarize", INPUT, OUT, ...]` on a new local OUT, or another
    command whose table is `results`.

    The steady rate is the slope of the rows saved against the times at which they were saved.
    """
    import pyarrow.parquet as pq

    verb, _, out = command[len(ECHORAY) :][:3]
    folder = results or Path(out, _TABLES[str(verb)])
    rows: dict[Path, int] = {}
    saves: dict[float, int] = {}

    def watch() -> None:
        for file in sorted(folder.glob("part-*.parquet")):
            with open(file, "rb") as stream:
                if (saved_at := os.fstat(stream.fileno()).st_mtime) not in saves:
                    rows[file] = pq.read_metadata(stream).num_rows
                    saves[saved_at] = sum(rows.values())

    timed = run(command, watch=watch)
    watch()
    if len(saves) < 3:
        sys.exit(f"`echoray {verb}` ended too soon to tell start-up from steady work; give it more inputs.")
    rate = statistics.linear_regression(list(saves), list(saves.values())).slope
    return Job(timed.seconds, timed.seconds - sum(rows.values()) / rate, rate, timed.peak_mib, timed.stdout)


def cores() -> int:
    return len(os.sched_getaffinity(0))


def machine() -> str:
    return f"{cores()} cores, {platform.machine()}, Python {platform.python_version()}"


def spread(values: Iterable[float], digits: int = 1) -> str:
    """The median, with the least and the greatest."""
    ordered = sorted(values)
    median, low, high = (f"{x:,.{digits}f}" for x in (statistics.median(ordered), ordered[0], ordered[-1]))
    return median if len(ordered) == 1 else f"{median} ({low} to {high})"


def table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    lines = ["| " + " | ".join(map(str, row)) + " |" for row in (header, ["---"] * len(header), *rows)]
    print(*lines, sep="\n", end="\n\n", flush=True)


def _tree_bytes(root: psutil.Process) -> int:
    total = 0
    with contextlib.suppress(psutil.Error):
        for process in [root, *root.children(recursive=True)]:
            with contextlib.suppress(psutil.Error):
                total += process.memory_full_info().pss
    return total


def has_gpu() -> bool:
    return bool(local_gpus())
