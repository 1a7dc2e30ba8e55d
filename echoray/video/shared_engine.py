"""One contour network for many workers. A GPU takes about as long for a few pictures as for hundreds."""

import queue
import threading
from concurrent.futures import Future

import numpy as np

from echoray.config import Hardware
from echoray.video.contour.tracing import Steps, run_together
from echoray.video.engines import Engine
from echoray.video.model_folder import ContourModel
from echoray.video.settings import EfSettings

Answers = list[np.ndarray]


class SharedEngine:
    """Called as an `Engine` is, by many threads. The calls that arrive during one run make the next together."""

    def __init__(self, settings: EfSettings, hardware: Hardware) -> None:
        self._engine = Engine(ContourModel.load(settings.model), settings.precision, hardware)
        self._waiting: queue.SimpleQueue[tuple[np.ndarray, Future[Answers]]] = queue.SimpleQueue()
        self._running = threading.Lock()

    def __call__(self, pictures: np.ndarray, pairs: int = 0) -> Answers:
        partners, singles = np.split(pictures, [2 * pairs])
        parts = partners.reshape(pairs, 2, *pictures.shape[1:]), singles
        requests = [(part, Future[Answers]()) for part in parts if len(part)]
        for request in requests:
            self._waiting.put(request)
        with self._running:
            if not all(future.done() for _, future in requests):
                self._run_waiting()
        answers = [future.result() for _, future in requests]
        return [np.concatenate(output) for output in zip(*answers, strict=True)]

    def _run_waiting(self) -> None:
        requests = [self._waiting.get() for _ in range(self._waiting.qsize())]
        try:
            answers = run_together(self._engine, [_asking(pictures) for pictures, _ in requests])
        except Exception as error:
            for _, future in requests:
                future.set_exception(error)
        else:
            for (_, future), answer in zip(requests, answers, strict=True):
                future.set_result(answer)


def _asking(pictures: np.ndarray) -> Steps[Answers]:
    return (yield pictures)
