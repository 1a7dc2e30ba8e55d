"""A server under stress: scaling up and down, a killed replica, overload, and the largest uploads."""

import argparse
import asyncio
import collections
import contextlib
import itertools
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil

from benchmarks.harness import ECHORAY, machine, table
from benchmarks.serve_client import Client, Reply, Request, Server, closed_loop, requests_for, running

CLIENTS = 32
DOWNSCALE_SECONDS = 5
_PATIENCE_SECONDS = 300


def seconds_until(condition: Callable[[], bool], what: str) -> float:
    started = time.perf_counter()
    while not condition():
        if time.perf_counter() - started > _PATIENCE_SECONDS:
            sys.exit(f"{what} did not happen within {_PATIENCE_SECONDS} s")
        time.sleep(0.5)
    return time.perf_counter() - started


@contextlib.contextmanager
def memory_samples(server: Server, every: float) -> Iterator[list[float]]:
    """MiB of all the server's processes, by proportional set size."""
    samples, stop = [], threading.Event()

    def sample() -> None:
        while not stop.wait(every):
            with contextlib.suppress(psutil.Error):
                samples.append(sum(each.memory_full_info().pss for each in server.processes()) / 2**20)

    with ThreadPoolExecutor(1) as pool:
        pool.submit(sample)
        try:
            yield samples
        finally:
            stop.set()


async def open_loop(url: str, requests: list[Request], rate: float, seconds: float) -> list[Reply]:
    """Requests arrive at `rate`, whether or not the earlier ones have been answered."""
    with contextlib.closing(Client(url)) as client:
        started, calls = time.perf_counter(), []
        for index, request in enumerate(itertools.cycle(requests)):
            if (now := time.perf_counter() - started) > seconds:
                break
            await asyncio.sleep(index / rate - now)
            calls.append(asyncio.create_task(client.send(request)))
        return await asyncio.gather(*calls)


def tally(replies: list[Reply], expected: dict[Request, bytes]) -> str:
    """Ends the run if an answer is wrong, or a refusal is not an orderly one."""
    if any(reply.status == 200 and reply.body != expected[reply.request] for reply in replies):
        sys.exit("an answer differs from that of the idle server")
    if any(reply.status != 200 and not reply.retry_after for reply in replies):
        sys.exit(f"unexpected statuses: {collections.Counter(reply.status for reply in replies)}")
    answers = sum(reply.status == 200 for reply in replies)
    return f"{answers:,} answers, all equal to the idle server's; {len(replies) - answers:,} refusals"


def scale_and_kill(server: Server, model: str, expected: dict[Request, bytes]) -> list[list[str]]:
    def replicas() -> float:
        return server.metric("echoray_replicas", model=model)

    def replaced() -> bool:
        return replicas() == 2 and server.metric("echoray_retries_total") > 0

    stop = threading.Event()
    endless = itertools.takewhile(lambda _: not stop.is_set(), itertools.cycle(expected))
    with ThreadPoolExecutor(1) as pool:
        load = pool.submit(closed_loop, server.url, endless, CLIENTS)
        try:
            up = seconds_until(lambda: replicas() == 2, "scaling up")
            server.replicas(model)[0].kill()
            back = seconds_until(lambda: replicas() < 2, "noticing the kill")
            back += seconds_until(replaced, "replacing the replica")
        finally:
            stop.set()
    down = seconds_until(lambda: replicas() == 1, "scaling down")
    retries = server.metric("echoray_retries_total")
    return [
        [f"{CLIENTS} clients arrive", f"from 1 replica to 2 in {up:.0f} s"],
        ["`kill -9` on a busy replica", f"replaced in {back:.0f} s; {retries:.0f} calls repeated"],
        ["Requests meanwhile", tally(load.result(), expected)],
        ["The clients leave", f"back to 1 in {down:.0f} s (`serve.downscale_seconds={DOWNSCALE_SECONDS}`)"],
    ]


def overload(server: Server, model: str, expected: dict[Request, bytes], seconds: float) -> list[list[str]]:
    def both_run() -> bool:
        return server.metric("echoray_replicas", model=model) == 2

    # Capacity is that of both replicas.
    for _ in range(_PATIENCE_SECONDS):
        was_scaled, started = both_run(), time.perf_counter()
        replies = closed_loop(server.url, itertools.islice(itertools.cycle(expected), 3 * CLIENTS), CLIENTS)
        capacity = len(replies) / (time.perf_counter() - started)
        if was_scaled:
            break
    with memory_samples(server, seconds / 50) as memory:
        replies = asyncio.run(open_loop(server.url, list(expected), 10 * capacity, seconds))
    refusals = [1000 * reply.seconds for reply in replies if reply.status == 429]
    answers = [reply.seconds for reply in replies if reply.status == 200]
    fifths = ", ".join(f"{np.median(part):,.0f}" for part in np.array_split(memory, 5))
    return [
        [
            f"{len(replies) / seconds:.0f} requests a second for {seconds:.0f} s; capacity is {capacity:.1f}",
            tally(replies, expected),
        ],
        ["Time to a refusal", "p50 {:.0f} ms, p99 {:.0f} ms".format(*np.percentile(refusals, [50, 99]))],
        ["Time to an answer", "p50 {:.1f} s, p99 {:.1f} s".format(*np.percentile(answers, [50, 99]))],
        ["Memory in each fifth of that time, MiB", fifths],
    ]


def largest_uploads(server: Server) -> list[list[str]]:
    upload = Request.of("ef", files={"file": ("large.avi", bytes(255 * 2**20))})
    peaks, counts = [], collections.Counter[int]()
    for _ in range(3):
        with memory_samples(server, 0.25) as memory:
            counts.update(reply.status for reply in closed_loop(server.url, [upload] * 20, 20))
        peaks.append(f"{max(memory):,.0f}")
    if counts.keys() - {422, 429}:
        sys.exit(f"unexpected statuses: {counts}")
    result = f"{counts[422]} read, {counts[429]} refused; peak memory {', '.join(peaks)} MiB"
    return [["20 unreadable uploads of 255 MiB at once, three times", result]]


def main(model: str, seconds: float) -> None:
    requests = requests_for(model, 16)
    command = [*ECHORAY, "serve", "--port", "0", "--json", "--models", model]
    for setting in (f"{model}.max_replicas=2", "upscale_seconds=2", f"downscale_seconds={DOWNSCALE_SECONDS}"):
        command += ["--set", f"serve.{setting}"]
    with running(command) as server:
        expected = {reply.request: reply.body for reply in closed_loop(server.url, requests, 1)}
        rows = scale_and_kill(server, model, expected)
        print(*(": ".join(row) for row in rows), sep="\n", file=sys.stderr)
        rows += overload(server, model, expected, seconds)
        rows += largest_uploads(server) if model == "ef" else []
    print(f"`/v1/{model}` on {machine()}, which the clients share.\n")
    table(["Event", "Result"], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", choices=["ef", "findings"], default="ef")
    parser.add_argument("--seconds", type=float, default=30, help="length of the overload")
    arguments = parser.parse_args()
    main(arguments.model, arguments.seconds)
