"""The prompts of all callers in one queue, so that an engine can run them together."""

import math
import os
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

from echoray.errors import UsageError
from echoray.llm.settings import Decoding


class Request(NamedTuple):
    prompt: list[int]
    decoding: Decoding
    reply: Future[list[int]]

    @property
    def most_tokens(self) -> int:
        return len(self.prompt) + self.decoding.max_new_tokens


class WaitingRoom:
    def __init__(self) -> None:
        self._waiting: deque[Request] = deque()
        self._taken: set[Future[list[int]]] = set()
        self._thread, self._process = ThreadPoolExecutor(1, "echoray-engine"), os.getpid()

    def ask(self, serve: Callable[[], None], prompts: list[list[int]], decoding: Decoding) -> list[list[int]]:
        """`serve` runs on the room's one thread, and answers each request that it takes."""
        if os.getpid() != self._process:  # a fork has none of the engine's threads, and would wait for ever
            raise UsageError(
                "the language model was loaded before this process forked; start processes with spawn"
            )
        requests = [Request(prompt, decoding, Future()) for prompt in prompts]
        # Long prompts tend to have long replies, which should not be left to run alone at the end.
        self._waiting.extend(sorted(requests, key=lambda request: -len(request.prompt)))
        self._thread.submit(self._run, serve)
        try:
            return [request.reply.result() for request in requests]
        finally:  # after Ctrl-C, those not yet taken are dropped
            for request in requests:
                request.reply.cancel()

    def take(self, tokens: float = math.inf) -> Request | None:
        """The next request, if there is one and it needs no more than this."""
        while self._waiting and self._waiting[0].most_tokens <= tokens:
            request = self._waiting.popleft()
            if request.reply.set_running_or_notify_cancel():
                self._taken.add(request.reply)
                request.reply.add_done_callback(self._taken.discard)
                return request
        return None

    def _run(self, serve: Callable[[], None]) -> None:
        try:
            serve()
        except BaseException as error:
            for reply in list(self._taken):
                reply.set_exception(error)
            while request := self.take():
                request.reply.set_exception(error)
