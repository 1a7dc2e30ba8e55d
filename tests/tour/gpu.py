"""`make test-gpu`: each path that a GPU takes, offline, with tiny models. With no GPU, the same on CPUs."""

import importlib.util
import os
import shutil
from pathlib import Path

import pyarrow.parquet as pq

from echoray.config import Hardware
from echoray.hardware import local_device
from echoray.llm.chat import Message
from echoray.llm.generator import load_generator
from echoray.llm.settings import Decoding, GeneratorSettings
from tests.commands import ECHORAY
from tests.tour.steps import Tour

ROOT = Path(__file__).resolve().parents[2]


def precisions_agree(folder):
    reduced, full = (
        {
            Path(row["id"]).name: row["ef"]
            for row in pq.read_table(folder / out / "ef").to_pylist()
            if row["ef"]
        }
        for out in ("out", "full")
    )
    gaps = [abs(reduced[name] - full[name]) for name in reduced.keys() & full.keys()]
    assert len(gaps) >= 0.8 * len(full) and sum(gaps) / len(gaps) < 1, gaps


def own_model_ran_on(folder, device):
    assert {row["device"] for row in pq.read_table(folder / "own/edges").to_pylist() if row["device"]} == {
        device
    }


def engine_agrees(folder, device, **chosen):
    """With float32 on a CPU, on the first token. Rounding may turn a close call."""
    prompts = [[Message("user", f"LVEF {value}%")] for value in range(20, 70)]
    common = {"adapter": str(folder / "summarizer"), "decoding": Decoding(max_new_tokens=1)}
    exact = GeneratorSettings(engine="transformers", precision="float32", **common)
    expected = load_generator(exact, Hardware()).generate(prompts)
    found = load_generator(GeneratorSettings(**common, **chosen), Hardware(device)).generate(prompts)
    assert sum(ours == theirs for ours, theirs in zip(expected, found, strict=True)) >= 40


def main(folder):
    shutil.rmtree(folder, ignore_errors=True)
    os.environ["HF_HUB_OFFLINE"], device = "1", local_device("auto")
    has_vllm = device == "cuda" and importlib.util.find_spec("vllm")
    if not has_vllm:
        print("vLLM is NOT tested." if device == "cuda" else "There is no GPU, so no GPU path is tested.")
    tour = Tour(ECHORAY, folder, os.environ | {"PYTHONPATH": str(ROOT)})
    tour.score()
    tour.check("reduced precision against float32", lambda: precisions_agree(folder))
    tour.apply()
    tour.check(f"the user's model ran on the {device}", lambda: own_model_ran_on(folder, device))
    tour.train()
    tour.check("OpenVINO in int8", lambda: engine_agrees(folder, "cpu", precision="int8"))
    tour.check(
        "transformers in float16",
        lambda: engine_agrees(folder, device, engine="transformers", precision="float16"),
    )
    if has_vllm:
        # The second starts only if the first gave its memory back.
        for precision in ("auto", "float32"):
            chosen = {"engine": "vllm", "precision": precision, "vllm": {"enforce_eager": True}}
            tour.check(
                f"vLLM with an adapter, {precision}", lambda c=chosen: engine_agrees(folder, device, **c)
            )
    tour.serve()
    tour.end()


if __name__ == "__main__":
    main(ROOT / "build/test-gpu")
