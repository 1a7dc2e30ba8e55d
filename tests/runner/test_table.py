import tempfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from echoray.config import RunnerSettings
from echoray.errors import JobError
from echoray.pipelines.pipeline import Pipeline
from echoray.pipelines.sizing import NETWORKS_A_GPU, network_copies, plan
from echoray.results import writer as tables
from echoray.results.records import Record
from echoray.results.table import table_schema
from echoray.storage import Location

# Each run: the inputs as id -> version, how many it finishes before it dies, and whether it prunes.
runs = st.tuples(
    st.dictionaries(st.sampled_from("abcdefgh"), st.integers(0, 2)), st.integers(0, 8), st.booleans()
)


@given(st.lists(runs, min_size=1, max_size=5))
def test_any_history_of_interrupted_runs_leaves_one_current_row_an_input(history):
    expected = {}
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        patch.setattr(tables, "_FULL_BYTES", 100)
        for inputs, finished, prune in history:
            table = tables.ResultTable(Location.parse(folder), Record, "fingerprint")
            listed = pa.table(
                [list(inputs), list(inputs.values())], pa.schema({"id": "string", "signature": "int64"})
            )
            pending = table.reconcile(listed, prune=prune, retry_failed=False).fresh.to_pylist()
            expected = {
                key: old for key, old in expected.items() if inputs.get(key, None if prune else old) == old
            }
            assert {row["id"] for row in pending} == set(inputs) - set(expected)
            for row in pending[:finished]:
                table.append(pa.Table.from_pylist([row], table_schema(Record)))
                expected[row["id"]] = row["signature"]
            table.save()
            stored = pq.read_table(folder).to_pylist()
            assert sorted((row["id"], row["signature"]) for row in stored) == sorted(expected.items())


def pipeline(**needs):
    return Pipeline("t", "rows", Record, str, print, print, lambda device: 16, **needs)


@given(
    st.integers(1, 512), st.integers(0, 16), st.integers(1, 10**7), st.sampled_from([0.125, 1]), st.booleans()
)
def test_a_plan_always_fits_its_cluster_and_leaves_cores_for_decoding(cpus, gpus, inputs, share, decodes):
    resources = {"CPU": cpus, "GPU": gpus, "memory": cpus * 2**32}
    sized = plan(
        pipeline(gpus=share, decodes=decodes), inputs, resources, "cuda" if gpus else "cpu", RunnerSettings()
    )
    assert 1 <= sized.workers <= inputs
    assert sized.workers * sized.gpus <= gpus
    assert 0 < (sized.workers + sized.separate_decoding) * sized.cpus <= cpus
    assert inputs / sized.block_size <= 20_000


@given(st.integers(1, 512), st.integers(1, 16))
def test_with_the_network_apart_every_core_works_and_the_networks_fit_the_gpus(cpus, gpus):
    resources = {"CPU": cpus, "GPU": gpus, "memory": cpus * 2**32}
    parted = pipeline(gpus=0.125, decodes=True, load_network=print)
    sized = plan(parted, 10**6, resources, "cuda", RunnerSettings())
    assert (sized.workers, sized.cpus, sized.gpus, sized.network_device) == (cpus, 1, 0, "cuda")
    assert 1 <= network_copies(sized.workers, resources, "cuda") <= NETWORKS_A_GPU * gpus


def test_workers_follow_cores_gpus_and_memory():
    def workers(device, resources, **needs):
        return plan(pipeline(**needs), 10**5, resources, device, RunnerSettings()).workers

    assert workers("cpu", {"CPU": 2}, decodes=True) == 2
    assert workers("cpu", {"CPU": 64, "memory": 12 * 2**30}, cpu_worker_bytes=3 * 2**30) == 4
    assert workers("cuda", {"CPU": 64, "GPU": 8}, gpus=2) == 4
    with pytest.raises(JobError, match="needs 2 GPUs"):
        workers("cuda", {"CPU": 8, "GPU": 1}, gpus=2)
