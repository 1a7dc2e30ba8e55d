"""A stock Ray Data job over files, tuned: an actor a core, one thread each, in batches, with the model loaded once.

Only the time inside its workers counts, once they are warm, so loading and Ray's own overhead cost it nothing.
"""

import json
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np

from echoray.pipelines.session import ray_session

# From the device to a function, which gives a result in JSON's types for each path.
Loader = Callable[[Any], Callable[[list[str]], list[Any]]]


class Stock(NamedTuple):
    rates: list[float]  # files a second, on each part of the files
    results: dict[str, Any]  # by path


class _Worker:
    def __init__(self, load: Loader, device: str, example: str) -> None:
        cv2.setNumThreads(0)
        self._score = load(device)
        self._score([example])

    def __call__(self, batch: dict[str, np.ndarray]) -> dict[str, Any]:
        started = time.perf_counter()
        results = self._score(list(map(str, batch["item"])))
        seconds = [(time.perf_counter() - started) / len(results)] * len(results)
        return {"path": batch["item"], "result": list(map(json.dumps, results)), "seconds": seconds}


def run_stock(
    loaders: Mapping[str, Loader], parts: Sequence[Sequence[Path]], batch_size: int, example: Path
) -> dict[str, Stock]:
    """One job for each of the `loaders`. Each worker first scores the `example`."""
    paths, jobs = [str(path) for part in parts for path in part], {}
    with ray_session():
        import ray.data

        resources = ray.cluster_resources()
        workers, gpus = int(resources["CPU"]), resources.get("GPU", 0)
        for name, load in loaders.items():
            rows = (
                ray.data.from_items(paths, override_num_blocks=max(1, len(paths) // batch_size))
                .map_batches(
                    _Worker,
                    fn_constructor_args=(load, "cuda" if gpus else "cpu", str(example)),
                    batch_size=None,
                    compute=ray.data.ActorPoolStrategy(size=workers, max_tasks_in_flight_per_actor=1),
                    num_cpus=1,
                    num_gpus=min(1, gpus / workers),
                )
                .take_all()
            )
            seconds = {row["path"]: row["seconds"] for row in rows}
            jobs[name] = Stock(
                [workers * len(part) / sum(seconds[str(path)] for path in part) for part in parts],
                {row["path"]: json.loads(row["result"]) for row in rows},
            )
    return jobs
