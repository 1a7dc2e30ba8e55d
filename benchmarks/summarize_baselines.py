"""The sides of benchmarks.summarize that are called from Python, each in processes of its own."""

import dataclasses
import multiprocessing
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from threading import Barrier

import numpy as np

from benchmarks.harness import cores
from echoray.config import Hardware
from echoray.impressions.prompts import prompt_sentences, running_text, sentences_of
from echoray.impressions.settings import SummarizerSettings
from echoray.impressions.source import read_report
from echoray.impressions.summarizer import Summarizer, resolve
from echoray.llm.chat import ChatFormat
from echoray.llm.prompts import build_prompt
from echoray.llm.vllm_engine import keep_private, lora_arguments
from echoray.reports.mapper import ReportMapper
from echoray.reports.report import Report
from echoray.settings import Settings, load_settings
from echoray.synthetic.report_answers import SyntheticReport
from echoray.synthetic.report_drafts import HELD_OUT_SEED
from echoray.synthetic.reports import synthetic_report

# The drafts, and the checked Impressions if there are any.
Texts = tuple[list[str], list[str]]
# Takes reports and returns the call to time, so that a stock engine is handed its tokens ready.
Engine = Callable[[list[SyntheticReport]], Callable[[], Texts]]


@dataclasses.dataclass
class Side:
    rates: list[float] = dataclasses.field(default_factory=list)
    start_ups: list[float] = dataclasses.field(default_factory=list)
    drafts: list[str] = dataclasses.field(default_factory=list)
    impressions: list[str] = dataclasses.field(default_factory=list)


def held_out(count: int, first: int = 0) -> list[SyntheticReport]:
    return [synthetic_report(HELD_OUT_SEED, index) for index in range(first, first + count)]


def prompts_of(
    reports: list[SyntheticReport], settings: SummarizerSettings, chat: ChatFormat
) -> list[list[int]]:
    findings = (running_text(sentences_of(report.findings_text)) for report in reports)
    return [chat.encode(build_prompt(settings.prompt, text)) for text in findings]


def short_prompts_of(
    reports: list[SyntheticReport], settings: SummarizerSettings, chat: ChatFormat
) -> list[list[int]]:
    mapper = ReportMapper(Settings())
    findings = (prompt_sentences(read_report(each.text, mapper), True, mapper.lexicon) for each in reports)
    return [chat.encode(build_prompt(settings.prompt, running_text(each))) for each in findings]


def ours(settings: Settings, threads: int) -> Engine:
    summarizer = Summarizer(settings, Hardware("cpu", threads))

    def write(reports: list[SyntheticReport]) -> Texts:
        records = summarizer([Report(report.text) for report in reports])
        return [record.draft or "" for record in records], [record.impression or "" for record in records]

    return lambda reports: partial(write, reports)


def stock_openvino(
    settings: Settings, threads: int, exported: Path | None, prompts: Callable = prompts_of
) -> Engine:
    """With int8 weights, as `optimum-cli export openvino --weight-format int8` writes them."""
    from echoray.llm.openvino_engine import convert
    from echoray.llm.openvino_import import genai, ov

    chosen, files = resolve(settings.summarize, "cpu")
    chat, scheduler = ChatFormat(files.model), genai.SchedulerConfig()
    scheduler.cache_size, scheduler.max_num_batched_tokens, scheduler.enable_prefix_caching = 1, 512, True
    properties = {"INFERENCE_NUM_THREADS": threads, "ENABLE_CPU_PINNING": False}
    with tempfile.TemporaryDirectory() as folder:
        if not exported:
            convert(files, Path(folder), int8=True, int8_inputs=False)
        pipeline = genai.ContinuousBatchingPipeline(exported or folder, scheduler, "CPU", properties)
    config = genai.GenerationConfig(
        max_new_tokens=chosen.decoding.max_new_tokens, stop_token_ids=chat.stop_tokens
    )

    def write(tokens: list[list[int]]) -> Texts:
        replies = pipeline.generate([ov.Tensor(np.array([each])) for each in tokens], [config] * len(tokens))
        return [chat.decode(reply.m_generation_ids[0]) for reply in replies], []

    return lambda reports: partial(write, prompts(reports, chosen, chat))


def stock_vllm(settings: Settings, threads: int) -> Engine:
    keep_private()
    import torch
    from vllm import LLM, SamplingParams
    from vllm.lora.request import LoRARequest

    chosen, files = resolve(settings.summarize, "cuda")
    if torch.cuda.device_count() != chosen.tensor_parallel:
        sys.exit("Set CUDA_VISIBLE_DEVICES to the GPUs of one engine, so that both sides have the same.")
    chat = ChatFormat(files.model)
    engine = LLM(
        str(files.model),
        dtype="bfloat16",
        max_model_len=files.context_within(chosen.context_tokens),
        tensor_parallel_size=chosen.tensor_parallel,
        **lora_arguments(files) if files.adapter else {},
    )
    sampling = SamplingParams(temperature=0, max_tokens=chosen.decoding.max_new_tokens)
    lora = LoRARequest("adapter", 1, str(files.adapter)) if files.adapter else None

    def write(prompts: list[list[int]]) -> Texts:
        requests = [{"prompt_token_ids": prompt} for prompt in prompts]
        replies = engine.generate(requests, sampling, lora_request=lora, use_tqdm=False)
        return [reply.outputs[0].text.strip() for reply in replies], []

    return lambda reports: partial(write, prompts_of(reports, chosen, chat))


Loader = Callable[[Settings, int], Engine]


def measure(load: Loader, processes: int, size: int, calls: int, overrides: list[str]) -> Side:
    """The processes share the cores and the calls, and start each call together. Their rates are summed."""
    spawn = multiprocessing.get_context("spawn")
    rounds = max(1, calls // processes)
    with spawn.Manager() as manager, ProcessPoolExecutor(processes, spawn) as pool:
        one = partial(_one_process, load, manager.Barrier(processes), size, rounds, overrides)
        shares = list(pool.map(one, range(processes)))
    return Side(
        [sum(rates) for rates in zip(*(share.rates for share in shares), strict=True)],
        [max(share.start_ups[0] for share in shares)],
        [draft for share in shares for draft in share.drafts],
        [text for share in shares for text in share.impressions],
    )


def _one_process(
    load: Loader, together: Barrier, size: int, rounds: int, overrides: list[str], rank: int
) -> Side:
    started = time.perf_counter()
    try:
        prepare = load(load_settings(None, overrides), cores() // together.parties)
        prepare(held_out(max(1, size // 32), first=size * rounds * together.parties))()
    except BaseException:
        together.abort()
        raise
    side = Side(start_ups=[time.perf_counter() - started])
    for number in range(rank * rounds, (rank + 1) * rounds):
        write = prepare(held_out(size, first=size * number))
        together.wait()
        started = time.perf_counter()
        drafts, impressions = write()
        side.rates.append(size / (time.perf_counter() - started))
        side.drafts += drafts
        side.impressions += impressions
    return side
