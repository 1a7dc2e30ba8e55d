"""What must hold on several nodes that share nothing but an object store."""

import contextlib
import json
import re
import time

import pyarrow as pa

from echoray.results.table import read_parts
from echoray.storage import Location
from tests.cluster.inputs import (
    ARCHIVE,
    CONTOUR_MODEL,
    REPORTS,
    STUDIES,
    TINY_MODEL,
    VIDEOS,
    upload_tiny_model,
)
from tests.cluster.lab import BUCKET, wait_for

_QUICK_SAVES = {"ef__batch_size": 2, "runner__write_seconds": 0.2}


def rows(table, columns=("id", "status", "ef")):
    parts = list(read_parts(Location.parse(table), list(columns)))
    return pa.concat_tables(parts).to_pylist() if parts else []


def wait_for_rows(out, job):
    wait_for(
        lambda: any(name.startswith("part-") for name in Location.parse(f"{out}/ef").children()), "a row", job
    )


def assert_one_right_row_each(out, lab):
    found = sorted((row["id"], row["ef"]) for row in rows(f"{out}/ef"))
    assert found == sorted(
        (f"{copy}/{name}", ef) for copy in range(lab.copies) for name, ef in lab.efs.items()
    )


def score_videos(cluster, out, on=None):
    return (on or cluster.head).echoray("ef", VIDEOS, out, "--address", cluster.address, **_QUICK_SAVES)


@contextlib.contextmanager
def job_under_way(lab, out, on_a_worker=False):
    """A new cluster, and a job on it that has saved its first rows."""
    with lab.cluster() as cluster:
        job = score_videos(cluster, out, on=cluster.workers[0] if on_a_worker else None)
        wait_for_rows(out, job)
        yield cluster, job


def checkpoints(model_dir, file):
    folder = Location.parse(model_dir)
    return [folder / entry.name for entry in folder.walk() if entry.name.endswith(f"/{file}")]


def steps_shown(job):
    """The step and the number of workers, at each line of progress."""
    return [
        (int(step), int(count))
        for step, count in re.findall(r"^step (\d+) .*workers (\d+)", job.errors, re.M)
    ]


def archive(lab):
    """`echoray doctor`, then `echoray run` through `ray job submit`, with the models in the store."""
    out = f"{BUCKET}/results/archive"
    with lab.cluster(job_server=True) as cluster:
        checks = cluster.head.echoray("doctor", ARCHIVE, "--out", out, "--address", "auto").json()["checks"]
        assert {node.address for node in cluster.workers} <= {check["node"] for check in checks}
        (cluster.head.home / "video.avi").touch()
        unshared = cluster.head.echoray("doctor", "video.avi", "--address", "auto")
        assert unshared.wait() == 1, unshared.errors
        failed = {
            check["node"] for check in json.loads(unshared.output)["checks"] if check["status"] == "failed"
        }
        assert failed == {node.address for node in cluster.workers}

        command = ["echoray", "run", ARCHIVE, out, f"--set=ef.model={CONTOUR_MODEL}"]
        job = cluster.head.start("ray", "job", "submit", "--address=http://127.0.0.1:8265", "--", *command)
        wait_for(lambda: any(node.runs("ModelStage") for node in cluster.workers), "a worker had work", job)
        job.succeed()
    for table in ("ef", "findings", "impressions", "studies"):
        assert [row["status"] for row in rows(f"{out}/{table}", ["status"])] == ["ok"] * STUDIES, table
    assert {row["id"].removeprefix("Videos/"): row["ef"] for row in rows(f"{out}/ef")} == lab.efs
    return f"{STUDIES} studies in all four tables"


def nodes(lab):
    """A worker node dies during a job, and another joins."""
    out = f"{BUCKET}/results/nodes"
    with job_under_way(lab, out) as (cluster, job):
        assert cluster.workers[0].runs("ModelStage")
        cluster.workers[0].kill()
        with cluster.workers[1].pausing("ModelStage"):  # or it might finish the job alone
            added = cluster.add_worker()
            wait_for(lambda: added.runs("decoding.sandbox"), "the added node decoded a video", job)
        assert job.json() == {"ef": {"ok": lab.videos, "withheld": 0, "failed": 0, "resumed": 0}}
    assert_one_right_row_each(out, lab)
    return f"{lab.videos} rows from one run"


