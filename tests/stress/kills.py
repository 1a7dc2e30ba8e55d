"""`kill -9` a job, or one of its workers, at random moments; run it again; compare with an undisturbed run."""

import argparse
import contextlib
import math
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
import uuid
from collections import Counter
from pathlib import Path

import psutil
import pyarrow.parquet as pq

from tests.commands import ECHORAY

MARK = "ECHORAY_KILL_TRIAL"


def processes_of(trial: str) -> list[psutil.Process]:
    """Every live process that descends from the trial's job, orphaned or not."""
    found = []
    for process in psutil.process_iter():
        with contextlib.suppress(psutil.Error):
            if process.environ().get(MARK) == trial:
                found.append(process)
    return found


def workers_of(trial: str) -> list[psutil.Process]:
    found = []
    for process in processes_of(trial):
        with contextlib.suppress(psutil.Error):
            if any(
                word.startswith(("ray::MapWorker", "ray::NetworkActor")) or word.endswith("decoding.sandbox")
                for word in process.cmdline()
            ):
                found.append(process)
    return found


def survivors(trial: str, seconds: float = 15) -> list[psutil.Process]:
    deadline = time.monotonic() + seconds
    while (alive := processes_of(trial)) and time.monotonic() < deadline:
        time.sleep(0.3)
    return alive


def differences(out: Path, reference: Path) -> list[str]:
    found = []
    for table in sorted(path.name for path in reference.iterdir() if path.is_dir()):
        rows, wanted = (
            pq.read_table(folder / table).sort_by("id").to_pylist() for folder in (out, reference)
        )
        if [row["id"] for row in rows] != [row["id"] for row in wanted]:
            found.append(f"{table}: {len(rows)} rows for {len(wanted)} inputs")
        elif table == "impressions":  # wording depends on which reports share a batch
            found += [
                row["id"] for row, other in zip(rows, wanted, strict=True) if row["status"] != other["status"]
            ]
        else:
            found += [
                f"{table}: {row['id']}" for row, other in zip(rows, wanted, strict=True) if row != other
            ]
    return found


def disturb(
    command: list[str], kill_job_at: float, worker_seconds: float, rng: random.Random
) -> Counter[str]:
    """Run the command once, killing a worker every `worker_seconds` on average, and count what happened."""
    trial, events = uuid.uuid4().hex, Counter[str]()
    job = subprocess.Popen(command, env=os.environ | {MARK: trial}, stdout=subprocess.DEVNULL)
    started, kill_worker_at = time.monotonic(), rng.uniform(0, 2 * worker_seconds)
    while job.poll() is None:
        elapsed = time.monotonic() - started
        if elapsed > kill_job_at:
            job.kill()
            job.wait()
        elif elapsed > kill_worker_at and events["worker kills"] < 3:
            with contextlib.suppress(psutil.NoSuchProcess, IndexError):
                rng.choice(workers_of(trial)).kill()
                events["worker kills"] += 1
                kill_worker_at = elapsed + rng.uniform(0, 2 * worker_seconds)
        time.sleep(0.5)
    events[{0: "finished", -signal.SIGKILL: "job kills"}.get(job.returncode, "job failures")] += 1
    events["processes left"] += len(survivors(trial))
    return events


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--kills", type=int, default=20, help="at least this many of the job, and of a worker"
    )
    parser.add_argument("--videos", type=int, default=120)
    parser.add_argument("--reports", type=int, default=10)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    rng, totals = random.Random(args.seed), Counter[str]()
    with tempfile.TemporaryDirectory() as scratch:
        archive, reference = Path(scratch, "archive"), Path(scratch, "reference")
        subprocess.check_output(
            [*ECHORAY, "synth", archive, f"--videos={args.videos}", f"--reports={args.reports}"]
        )
        started = time.monotonic()
        subprocess.check_output([*ECHORAY, "run", archive, reference, "--set=runner.inline_inputs=0"])
        seconds = time.monotonic() - started
        while True:
            out = Path(scratch, f"out{totals['finished']}")
            enough = min(totals["job kills"], totals["worker kills"]) >= args.kills
            kill_job_at = math.inf if enough else rng.uniform(0, 0.6 * seconds)
            events = disturb(
                [*ECHORAY, "run", str(archive), str(out), "--set=runner.inline_inputs=0"],
                kill_job_at,
                seconds / 8,
                rng,
            )
            if events["finished"]:
                events["rows that differ"] += len(differences(out, reference))
            totals.update(events)
            print(f"job at {kill_job_at:.1f} s: {dict(+events)}", flush=True)
            if enough:
                break
    print(dict(totals))
    sys.exit(any(totals[fault] for fault in ("job failures", "processes left", "rows that differ")))


if __name__ == "__main__":
    main()
