from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from echoray.config import ONE_CORE
from echoray.video.engines import Engine
from echoray.video.model_folder import ContourModel
from echoray.video.settings import EfSettings
from echoray.video.shared_engine import SharedEngine


def test_calls_that_share_a_run_get_their_own_answers():
    rng = np.random.default_rng(0)
    sizes = [(30, 0), (4, 2), (5, 1), (1, 0), (7, 3), (3, 0)]
    calls = [(rng.integers(256, size=(count, 96, 96), dtype=np.uint8), pairs) for count, pairs in sizes]
    alone, shared = Engine(ContourModel.load(), "reduced", ONE_CORE), SharedEngine(EfSettings(), ONE_CORE)
    with ThreadPoolExecutor(len(calls)) as pool:
        together = list(pool.map(lambda call: shared(*call), calls))
    for call, answers in zip(calls, together, strict=True):
        for expected, answer in zip(alone(*call), answers, strict=True):
            assert answer == pytest.approx(expected, abs=1e-5)


def test_a_fault_reaches_its_caller_and_spares_the_next():
    shared = SharedEngine(EfSettings(), ONE_CORE)
    with pytest.raises(Exception, match="uint8"):
        shared(np.zeros((1, 96, 96)))
    assert len(shared(np.zeros((2, 96, 96), np.uint8))[0]) == 2
