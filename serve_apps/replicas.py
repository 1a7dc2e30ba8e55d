"""One Serve deployment for each model. A replica calls the class that the batch jobs call."""

import asyncio
import json
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from ray import serve

from echoray.errors import JobError
from echoray.pipelines.internals import keep_replica_on_loopback
from echoray.pipelines.pipeline import ModelStage
from echoray.reports.report import Report
from echoray.results.garbage import collection_paused
from echoray.results.records import Record
from echoray.serve_apps.messages import Answer, Question
from echoray.serve_apps.sizing import Plan, pipeline_of, within_gpu_share
from echoray.settings import Settings
from echoray.video.clip import Clip, Video
from echoray.video.decoding.formats import without_suffix
from echoray.video.decoding.isolated import decode
from echoray.video.decoding.sandbox import Sandbox
from echoray.video.preview_gate import PreviewGate
from echoray.web.film import film

# An access log would cost as much as mapping a report, and the gateway's metrics count every request.
LOGGING = {"enable_access_log": False, "log_level": "WARNING"}


class Replica(ABC):
    def __init__(self, settings: Settings, plan: Plan) -> None:
        keep_replica_on_loopback()
        self._stage = ModelStage(pipeline_of(plan.name, settings), plan.hardware)
        self._model: Any = self._stage.load()
        self._lost: Exception | None = None

    async def answer(self, questions: list[Question]) -> AsyncIterator[list[Answer]]:
        yield await self._answer_all(questions)

    @abstractmethod
    async def _answer_all(self, questions: list[Question]) -> list[Answer]: ...

    def check_health(self) -> None:
        """Serve replaces a replica whose engine is lost."""
        if self._lost:
            raise self._lost

    def _score(self, inputs: list[Any]) -> list[Record]:
        try:
            return list(self._stage.score(inputs))
        except (JobError, MemoryError) as error:
            self._lost = error
            raise

    def _answers(self, questions: list[Question], batch_size: int) -> list[Answer]:
        records = self._score([Report(str(question.content)) for question in questions])
        return [
            _answer(question, record, question.id, batch_size)
            for question, record in zip(questions, records, strict=True)
        ]


class FindingsReplica(Replica):
    """A call is a batch, which the gateway has gathered."""

    def __init__(self, settings: Settings, plan: Plan) -> None:
        super().__init__(settings, plan)
        self._thread = ThreadPoolExecutor(1)

    async def _answer_all(self, questions: list[Question]) -> list[Answer]:
        return await asyncio.wrap_future(self._thread.submit(self._map, questions))

    def _map(self, questions: list[Question]) -> list[Answer]:
        with collection_paused():  # until the records are text, and gone
            return self._answers(questions, len(questions))


class ImpressionsReplica(Replica):
    """A call is one report, which joins the engine's running batch and leaves it when its own text is done."""

    def __init__(self, settings: Settings, plan: Plan) -> None:
        super().__init__(settings, plan)
        self._threads, self._running = ThreadPoolExecutor(plan.batch_size), 0

    async def _answer_all(self, questions: list[Question]) -> list[Answer]:
        self._running += 1
        try:
            return await asyncio.wrap_future(self._threads.submit(self._answers, questions, self._running))
        finally:
            self._running -= 1


class VideoReplica(Replica):
    """Decodes each upload before it joins a batch, so one that hangs its decoder holds up no other."""

    def __init__(self, settings: Settings, plan: Plan) -> None:
        super().__init__(settings, plan)

        # No waiting for company: a batch is whatever arrived while the last one ran.
        @serve.batch(max_batch_size=plan.batch_size, batch_wait_timeout_s=0)
        async def in_batch(videos: list[Video]) -> list[tuple[Record, int]]:
            return [(record, len(videos)) for record in await asyncio.to_thread(self._score, videos)]

        self._in_batch: Any = in_batch
        self._limits = limits = settings.ef.limits
        self._gate = PreviewGate(settings.ef) if settings.ef.view_gate == "enforce" else None
        # Last in, first out: the other decoders start only when they are needed.
        self._decoders: asyncio.LifoQueue[Sandbox] = asyncio.LifoQueue()
        for _ in range(settings.serve.decoders):
            self._decoders.put_nowait(decoder := Sandbox(limits.decode_seconds, limits.decode_bytes))
        decode(b"", limits, sandbox=decoder)

    async def _answer_all(self, questions: list[Question]) -> list[Answer]:
        (question,) = questions
        video = await self._decode(question)
        record, batch_size = await self._in_batch(video)
        answer = _answer(question, record, without_suffix(question.id), batch_size)
        if question.film and isinstance(video.content, Clip):
            frames = await asyncio.to_thread(film, video.content, record, self._model.trace)
            answer = answer._replace(film=json.dumps(frames))
        return [answer]

    async def _decode(self, question: Question) -> Video:
        assert isinstance(question.content, bytes)
        gate = None if question.film else self._gate  # the page shows a refused cine too
        decoder = await self._decoders.get()
        try:
            return await asyncio.to_thread(decode, question.content, self._limits, gate, sandbox=decoder)
        finally:
            self._decoders.put_nowait(decoder)


def _answer(question: Question, record: Record, default_study_id: str, batch_size: int) -> Answer:
    record.id = question.id
    record.study_id = question.study_id or record.study_id or default_study_id
    return Answer(record.model_dump_json(), record.status, record.reason, batch_size)


def bind_model(settings: Settings, plan: Plan) -> serve.Application:
    deployment = serve.deployment(
        {"ef": VideoReplica, "findings": FindingsReplica, "impressions": ImpressionsReplica}[plan.name],
        name=plan.name,
        ray_actor_options={"num_cpus": plan.cpus, "num_gpus": plan.gpus},
        max_ongoing_requests=plan.calls_per_replica,
        autoscaling_config={
            "min_replicas": plan.min_replicas,
            "max_replicas": plan.max_replicas,
            "target_ongoing_requests": max(1, plan.calls_per_replica / 4),
            "upscale_delay_s": settings.serve.upscale_seconds,
            "downscale_delay_s": settings.serve.downscale_seconds,
            "metrics_interval_s": 1,
            "look_back_period_s": 5,
        },
        health_check_period_s=2,
        health_check_timeout_s=60,
        graceful_shutdown_wait_loop_s=0.5,
        graceful_shutdown_timeout_s=settings.serve.timeout_seconds,
        max_constructor_retry_count=3,
        logging_config=LOGGING,
    )
    return deployment.bind(within_gpu_share(settings, plan), plan)
