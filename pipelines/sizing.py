"""How many workers a pipeline gets, and what each reserves."""

import math
import os
from dataclasses import dataclass, replace

from echoray.config import Hardware, RunnerSettings
from echoray.errors import JobError
from echoray.hardware import Device
from echoray.pipelines.pipeline import Pipeline

# Ray's driver tracks each block, so a huge job gets larger ones.
_MOST_BLOCKS = 20_000
_RAY_START_SECONDS = 6
_FEW_INPUTS = 8
# Python in one process cannot take in pictures as fast as a large GPU traces them.
NETWORKS_A_GPU = 4
_WORKERS_A_NETWORK = 2


@dataclass(frozen=True)
class Plan:
    workers: int
    hardware: Hardware
    cpus: float  # for each worker
    gpus: float
    memory: float
    batches_at_once: int
    separate_decoding: bool
    batch_size: int
    block_size: int
    network_device: Device | None = None  # if the network has actors of its own


def needs_ray(inputs: int, seconds_each: float | None, settings: RunnerSettings) -> bool:
    """Whether the other cores would save more time than Ray takes to start. It also guards a long job on one core."""
    if settings.inline_inputs is not None:
        return inputs > settings.inline_inputs
    if inputs <= _FEW_INPUTS or seconds_each is None or settings.workers:
        return inputs > _FEW_INPUTS
    cores = max(settings.cpus or os.cpu_count() or 1, 2)
    return inputs * seconds_each * (1 - 1 / cores) > _RAY_START_SECONDS


def proves_slow(seconds: float, timed: int, left: int, settings: RunnerSettings) -> bool:
    """Whether the inputs that are `left` need Ray. Inputs differ much, so a moment's timing says too little."""
    return seconds > _RAY_START_SECONDS / 6 and needs_ray(left, seconds / timed, settings)


def plan(
    pipeline: Pipeline, inputs: int, resources: dict[str, float], device: Device, settings: RunnerSettings
) -> Plan:
    """`resources` are the cluster's, as Ray names them."""
    cpus = resources.get("CPU", 0)
    gpus = pipeline.gpus if device == "cuda" else 0
    if cpus < 1:
        raise JobError("the Ray cluster has no CPUs; start a worker node")
    if gpus > resources.get("GPU", 0):
        raise JobError(
            f"{pipeline.table} needs {gpus:g} GPUs a worker, and Ray has {resources.get('GPU', 0):g}"
        )
    separate = pipeline.decodes and (
        bool(gpus) if settings.separate_decoding is None else settings.separate_decoding
    )
    if separate and pipeline.load_network:
        # Each call costs the network's actor a millisecond, however few clips of a batch are measured.
        doubled = replace(pipeline, decodes=False, batch_size=lambda _: 2 * pipeline.batch_size(device))
        on_cores = plan(doubled, inputs, resources, "cpu", settings)
        # A worker decodes one batch while the other waits for the network.
        return replace(on_cores, batches_at_once=2, network_device=device)
    # Without cores left for the decoding stage, Ray Data would wait for ever.
    model_cpus = cpus / 2 if separate else cpus
    if gpus:
        fitting = min(resources["GPU"] / gpus, max(model_cpus, resources["GPU"] / math.ceil(gpus)))
    else:
        fitting = min(model_cpus, resources.get("memory", math.inf) / pipeline.cpu_worker_bytes)
    workers = max(1, min(int(fitting), settings.workers or inputs, inputs))
    batch_size = min(pipeline.batch_size(device), math.ceil(inputs / workers))
    return Plan(
        workers=min(workers, math.ceil(inputs / batch_size)),
        hardware=Hardware("cuda" if gpus else "cpu"),
        cpus=min(1, math.floor(100 * model_cpus / workers) / 100),
        gpus=gpus,
        memory=0 if gpus else min(pipeline.cpu_worker_bytes, resources.get("memory", 0) / 2),
        batches_at_once=pipeline.gpu_batches_at_once if gpus else 1,
        separate_decoding=separate,
        batch_size=batch_size,
        block_size=batch_size * math.ceil(inputs / batch_size / _MOST_BLOCKS),
    )


def network_copies(workers: int, resources: dict[str, float], device: Device) -> int:
    """For at most so many workers, on the cluster as it is now."""
    wanted = math.ceil(min(workers, resources.get("CPU", 0)) / _WORKERS_A_NETWORK)
    return min(wanted, int(NETWORKS_A_GPU * resources.get("GPU", 0))) if device == "cuda" else wanted
