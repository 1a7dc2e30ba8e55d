"""CPU time that `echoray ef` spends in the actor that holds the GPU, apart from the network, on synthetic PACS studies.

With no GPU the same actor runs the network on a CPU. The time is its whole process's, and so includes Ray's part.
"""

import argparse
import functools
import os
import sys
import tempfile
import time
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np
import pyarrow.parquet as pq

from benchmarks.harness import cores, table
from benchmarks.pacs_studies import write_studies
from echoray.config import Hardware
from echoray.pipelines.jobs import Job
from echoray.settings import load_settings
from echoray.video.settings import EfSettings
from echoray.video.shared_engine import SharedEngine


def timed_engine(folder: Path, settings: EfSettings, hardware: Hardware) -> SharedEngine:
    """After each run of the network, it notes the process's CPU seconds, the network's, its pictures and the time."""
    shared: Any = SharedEngine(settings, hardware)
    engine, log = shared._engine, open(folder / f"{os.getpid()}.times", "w", buffering=1)  # noqa: SIM115

    def timed(pictures: np.ndarray, pairs: int) -> list[np.ndarray]:
        started = time.thread_time()
        answers = engine(pictures, pairs)
        print(time.process_time(), time.thread_time() - started, len(pictures), time.time(), file=log)
        return answers

    shared._engine = timed
    return shared


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=8 * cores())
    args = parser.parse_args()
    settings = load_settings(None, ["runner.separate_decoding=true", "runner.inline_inputs=0"])
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        truth = write_studies(scratch / "archive", args.studies, seed=77)
        with mock.patch("echoray.pipelines.videos.SharedEngine", functools.partial(timed_engine, scratch)):
            Job(scratch / "out", settings).add_videos(scratch / "archive").run()
        clips = len(pq.read_table(scratch / "out/ef")["ef"].drop_null())
        logs = [np.loadtxt(file, ndmin=2) for file in scratch.glob("*.times")]
    if clips < 0.95 * len(truth):
        sys.exit(f"This does not count: {clips} of {len(truth)} apical clips have an EF.")
    # From the end of each actor's first run, which leaves out its start.
    runs = np.concatenate([log[1:] for log in logs])
    whole, network = sum(log[-1, 0] - log[0, 0] for log in logs), runs[:, 1].sum()
    passed = sum(log[-1, 3] - log[0, 3] for log in logs)
    counted = clips * runs[:, 2].sum() / sum(log[:, 2].sum() for log in logs)
    table(
        [f"For each of {clips} measured DICOM clips", ""],
        [
            ["CPU time in the actor apart from the network, ms", f"{1e3 * (whole - network) / counted:.1f}"],
            ["CPU time of the network, ms", f"{1e3 * network / counted:.1f}"],
            [
                "Time that passed, in which even an idle actor uses CPU, ms",
                f"{1e3 * passed / counted:.0f}",
            ],
            ["Runs of the network", f"{len(runs) / counted:.1f}"],
            ["Pictures", f"{runs[:, 2].sum() / counted:.0f}"],
        ],
    )


if __name__ == "__main__":
    main()
