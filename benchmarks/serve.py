"""Each endpoint under load, beside a tuned stock Serve deployment and the batch job on the same inputs."""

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
    Server,
    closed_loop,
    reports,
    requests_for,
    running,
    video,
)
from echoray.impressions.summarizer import batch_size
from echoray.settings import load_settings

ROLES = ("replicas", "decoders", "HTTP", "Ray", "clients")
OURS, STOCK, BATCH = "`echoray serve`", "Tuned stock Serve", "The batch job"


class Load(NamedTuple):
    endpoint: str
    clients: int
    warm_up: int
    timed: int


# For two cores. A language model's rate depends on how many reports it has at once, so it meets two loads.
LOADS = (
    Load("findings", 32, 1000, 4000),
    Load("ef", 32, 16, 400),
    Load("impressions", 32, 8, 224),
    Load("impressions", 128, 8, 576),
    Load("studies", 32, 8, 96),
)
ENDPOINTS = list(dict.fromkeys(load.endpoint for load in LOADS))


class Figures(NamedTuple):
    rate: float
    latencies: tuple[float, ...] = ()  # p50 and p99
    cpu_seconds: tuple[float, ...] = ()  # for each request, in the order of ROLES


def steady_rate(replies: list[Reply]) -> float:
    """The slope of the answers against time, as for a job's rows, up to the first client with no more to send."""
    last_sent = max(reply.sent for reply in replies)
    times = [reply.answered for reply in replies if reply.answered <= last_sent]
    return statistics.linear_regression(times, range(len(times))).slope


def measure(server: Server, load: Load) -> Figures:
    requests = requests_for(load.endpoint, load.timed + load.warm_up)
    closed_loop(server.url, requests[load.timed :], load.clients)
    before, own = server.cpu_seconds(), time.process_time()
    replies = closed_loop(server.url, requests[: load.timed], load.clients)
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
    if endpoint == "impressions":  # a slope needs three batches of each worker
        count = max(count, 3 * cores() * batch_size(load_settings(), "cuda" if has_gpu() else "cpu"))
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
        on_every_core = "--set=runner.inline_inputs=0"
        return Figures(run_job([*ECHORAY, verb, source, Path(folder, "out"), on_every_core]).rate)


def serve_command(replicas: dict[str, int]) -> list[str]:
    command = [*ECHORAY, "serve", "--port", "0", "--json", "--models", ",".join(replicas)]
    return command + [
        f"--set=serve.{name}.{bound}_replicas={count}"
        for name, count in replicas.items()
        for bound in ("min", "max")
    ]


def show(figures: dict[Load, dict[str, Figures]]) -> None:
    rates, costs = [], []
    for load, sides in figures.items():
        for side, each in sides.items():
            row = [f"`/v1/{load.endpoint}`", load.clients, side]
            ratio = sides[OURS].rate / each.rate
            verdict = {OURS: "", STOCK: f"{ratio:.2f} times as fast", BATCH: f"at {ratio:.0%} of it"}[side]
            latencies = [f"{1000 * seconds:,.0f}" for seconds in each.latencies] or ["", ""]
            rates.append([*row, f"{each.rate:,.1f}", *latencies, verdict])
            if cpu := each.cpu_seconds:
                costs.append([*row, *(f"{1000 * part:,.2f}" for part in (sum(cpu), *cpu))])
    table(["Endpoint", "Clients", "Side", "A second", "p50, ms", "p99, ms", "Ours is"], rates)
    table(["Endpoint", "Clients", "Side", "CPU a request, ms", *(f"Of {role}" for role in ROLES)], costs)


def main(endpoints: list[str], scale: float) -> None:
    needed = {*endpoints, *(("ef", "findings") if "studies" in endpoints else ())} - {"studies"}
    # Both servers get the same replicas from the start, so that neither is timed while it scales.
    replicas = {name: min(cores(), 4) for name in sorted(needed)}
    if has_gpu():
        replicas |= {name: count for name, count in (("ef", 2), ("impressions", 1)) if name in needed}
    loads = [
        load._replace(timed=max(int(load.timed * scale), 2 * load.clients))
        for load in LOADS
        if load.endpoint in endpoints
    ]
    with running(serve_command(replicas)) as server:
        start_up = server.start_up
        while any(server.metric("echoray_replicas", model=name) < count for name, count in replicas.items()):
            time.sleep(0.5)
        figures = {load: {OURS: measure(server, load)} for load in loads}
    stock = [sys.executable, "-m", "benchmarks.serve_stock", json.dumps(replicas)]
    with running(stock, stderr=subprocess.DEVNULL) as server:
        for load in loads:
            if load.endpoint in replicas:
                figures[load][STOCK] = measure(server, load)
    for endpoint in ("ef", "impressions"):
        if alike := [load for load in loads if load.endpoint == endpoint]:
            job = batch_job(endpoint, max(load.timed for load in alike))
            for load in alike:
                figures[load][BATCH] = job
    print(f"{machine()}, which the clients share; replicas: {replicas}; ready after {start_up:.0f} s.\n")
    show(figures)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--endpoints", nargs="+", choices=ENDPOINTS, default=ENDPOINTS)
    parser.add_argument("--scale", type=float, default=1, help="multiplies the requests")
    arguments = parser.parse_args()
    main(arguments.endpoints, arguments.scale)