def head(lab):
    """The head dies. The job says so and ends, and a new cluster completes it, though it loses a node for good."""
    out = f"{BUCKET}/results/head"
    with job_under_way(lab, out, on_a_worker=True) as (cluster, job):
        cluster.head.kill()
        killed = time.monotonic()
        assert job.wait() == 1
        seconds = time.monotonic() - killed
        assert "does not answer" in job.errors, job.errors
    saved = len(rows(f"{out}/ef"))
    assert 0 < saved < lab.videos
    with lab.cluster() as cluster:
        job = score_videos(cluster, out)
        wait_for(lambda: cluster.workers[1].runs("decoding.sandbox"), "a video was decoded", job)
        cluster.workers[1].kill()
        assert job.json()["ef"]["resumed"] == saved
    assert_one_right_row_each(out, lab)
    return f"ended after {seconds:.0f} s with {saved} rows; the rerun made them {lab.videos}"


def store(lab):
    """The store is away for 30 s. The job ends or goes on, and running it again completes it."""
    out = f"{BUCKET}/results/store"
    with job_under_way(lab, out) as (cluster, job):
        assert job.is_running()
        lab.store.plug(False)
        time.sleep(30)
        lab.store.plug(True)
        status = job.wait()
        assert status in (0, 1) and "Traceback" not in job.errors, job.errors
        first = rows(f"{out}/ef", ["status", "reason"])
        assert {row["reason"] for row in first if row["status"] != "ok"} <= {"io_error"}
        score_videos(cluster, out).succeed()
    assert_one_right_row_each(out, lab)
    return f"status {status} with {sum(row['status'] == 'ok' for row in first)} good rows; then {lab.videos}"


def contour(lab):
    """Contour training on two nodes loses one, and goes on from its checkpoint on the other."""
    model_dir = f"{BUCKET}/trained/contour"
    training = {"workers": 2, "steps": 24, "checkpoint_steps": 2, "patients_per_step": 2, "second_share": 0}
    settings = {f"train__contour__{name}": value for name, value in training.items()}
    with lab.cluster() as cluster:
        job = cluster.head.echoray("train", "contour", ARCHIVE, model_dir, "--address=auto", **settings)
        wait_for(lambda: steps_shown(job), "a checkpoint", job)
        assert all(worker.runs("RayTrainWorker") for worker in cluster.workers)
        cluster.workers[0].kill()
        job.succeed()
        assert steps_shown(job)[0][1] == 2 and steps_shown(job)[-1][1] == 1, job.errors
        first_step = int(re.findall(r"first_step (\d+)", job.errors)[-1])
        assert first_step > 1
        out = f"{BUCKET}/results/contour"
        scored = cluster.head.echoray("ef", f"{VIDEOS}/0", out, "--address=auto", ef__model=model_dir).json()[
            "ef"
        ]
        assert scored["ok"] + scored["withheld"] == STUDIES
    return f"went on from step {first_step} of {training['steps']}"


def qlora(lab):
    """QLoRA on two nodes loses one and gains another. Its adapter then summarizes, from the store."""
    upload_tiny_model(lab.scratch)
    model_dir = f"{BUCKET}/trained/adapter"
    training = {"workers": 2, "batch_size": 2, "max_steps": 36, "checkpoint_steps": 3, "learning_rate": 0.003}
    settings = {f"train__summarizer__{name}": value for name, value in training.items()}
    settings |= {"summarize__model": TINY_MODEL, "curation__held_out": 4}
    with lab.cluster() as cluster:
        job = cluster.head.echoray("train", "summarizer", REPORTS, model_dir, "--address=auto", **settings)
        wait_for(lambda: steps_shown(job), "a checkpoint", job)
        assert all(worker.runs("RayTrainWorker") for worker in cluster.workers)
        cluster.workers[0].kill()
        before = json.loads(checkpoints(model_dir, "history.json")[0].read_bytes())
        assert before[-1]["step"] < training["max_steps"]
        cluster.add_worker()
        record = job.json()
        history = json.loads(checkpoints(model_dir, "history.json")[-1].read_bytes())
        # Each step records its own speed, so one that was made again would differ.
        assert history[: len(before)] == before
        assert [entry["step"] for entry in history] == list(range(training["max_steps"] + 1))
        first, *_, last = record["validation_loss"].values()
        assert record["training"]["quantization"] == "nf4" and last < first

        arguments = [f"{ARCHIVE}/reports.jsonl", f"{BUCKET}/results/qlora", "--address=auto"]
        settings = {"summarize__adapter": model_dir, "summarize__decoding__max_new_tokens": 4}
        assert (
            cluster.head.echoray("summarize", *arguments, **settings).json()["impressions"]["ok"] == STUDIES
        )
    return f"kept the steps up to {before[-1]['step']}; validation loss {first:.2f} to {last:.2f}"


SCENARIOS = {scenario.__name__: scenario for scenario in (archive, nodes, head, store, contour, qlora)}
