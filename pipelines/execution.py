"""Running a pipeline's stages over its inputs, on Ray Data or in this process."""

import contextlib
import functools
import math
import queue
import threading
import time
from collections.abc import Generator
from typing import Any

import pyarrow as pa

from echoray.config import Hardware, RunnerSettings
from echoray.errors import JobError, UsageError
from echoray.hardware import Device
from echoray.pipelines.internals import executor_stopper
from echoray.pipelines.pipeline import ModelStage, Network, Pipeline, decode_stage
from echoray.pipelines.sizing import Plan, network_copies

_TICK_SECONDS = 0.25
_STOP_SECONDS = 20
_GROW_SECONDS = 5

# Batches of result rows, or None for a moment in which none finished. Close it to stop the work.
Results = Generator[pa.Table | None, None, None]


def run_inline(pipeline: Pipeline, inputs: pa.Table, device: Device) -> Results:
    stage = ModelStage(pipeline, Hardware(device if pipeline.gpus else "cpu"))
    size = pipeline.batch_size(device)
    for start in range(0, len(inputs), size):
        yield stage(inputs.slice(start, size))


def run_on_ray(
    pipeline: Pipeline, inputs: pa.Table, plan: Plan, settings: RunnerSettings, may_grow: bool
) -> Results:
    """Batches of result rows as they finish, and None several times a second while none does."""
    most = (settings.workers or math.ceil(len(inputs) / plan.block_size)) if may_grow else plan.workers
    dataset = functools.partial(_dataset, pipeline, inputs, plan, settings, may_grow, most)
    if not (plan.network_device and pipeline.load_network):
        yield from _streamed(dataset())
        return
    import ray

    from echoray.pipelines.networks import NetworkActors, RemoteNetwork

    def grow(actors: NetworkActors, device: Device) -> float:
        actors.grow_to(max(1, network_copies(most, ray.cluster_resources(), device)))
        return time.monotonic() + _GROW_SECONDS if may_grow else math.inf

    with contextlib.closing(NetworkActors(pipeline.load_network, plan.network_device)) as actors:
        due = grow(actors, plan.network_device)
        with contextlib.closing(_streamed(dataset(RemoteNetwork(actors.name, settings.retries)))) as results:
            for rows in results:
                yield rows
                due = grow(actors, plan.network_device) if time.monotonic() > due else due


def _dataset(
    pipeline: Pipeline,
    inputs: pa.Table,
    plan: Plan,
    settings: RunnerSettings,
    may_grow: bool,
    most: int,
    network: Network | None = None,
) -> Any:
    import ray.data

    context = ray.data.DataContext.get_current()
    context.raise_original_map_exception = True
    context.max_consecutive_actor_init_deaths = settings.retries * plan.workers
    blocks = [inputs.slice(start, plan.block_size) for start in range(0, len(inputs), plan.block_size)]
    dataset = ray.data.from_blocks(blocks)
    if plan.separate_decoding:
        dataset = dataset.map_batches(
            functools.partial(decode_stage, pipeline=pipeline),
            batch_size=plan.batch_size,
            batch_format="pyarrow",
            num_cpus=min(1, plan.cpus),
            max_retries=settings.retries,
        )
    pool = ray.data.ActorPoolStrategy(
        # On a shared cluster, go on with one worker rather than wait for all.
        min_size=1 if may_grow else plan.workers,
        initial_size=plan.workers,
        max_size=max(most, plan.workers),
        max_tasks_in_flight_per_actor=plan.batches_at_once + 1,
        max_concurrent_calls_per_actor=plan.batches_at_once,
        enable_true_multi_threading=plan.batches_at_once > 1,
    )
    return dataset.map_batches(
        ModelStage,
        fn_constructor_args=(pipeline, plan.hardware, network),
        compute=pool,
        batch_size=plan.batch_size,
        batch_format="pyarrow",
        num_cpus=plan.cpus,
        num_gpus=plan.gpus,
        memory=plan.memory,
        max_task_retries=settings.retries,
    )


def _streamed(dataset: Any) -> Results:
    """The dataset's blocks, fetched by a thread so that the caller can save and time out meanwhile."""
    import ray

    stop_executors = executor_stopper()
    finished: queue.Queue[pa.Table | BaseException | None] = queue.Queue(maxsize=8)

    def collect() -> None:
        try:
            for bundle in dataset.iter_internal_ref_bundles():
                for block in ray.get(list(bundle.block_refs)):
                    finished.put(block)
            finished.put(None)
        except BaseException as error:
            finished.put(error)

    others = set(threading.enumerate())
    collector = threading.Thread(target=collect, daemon=True)
    collector.start()
    try:
        while True:
            try:
                item = finished.get(timeout=_TICK_SECONDS)
            except queue.Empty:
                yield None
                continue
            if item is None:
                return
            if isinstance(item, BaseException):
                raise _explained(item)
            yield item
    finally:
        deadline = time.monotonic() + _STOP_SECONDS
        while collector.is_alive() and time.monotonic() < deadline:
            stop_executors(set(threading.enumerate()) - others)
            with contextlib.suppress(queue.Empty):
                finished.get(timeout=0.02)


def _explained(error: BaseException) -> Exception:
    """Ray's error as one line."""
    while cause := getattr(error, "cause", None) or error.__cause__:
        if type(error) in (JobError, UsageError):
            break
        error = cause
    if isinstance(error, JobError | UsageError):
        return error
    first_line = str(error).strip().partition("\n")[0]
    return JobError(
        f"a worker failed ({type(error).__name__}: {first_line}); the same command continues from here"
    )
