"""A model's network in actors of its own, which the workers on every core call.

Those actors hold the GPUs and do nothing else, so a job speeds up with its cores until the GPUs are full.
"""

import itertools
import random
import threading
import time
import uuid
from collections.abc import Callable
from typing import Any

import ray
from ray.exceptions import RayActorError, RayTaskError

from echoray.config import Hardware
from echoray.errors import JobError
from echoray.hardware import Device, check_worker_gpu
from echoray.pipelines.pipeline import Network
from echoray.pipelines.sizing import NETWORKS_A_GPU

_CALLS_AT_ONCE = 64
_LOOK_AGAIN_SECONDS, _STRAGGLER_SECONDS = 60, 1


class NetworkActor:
    def __init__(self, load: Callable[[Hardware], Network], device: Device) -> None:
        self._load, self._device, self._loading = load, device, threading.Lock()
        self._network: Network | None = None

    def node(self) -> str:
        """Answers once the network is loaded."""
        self._loaded()
        return ray.get_runtime_context().get_node_id()

    def run(self, *inputs: Any) -> Any:
        return (self._network or self._loaded())(*inputs)

    def _loaded(self) -> Network:
        with self._loading:
            if self._network is None:
                check_worker_gpu(self._device)
                self._network = self._load(Hardware(self._device))
        return self._network


class NetworkActors:
    """The driver's side. Workers find the actors by name, and so find those too that are added later."""

    def __init__(self, load: Callable[[Hardware], Network], device: Device) -> None:
        self.name, self._load, self._device = f"network-{uuid.uuid4().hex}", load, device
        self._actors: list[Any] = []

    def grow_to(self, count: int) -> None:
        for number in range(len(self._actors), count):
            options = {
                "name": f"{self.name}-{number}",
                "num_cpus": 0,  # each core has a worker, which rests while it waits for its answer
                "num_gpus": 1 / NETWORKS_A_GPU if self._device == "cuda" else 0,
                "max_concurrency": _CALLS_AT_ONCE,
                "enable_task_events": False,  # a third of a call's cost
                "max_restarts": -1,
                "scheduling_strategy": "SPREAD",
            }
            actor: Any = ray.remote(NetworkActor).options(**options).remote(self._load, self._device)
            actor.node.remote()  # loads while the workers start
            self._actors.append(actor)

    def close(self) -> None:
        for actor in self._actors:
            ray.kill(actor)


class RemoteNetwork:
    """A worker's side. It calls the actors of its own node, or if that has none, any that are up."""

    def __init__(self, name: str, retries: int) -> None:
        self._name, self._retries = name, retries
        self._actors: list[Any] = []
        self._stale_at = 0.0

    def __call__(self, *inputs: Any) -> Any:
        for _ in range(1 + self._retries):
            try:
                if time.monotonic() >= self._stale_at:
                    self._actors = self._nearest()
                    self._stale_at = time.monotonic() + _LOOK_AGAIN_SECONDS
                return ray.get(random.choice(self._actors).run.remote(*inputs))
            except RayActorError:
                self._stale_at = 0
            except RayTaskError as error:
                raise error.cause from None
        raise JobError(
            f"the network's worker died {1 + self._retries} times (runner.retries); "
            "the same command continues from here"
        )

    def _nearest(self) -> list[Any]:
        asked = {}
        for number in itertools.count():
            try:
                actor = ray.get_actor(f"{self._name}-{number}")
            except ValueError:
                break
            asked[actor.node.options(max_task_retries=self._retries).remote()] = actor
        # On a shared cluster, some may never get a GPU.
        ray.wait(list(asked))
        ready, _ = ray.wait(list(asked), num_returns=len(asked), timeout=_STRAGGLER_SECONDS)
        here = ray.get_runtime_context().get_node_id()
        near = [answer for answer, node in zip(ready, ray.get(ready), strict=True) if node == here]
        return [asked[answer] for answer in near or ready]
