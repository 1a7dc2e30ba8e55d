"""The gateway's view of the models: how many replicas run, and how to ask them."""

import asyncio
import contextlib
import contextvars
import threading
from collections import deque
from collections.abc import Iterator, Sequence
from typing import Any

from ray import serve
from ray.exceptions import RayError
from ray.serve.exceptions import RayServeException

from echoray.pipelines.internals import over_grpc, running_replicas
from echoray.serve_apps.messages import Answer, Question
from echoray.serve_apps.metrics import Metrics
from echoray.serve_apps.problems import Refused
from echoray.serve_apps.sizing import Plan

_POLL_SECONDS = 1
# A second try may reach the dead replica before Serve has noticed. More would spread an input that kills.
_TRIES = 3
# Up to this size a call over gRPC costs less than one through Ray's object store, and its copies are harmless.
_DIRECT_BYTES = 2**21
_TOO_SLOW = "took too long to answer; the limit is the setting serve.timeout_seconds"

_Entry = tuple[Question, asyncio.Future[Answer]]


class ModelClient:
    """Use it from one event loop."""

    def __init__(
        self, plan: Plan, handle: Any, timeout_seconds: float, metrics: Metrics, is_local: bool = False
    ) -> None:
        self.plan, self.handle = plan, handle
        self.replicas = 0
        self.has_started = False
        self.failure: str | None = None
        self.pending = 0  # requests that were admitted for this model
        # Only a stream tells Serve's router at once how busy its replica is.
        self._answer = handle.options(method_name="answer", stream=True)
        # Between machines, Ray's core notices a lost one much sooner than gRPC does.
        self._answer_small = over_grpc(self._answer) if is_local else self._answer
        self._timeout_seconds, self._metrics = timeout_seconds, metrics
        self._waiting: deque[_Entry] = deque()
        self._calls: dict[asyncio.Task[None], list[_Entry]] = {}
        self._batch_size = metrics.batch_size.labels(plan.name)
        metrics.replicas.labels(plan.name).set_function(lambda: self.replicas)
        metrics.pending.labels(plan.name).set_function(lambda: self.pending)

    @property
    def is_full(self) -> bool:
        return self.pending >= self.plan.queue * max(self.replicas, 1)

    async def ask(self, question: Question) -> Answer:
        """Raises `Refused` when no replica answers."""
        future: asyncio.Future[Answer] = asyncio.get_running_loop().create_future()
        self._waiting.append(entry := (question, future))
        self._dispatch()
        try:
            async with asyncio.timeout(self._timeout_seconds):
                answer = await future
        except TimeoutError:
            self._withdraw(entry)
            raise self._unavailable(_TOO_SLOW) from None
        except asyncio.CancelledError:
            # What a replica already has still takes memory and time, so the request keeps its place.
            if call := self._withdraw(entry):
                await asyncio.wait([call])
            raise
        self._metrics.records.labels(self.plan.name, answer.status, answer.reason or "").inc()
        self._batch_size.observe(answer.batch_size)
        return answer

    def _withdraw(self, entry: _Entry) -> asyncio.Task[None] | None:
        """Takes it out of the queue. If it has left already, gives the call that carries it."""
        self._waiting = deque(other for other in self._waiting if other is not entry)
        return next((call for call, bundle in self._calls.items() if entry in bundle), None)

    def _dispatch(self, finished: asyncio.Task[None] | None = None) -> None:
        """A bundle leaves when it is full or a replica is free, so no request waits on a timer.

        What the replicas have no room for waits here, in order: Serve would offer it to them again and again.
        """
        if finished:
            del self._calls[finished]
        while self._waiting and len(self._calls) < self.plan.calls_per_replica * max(self.replicas, 1):
            if len(self._waiting) < self.plan.bundle and len(self._calls) > self.replicas:
                return
            bundle = [self._waiting.popleft() for _ in range(min(len(self._waiting), self.plan.bundle))]
            # Serve cancels every call made in the context of a request whose caller hangs up.
            call = asyncio.create_task(self._deliver(bundle), context=contextvars.Context())
            self._calls[call] = bundle
            call.add_done_callback(self._dispatch)

    async def _deliver(self, bundle: list[_Entry]) -> None:
        try:
            answers = await self._call([question for question, _ in bundle])
        except (Exception, asyncio.CancelledError) as error:  # or its requests would wait in vain
            # The error's own message might quote a report.
            cause = (
                _TOO_SLOW if isinstance(error, TimeoutError) else "stopped while it worked on this; try again"
            )
            for _, future in bundle:
                if not future.done():
                    future.set_exception(self._unavailable(cause))
        else:
            for (_, future), answer in zip(bundle, answers, strict=True):
                if not future.done():
                    future.set_result(answer)

    def _unavailable(self, cause: str) -> Refused:
        return Refused(503, "unavailable", f"the {self.plan.name} model {cause}")

    async def _call(self, questions: list[Question]) -> list[Answer]:
        """Scoring changes nothing, so a call whose replica dies is simply made again."""
        async with asyncio.timeout(self._timeout_seconds):
            for _ in range(_TRIES - 1):
                try:
                    return await self._call_once(questions)
                except (RayError, RayServeException):
                    self._metrics.retries.labels(self.plan.name).inc()
                    await asyncio.sleep(_POLL_SECONDS)
            return await self._call_once(questions)

    async def _call_once(self, questions: list[Question]) -> list[Answer]:
        is_small = sum(len(question.content) for question in questions) <= _DIRECT_BYTES
        response = (self._answer_small if is_small else self._answer).remote(questions)
        try:
            (answers,) = [each async for each in response]
        except asyncio.CancelledError:
            response.cancel()
            raise
        return answers


class Fleet:
    def __init__(
        self, plans: Sequence[Plan], handles: Sequence[Any], timeout_seconds: float, is_local: bool = False
    ) -> None:
        """`is_local`: the replicas are on this machine, and gRPC reaches them with no proxy."""
        self.metrics = Metrics()
        self.models: dict[str, ModelClient] = {
            plan.name: ModelClient(plan, handle, timeout_seconds, self.metrics, is_local)
            for plan, handle in zip(plans, handles, strict=True)
        }

    @property
    def is_ready(self) -> bool:
        return all(model.replicas for model in self.models.values())

    @contextlib.contextmanager
    def watched(self) -> Iterator[None]:
        """Keeps the counts of replicas current."""
        stop = threading.Event()

        def watch() -> None:
            self._refresh()
            while not stop.wait(_POLL_SECONDS):
                self._refresh()

        watcher = threading.Thread(target=watch, daemon=True)
        watcher.start()
        try:
            yield
        finally:
            stop.set()
            watcher.join(5)

    def _refresh(self) -> None:
        # Replicas go on answering while Serve's controller restarts.
        with contextlib.suppress(RayError, RayServeException):
            running = running_replicas()
            for name, model in self.models.items():
                model.replicas = running.get((model.handle.app_name, name), 0)
                model.has_started |= model.replicas > 0
            if not self.is_ready:
                self._note_failures()

    def _note_failures(self) -> None:
        applications = serve.status().applications
        for name, model in self.models.items():
            application = applications.get(model.handle.app_name)
            if application and application.status == "DEPLOY_FAILED":
                deployment = application.deployments.get(name)
                model.failure = (deployment and deployment.message) or application.message
