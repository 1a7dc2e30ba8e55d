"""Each endpoint with 32 clients, beside a tuned stock Serve deployment and the batch job on the same inputs."""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.harness import ECHORAY, cores, has_gpu, machine, run_job, table
from benchmarks.serve_client import (
    DISTINCT_VIDEOS,
    Reply,
    Request,
    Server,
    closed_loop,
    reports,
    requests_for,
    running,
    video,
)

CLIENTS = 32
# Requests for two cores: those that warm a server up, and those that are timed.
COUNTS = {"findings": (1000, 4000), "ef": (16, 480), "impressions": (8, 384), "studies": (8, 96)}
ROLES = ("replicas", "decoders", "HTTP", "Ray", "clients")
OURS, STOCK, BATCH = "`echoray serve`", "Tuned stock Serve", "The batch job"


class Figures(NamedTuple):
    rate: float
    latencies: tuple[float, ...] = ()  # p50 and p99
    cpu_seconds: tuple[float, ...] = ()  # for each request, in the order of ROLES


def steady_rate(replies: list[Reply]) -> float:
    """The slope of the answers against time, as for a job's rows, up to the first client with no more to send."""
    last_sent = max(reply.sent for reply in replies)
    times = [reply.answered for reply in replies if reply.answered <= last_sent]
    return statistics.linear_regression(times, range(len(times))).slope


def measure(server: Server, requests: list[Request], warm_up: int) -> Figures:
    closed_loop(server.url, requests[-warm_up:], CLIENTS)
    before, own = server.cpu_seconds(), time.process_time()
    replies = closed_loop(server.url, requests[:-warm_up], CLIENTS)
    own = time.process_time() - own
    used = dict(server.cpu_seconds() - before, clients=own)
    if refused := [reply for reply in replies if reply.status != 200]:
        sys.exit(f"{refused[0].request.path} answered {refused[0].status}: {refused[0].body[:200]!r}")
    if sum(json.loads(reply.body)["status"] == "ok" for reply in replies) < 0.9 * len(replies):
        sys.exit(f"This speed does not count: it needs 90% of the answers of {requests[0].path} to be ok.")
    return Figures(
        steady_rate(replies),
        tuple(np.percentile([reply.seconds for reply in replies], [50, 99])),
        tuple(used.get(role, 0) / len(replies) for role in ROLES),
    )


def batch_job(endpoint: str, count: int) -> Figures:
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "videos" if endpoint == "ef" else "reports.jsonl")
        if endpoint == "ef":
            source.mkdir()
            for index in range(count):
                (source / f"{index:06d}.avi").write_bytes(video(index % DISTINCT_VIDEOS))
        else:
            rows = ({"id": index, "text": text} for index, text in enumerate(reports(count)))
            source.write_text("".join(json.dumps(row) + "\n" for row in rows))
        verb = "ef" if endpoint == "ef" else "summarize"
        return Figures(run_job([*ECHORAY, verb, source, Path(folder, "out")]).rate)


def serve_command(replicas: dict[str, int]) -> list[str]:
    command = [*ECHORAY, "serve", "--port", "0", "--json", "--models", ",".join(replicas)]
    return command + [
        f"--set=serve.{name}.{bound}_replicas={count}"
        for name, count in replicas.items()
        for bound in ("min", "max")
    ]


def show(figures: dict[str, dict[str, Figures]]) -> None:
    rates, costs = [], []
    for name, sides in figures.items():
        for side, each in sides.items():
            ratio = sides[OURS].rate / each.rate
            verdict = {OURS: "", STOCK: f"{ratio:.2f} times as fast", BATCH: f"at {ratio:.0%} of it"}[side]
            latencies = [f"{1000 * seconds:,.0f}" for seconds in each.latencies] or ["", ""]
            rates.append([f"`/v1/{name}`", side, f"{each.rate:,.1f}", *latencies, verdict])
            if cpu := each.cpu_seconds:
                costs.append([f"`/v1/{name}`", side, *(f"{1000 * part:,.2f}" for part in (sum(cpu), *cpu))])
    table(["Endpoint", "Side", "A second", "p50, ms", "p99, ms", "Ours is"], rates)
    table(["Endpoint", "Side", "CPU a request, ms", *(f"Of {role}" for role in ROLES)], costs)


def main(endpoints: list[str], scale: float) -> None:
    needed = {*endpoints, *(("ef", "findings") if "studies" in endpoints else ())} - {"studies"}
    # Both servers get the same replicas from the start, so that neither is timed while it scales.
    replicas = {name: min(cores(), 4) for name in sorted(needed)}
    if has_gpu():
        replicas |= {name: count for name, count in (("ef", 2), ("impressions", 1)) if name in needed}
    timed = {name: max(int(COUNTS[name][1] * scale), 3 * CLIENTS) for name in endpoints}
    work = {name: (requests_for(name, timed[name] + COUNTS[name][0]), COUNTS[name][0]) for name in endpoints}

    with running(serve_command(replicas)) as server:
        start_up = server.start_up
        while any(server.metric("echoray_replicas", model=name) < count for name, count in replicas.items()):
            time.sleep(0.5)
        figures = {name: {OURS: measure(server, *work[name])} for name in endpoints}
    stock = [sys.executable, "-m", "benchmarks.serve_stock", json.dumps(replicas)]
    with running(stock, stderr=subprocess.DEVNULL) as server:
        for name in endpoints:
            if name in replicas:
                figures[name][STOCK] = measure(server, *work[name])
    for name in endpoints:
        if name in ("ef", "impressions"):
            figures[name][BATCH] = batch_job(name, timed[name])
    print(f"{CLIENTS} clients on {machine()}; replicas: {replicas}; ready after {start_up:.0f} s.\n")
    show(figures)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--endpoints", nargs="+", choices=COUNTS, default=list(COUNTS))
    parser.add_argument("--scale", type=float, default=1, help="multiplies the requests")
    arguments = parser.parse_args()
    main(arguments.endpoints, arguments.scale)
