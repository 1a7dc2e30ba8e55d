import json
import resource
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from echoray.config import Hardware
from echoray.errors import JobError, UsageError
from echoray.llm.chat import ChatFormat, Message
from echoray.llm.files import DEFAULT_MODELS, locate
from echoray.llm.generator import load_generator
from echoray.llm.loading import load_model
from echoray.llm.settings import Decoding, GeneratorSettings
from echoray.models.pretrained import model_folder
from echoray.synthetic.reports import synthetic_report

SYSTEM = Message("system", "You write the Impression of an echocardiogram. " * 8)
PROMPTS = [[SYSTEM, Message("user", synthetic_report(2, n).findings_text[: 90 * n])] for n in range(1, 7)]
SHORT = Decoding(max_new_tokens=24)


def generator(model, decoding=SHORT, precision="float32", **settings):
    return load_generator(
        GeneratorSettings(model=model, decoding=decoding, precision=precision, **settings), Hardware()
    )


def stock_replies(folder, chat, decoding):
    model = load_model(locate(folder, None, "cpu"), torch.float32, "cpu")
    for prompt in map(chat.encode, PROMPTS):
        output = model.generate(
            input_ids=torch.tensor([prompt]),
            attention_mask=torch.ones(1, len(prompt), dtype=torch.long),
            max_new_tokens=decoding.max_new_tokens,
            repetition_penalty=decoding.repetition_penalty,
        )
        yield chat.decode(output[0, 0 if model.config.is_encoder_decoder else len(prompt) :].tolist())


@pytest.mark.parametrize("model_type", ["llama", "mistral", "qwen2", "qwen3", "gpt2", "t5"])
def test_a_batch_gives_the_replies_of_stock_generate(make_model, model_type):
    folder = make_model(model_type)
    ours = generator(folder)
    assert [reply.text for reply in ours.generate(PROMPTS)] == list(stock_replies(folder, ours.chat, SHORT))


@pytest.mark.parametrize(
    "rope",
    [
        {"rope_type": "yarn"},
        {"rope_type": "longrope", "short_factor": [1.0] * 8, "long_factor": [4.0] * 8},
    ],
)
def test_a_model_with_stretched_positions_gives_the_replies_of_stock_generate(make_model, rope):
    stretched = {"rope_theta": 1e4, "factor": 32.0, "original_max_position_embeddings": 64}
    folder = make_model(rope_parameters=rope | stretched)
    ours = generator(folder)
    assert [reply.text for reply in ours.generate(PROMPTS)] == list(stock_replies(folder, ours.chat, SHORT))


def test_repetition_penalty_matches_stock_generate(tiny_model):
    decoding = Decoding(max_new_tokens=24, repetition_penalty=1.3)
    ours = generator(tiny_model, decoding)
    texts = [reply.text for reply in ours.generate(PROMPTS)]
    assert texts == list(stock_replies(tiny_model, ours.chat, decoding))
    assert texts != [reply.text for reply in ours.generate(PROMPTS, SHORT)]


@pytest.mark.parametrize("temperature", [0, 0.8])
def test_in_int8_a_reply_does_not_depend_on_its_batch_or_on_room_in_the_cache(tiny_model, temperature):
    decoding = Decoding(max_new_tokens=24, temperature=temperature)
    roomy, tight = (
        generator(tiny_model, decoding, precision="int8", context_tokens=640, cache_tokens=tokens)
        for tokens in (24_000, 1)
    )
    alone = [roomy.generate([prompt])[0] for prompt in PROMPTS]
    assert roomy.generate(PROMPTS * 2) == tight.generate(PROMPTS * 2) == alone * 2
    assert {reply.finish for reply in alone} <= {"stop", "length"}
    reseeded = roomy.generate(PROMPTS, decoding.model_copy(update={"seed": 1}))
    assert (reseeded == alone) == (temperature == 0)


@pytest.mark.parametrize("precision", ["auto", "int8"])
def test_int8_mostly_chooses_the_token_that_float32_does(make_model, precision):
    folder, first = make_model("qwen3"), Decoding(max_new_tokens=1)
    prompts = [[Message("user", synthetic_report(2, n).findings_text[:80])] for n in range(50)]
    exact, rounded = (generator(folder, first, each).generate(prompts) for each in ("float32", precision))
    assert len(set(exact)) > 3
    assert sum(ours == theirs for ours, theirs in zip(exact, rounded, strict=True)) >= 40


@pytest.mark.parametrize("engine", ["openvino", "transformers"])
def test_threads_share_a_generator_each_with_its_own_decoding(tiny_model, engine):
    shared = generator(tiny_model, engine=engine)
    calls = [([prompt], Decoding(max_new_tokens=4 + index % 2)) for index, prompt in enumerate(PROMPTS)]
    with ThreadPoolExecutor(len(calls)) as pool:
        together = list(pool.map(lambda call: shared.generate(*call), calls))
    assert together == [shared.generate(*call) for call in calls]


def test_a_short_reply_does_not_wait_for_a_long_one_that_began_before_it(tiny_model):
    shared = generator(tiny_model)
    shared.chat.stop_tokens = {1}  # which this model does not write, so the long one runs to its end
    with ThreadPoolExecutor(1) as pool:
        long = pool.submit(shared.generate, PROMPTS[:1], Decoding(max_new_tokens=400))
        for _ in range(3):
            shared.generate(PROMPTS[1:2], Decoding(max_new_tokens=1))
        assert not long.done()


