"""A running server, requests for it, and clients that send them."""

import asyncio
import collections
import contextlib
import functools
import json
import subprocess
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle, islice
from typing import Any, NamedTuple

import httptools
import httpx
import psutil
import uvloop
from prometheus_client.parser import text_string_to_metric_families

from echoray.synthetic.reports import synthetic_report
from echoray.synthetic.videos import SyntheticVideo, encode_avi

# By a part of the command line; the first that matches counts.
ROLES = {"decoding.sandbox": "decoders", "ServeReplica": "replicas", "ProxyActor": "HTTP", "": "Ray"}
DISTINCT_VIDEOS = 16  # they are slow to draw, and nothing is cached between them
_PIECE = 2**20


@dataclass(frozen=True)
class Server:
    url: str
    process: psutil.Popen
    start_up: float

    def processes(self, title: str = "") -> list[psutil.Process]:
        """The server's own processes, or those whose command line holds `title`."""
        found = []
        for process in [self.process, *self.process.children(recursive=True)]:
            with contextlib.suppress(psutil.Error):
                if title in " ".join(process.cmdline()):
                    found.append(process)
        return found

    def replicas(self, model: str) -> list[psutil.Process]:
        return self.processes(f"-{model}:{model}")

    def cpu_seconds(self) -> collections.Counter[str]:
        """By role. Serve's router runs in the process that speaks HTTP."""
        seconds, counted = collections.Counter(HTTP=sum(self.process.cpu_times()[:2])), {self.process}
        for title, role in ROLES.items():
            found = set(self.processes(title)) - counted
            seconds[role] += sum(sum(process.cpu_times()[:2]) for process in found)
            counted |= found
        return seconds

    def metric(self, name: str, **labels: str) -> float:
        families = text_string_to_metric_families(httpx.get(f"{self.url}/metrics", timeout=60).text)
        samples = (sample for family in families for sample in family.samples if sample.name == name)
        return sum(sample.value for sample in samples if labels.items() <= sample.labels.items())


@contextlib.contextmanager
def running(command: Sequence[str], **options: Any) -> Iterator[Server]:
    """`command` prints a JSON object with its `url` once it is ready, and stops on SIGTERM."""
    started = time.perf_counter()
    with psutil.Popen(command, stdout=subprocess.PIPE, **options) as process:
        try:
            if not (line := process.stdout.readline()):
                raise RuntimeError(f"the server ended with status {process.wait()}")
            yield Server(json.loads(line)["url"], process, time.perf_counter() - started)
        finally:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.terminate()


class Request(NamedTuple):
    """Encoded beforehand, since the clients share the server's cores."""

    path: str
    media_type: str
    body: bytes

    @classmethod
    def of(cls, endpoint: str, **content: Any) -> "Request":
        built = httpx.Request("POST", "/", **content)
        return cls(f"/v1/{endpoint}", built.headers["content-type"], built.read())


class Reply(NamedTuple):
    request: Request
    status: int
    sent: float
    answered: float
    body: bytes
    retry_after: bytes | None

    @property
    def seconds(self) -> float:
        return self.answered - self.sent


def reports(count: int) -> list[str]:
    """Every one differs, so that no cache of whole reports helps."""
    return [synthetic_report(7, index).text for index in range(count)]


@functools.cache
def video(index: int) -> bytes:
    return encode_avi(SyntheticVideo.random(7, index).pixels())


def requests_for(endpoint: str, count: int) -> list[Request]:
    if endpoint in ("findings", "impressions"):
        return [Request.of(endpoint, json={"text": text}) for text in reports(count)]
    uploads = [{"file": ("clip.avi", video(index))} for index in range(min(count, DISTINCT_VIDEOS))]
    if endpoint == "ef":
        return list(islice(cycle(Request.of(endpoint, files=upload) for upload in uploads), count))
    pairs = zip(cycle(uploads), reports(count))
    return [Request.of(endpoint, files=upload, data={"text": text}) for upload, text in pairs]


class _Answer:
    """What `httptools` has parsed so far."""

    def __init__(self) -> None:
        self.headers: dict[bytes, bytes] = {}
        self.body, self.is_whole = b"", False

    def on_header(self, name: bytes, value: bytes) -> None:
        self.headers[name.lower()] = value

    def on_body(self, body: bytes) -> None:
        self.body += body

    def on_message_complete(self) -> None:
        self.is_whole = True


class Client:
    """HTTP on bare streams: a client library would take a tenth of the cores from a fast endpoint."""

    def __init__(self, url: str) -> None:
        self._url = httpx.URL(url)
        # Taken in turn, so that none idles until the server closes it.
        self._idle: list[tuple[asyncio.StreamReader, asyncio.StreamWriter]] = []

    async def send(self, request: Request) -> Reply:
        sent = time.perf_counter()
        reader, writer = (
            self._idle.pop(0) if self._idle else await asyncio.open_connection(self._url.host, self._url.port)
        )
        head = (
            f"POST {request.path} HTTP/1.1\r\nHost: localhost\r\nContent-Type: {request.media_type}\r\n"
            f"Content-Length: {len(request.body)}\r\n\r\n"
        )
        body = memoryview(request.body)
        writer.writelines([head.encode(), body[:_PIECE]])
        for start in range(_PIECE, len(body), _PIECE):
            await writer.drain()
            writer.write(body[start : start + _PIECE])
        parser = httptools.HttpResponseParser(answer := _Answer())
        while not answer.is_whole:
            if not (data := await reader.read(_PIECE)):
                raise ConnectionError("the server hung up")
            parser.feed_data(data)
        self._idle.append((reader, writer))
        status, retry_after = parser.get_status_code(), answer.headers.get(b"retry-after")
        return Reply(request, status, sent, time.perf_counter(), answer.body, retry_after)

    def close(self) -> None:
        for _, writer in self._idle:
            writer.close()


def closed_loop(url: str, requests: Iterable[Request], clients: int) -> list[Reply]:
    """Each client sends the next request as soon as it has its last answer. Replies are in order of time."""
    remaining, replies = iter(requests), []

    async def work() -> None:
        with contextlib.closing(Client(url)) as client:
            for request in remaining:
                replies.append(await client.send(request))

    async def run() -> None:
        await asyncio.gather(*(work() for _ in range(clients)))

    uvloop.run(run())
    return replies