def test_a_forked_process_is_told_why_it_cannot_use_its_parents_model(tiny_model, monkeypatch):
    loaded = generator(tiny_model, engine="transformers")
    monkeypatch.setattr("os.getpid", lambda: 0)
    with pytest.raises(UsageError, match="with spawn"):
        loaded.generate(PROMPTS)


def test_a_prompt_past_the_context_is_refused_and_not_cut(tiny_model):
    long = [Message("user", "Severe aortic stenosis. " * 200)]
    replies = generator(tiny_model, context_tokens=300).generate([long, PROMPTS[0]])
    assert [reply.finish for reply in replies] == ["too_long", "length"]


@pytest.fixture(scope="module")
def chat(tiny_model):
    return ChatFormat(Path(tiny_model))


@given(st.lists(st.sampled_from(["<|im_end|>", "<|im_start|>", "<", "|im_end|>", "{{ 1 }}", "\ud800", "a"])))
def test_text_cannot_open_or_close_a_turn(chat, pieces):
    tokens = chat.encode([Message("user", "".join(pieces))])
    assert (tokens.count(0), tokens.count(1)) == (1, 2)


def test_a_template_with_no_system_role_still_gets_the_system_text(make_model):
    template = (
        "{% for m in messages %}{% if m.role == 'system' %}{{ raise_exception('no') }}{% endif %}"
        "[{{ m.content }}]{% endfor %}"
    )
    chat = ChatFormat(Path(make_model(template=template)))
    assert chat.decode(chat.encode([Message("system", "one"), Message("user", "two")])) == "[one\n\ntwo]"


def test_an_adapter_changes_the_replies_and_names_its_own_model(tiny_model, make_adapter):
    adapted = generator(None, adapter=make_adapter(tiny_model))
    assert adapted.generate(PROMPTS[:2]) != generator(tiny_model).generate(PROMPTS[:2])


def test_a_wrong_adapter_is_refused(tiny_model, make_model, make_adapter, tmp_path):
    good = make_adapter(tiny_model)
    damaged, other_weights, later = (shutil.copytree(good, tmp_path / name) for name in "abc")
    (damaged / "adapter_model.safetensors").write_bytes(b"half a file")
    (other_weights / "echoray.json").write_text(json.dumps({"format": 1, "base_weights": "0"}))
    (later / "echoray.json").write_text(json.dumps({"format": 99}))
    for adapter, message in [
        (tmp_path / "missing", "is not a folder with"),
        (make_adapter(make_model(hidden_size=32)), "of shape"),
        (make_adapter(make_model("gpt2"), fan_in_fan_out=True), "has no transformer"),
        (make_adapter(tiny_model, trained=False), "has no effect"),
        (damaged, "is damaged"),
        (other_weights, "was not trained on"),
        (later, "newer EchoRay"),
    ]:
        with pytest.raises(UsageError, match=message):
            generator(tiny_model, adapter=str(adapter))


def test_an_unusable_model_or_engine_is_refused(tiny_model, make_model, tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    pickled = shutil.copytree(tiny_model, tmp_path / "pickled")
    (pickled / "model.safetensors").rename(pickled / "pytorch_model.bin")
    for model, settings, message in [
        (str(tmp_path / "missing"), {}, "does not exist"),
        ("nobody/nothing", {}, "cannot be downloaded"),
        (str(pickled), {}, "pickles are not loaded"),
        (make_model("bert"), {}, "cannot generate text"),
        (tiny_model, {"engine": "vllm"}, "there is no GPU"),
        (make_model("gpt2"), {"precision": "int8"}, "need a CPU and a Llama"),
    ]:
        with pytest.raises(UsageError, match=message):
            generator(model, **settings)


def test_running_out_of_memory_ends_the_job_with_advice(tiny_model):
    def exhaust(*_):
        raise torch.OutOfMemoryError

    loaded = generator(tiny_model, engine="transformers", cache_tokens=1)
    hook = loaded._model.register_forward_pre_hook(exhaust)
    with pytest.raises(JobError, match="lower the cache_tokens"):
        loaded.generate(PROMPTS)
    hook.remove()
    assert loaded.generate(PROMPTS[:1])


def test_a_full_temporary_folder_is_named(tiny_model):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, limits[1]))
    try:
        with pytest.raises(JobError, match="or set TMPDIR"):
            generator(tiny_model)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


OFFLINE = """
import sys

def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        print("network")
        raise OSError

sys.addaudithook(refuse)
from echoray.config import Hardware
from echoray.impressions.summarizer import Summarizer, fingerprint
from echoray.reports.report import Report
from echoray.settings import Settings

fingerprint(Settings(), "cpu")
print("torch" in sys.modules or "transformers" in sys.modules)
text = "Normal LV size. LVEF 60%. The aortic valve is trileaflet. There is severe mitral regurgitation."
print(Summarizer(Settings(), Hardware())([Report(text)])[0].draft)
# It keeps quiet in CI, where the hook would miss it.
assert "openvino" in sys.modules and not sys.modules.get("openvino_telemetry")
"""


def test_the_default_model_loads_from_the_cache_with_no_network_and_writes_an_impression():
    model_folder(DEFAULT_MODELS["cpu"])
    run = subprocess.run([sys.executable, "-c", OFFLINE], capture_output=True, text=True, check=True)
    assert run.stdout.startswith("False\nSevere mitral regurgitation.")
    assert "network" not in run.stdout
    assert run.stderr == ""
