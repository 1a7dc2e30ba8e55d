"""`echoray summarize` beside stock generation with the same model, adapter and decoding.

On a CPU the baseline is OpenVINO GenAI with int8 weights and continuous batching, in as many processes as ours.
On a GPU it is `vllm.LLM.generate`, and each further speed setting of ours is timed by itself.
"""

import argparse
import json
import statistics
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq

from benchmarks.harness import ECHORAY, cores, has_gpu, machine, run_job, spread, table
from benchmarks.summarize_baselines import (
    Side,
    held_out,
    measure,
    ours,
    short_prompts_of,
    stock_openvino,
    stock_vllm,
)
from echoray.evaluation.summaries.metrics import Scorer
from echoray.impressions.check.checker import Checker
from echoray.impressions.source import read_report
from echoray.impressions.summarizer import batch_size, resolve
from echoray.reports.mapper import ReportMapper
from echoray.settings import load_settings

FP8, LOOKUP, MERGED = "summarize.precision=fp8", "summarize.lookup_tokens=4", "summarize.merge_adapter=true"
SCORED_AT_MOST = 1000
LEAST_SHARE_OF_VLLM = 0.95


def command_line(reports: int, jobs: int, settings: list[str]) -> Side:
    side = Side()
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch, "reports.jsonl")
        rows = ({"id": index, "text": report.text} for index, report in enumerate(held_out(reports)))
        source.write_text("".join(json.dumps(row) + "\n" for row in rows))
        for number in range(jobs):
            out = Path(scratch, str(number))
            job = run_job([*ECHORAY, "summarize", source, out, *(f"--set={each}" for each in settings)])
            side.rates.append(job.rate)
            side.start_ups.append(job.start_up)
        rows = sorted(pq.read_table(out / "impressions").to_pylist(), key=lambda row: int(row["id"]))
    if sum(row["status"] == "ok" for row in rows) < 0.95 * reports:
        sys.exit("This speed does not count: it needs 95% of rows ok.")
    side.drafts, side.impressions = ([row[name] or "" for row in rows] for name in ("draft", "impression"))
    return side


def further_settings(settings: list[str]) -> list[list[str]]:
    _, files = resolve(load_settings(None, settings).summarize, "cuda")
    each = [FP8, LOOKUP, *([MERGED] if files.adapter else [])]
    return [*([one] for one in each), each]


# Each side by its name, with the stock side that it is compared with.
Sides = dict[str, tuple[Side, Side]]


def show(sides: Sides) -> None:
    reports = held_out(min(SCORED_AT_MOST, *(len(side.drafts) for side, _ in sides.values())))
    scorer, mapper = Scorer(load_settings(), names=["finding_f1"]), ReportMapper(load_settings())
    check, sources = Checker(mapper), [read_report(report.text, mapper) for report in reports]

    def f1(texts: list[str]) -> str:
        scores = scorer.score(texts[: len(reports)], [report.impression for report in reports])
        return f"{np.nanmean(scores['finding_f1']):.3f}"

    def checked(drafts: list[str]) -> list[str]:
        return [
            check(source, draft, []).impression or "" for source, draft in zip(sources, drafts, strict=False)
        ]

    figures = ["Reports a second", "Times stock", "Start-up, s"]
    table(
        ["", *figures, f"Finding F1 of {len(reports)} drafts", "After our check"],
        [
            [
                name,
                spread(side.rates, 2),
                spread((rate / statistics.median(stock.rates) for rate in side.rates), 2),
                spread(side.start_ups, 0),
                f1(side.drafts),
                f1(side.impressions or checked(side.drafts)),
            ]
            for name, (side, stock) in sides.items()
        ],
    )


def on_cpus(args: argparse.Namespace) -> Sides:
    timed = partial(measure, size=args.batch, calls=args.repeats, overrides=args.set)
    stock = partial(stock_openvino, exported=args.exported)
    sides: Sides = {}
    if not args.brief:
        one = timed(stock, 1)
        sides["Stock OpenVINO GenAI, one process"] = one, one
        sides["`Summarizer`, one process"] = timed(ours, 1), one
    several = timed(stock, cores())
    sides["Stock OpenVINO GenAI, a process a core"] = several, several
    if not args.brief:
        sides["The same on our shortened prompts"] = (
            timed(partial(stock, prompts=short_prompts_of), cores()),
            several,
        )
    if args.jobs:
        sides["`echoray summarize`"] = command_line(args.reports, args.jobs, args.set), several
    return sides


def on_a_gpu(args: argparse.Namespace) -> Sides:
    stock = measure(stock_vllm, 1, args.batch, args.repeats, args.set)
    sides = {"Stock `vllm.LLM.generate`": (stock, stock)}
    if args.jobs:
        sides["`echoray summarize`"] = command_line(args.reports, args.jobs, args.set), stock
        for further in [] if args.brief else further_settings(args.set):
            sides[f"with `{' '.join(further)}`"] = (
                command_line(args.reports, args.jobs, args.set + further),
                stock,
            )
    return sides


def main() -> None:
    gpu = has_gpu()
    batch = 4096 if gpu else batch_size(load_settings(), "cpu")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reports", type=int, default=8192 if gpu else 3 * batch * cores(), help="in a job")
    parser.add_argument("--jobs", type=int, default=3 if gpu else 1, help="runs of the command line")
    parser.add_argument("--batch", type=int, default=batch, help="reports in a call from Python")
    parser.add_argument("--repeats", type=int, default=3 if gpu else 2, help="calls from Python")
    parser.add_argument(
        "--exported", type=Path, help="for stock OpenVINO, the merged model as optimum-cli wrote it"
    )
    parser.add_argument(
        "--brief", action="store_true", help="only the command line and its baseline; no verdict"
    )
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="for every side")
    args = parser.parse_args()
    if args.brief and gpu:
        parser.set_defaults(reports=2048, batch=512, jobs=1, repeats=1)
        args = parser.parse_args()
    print(machine(), end="\n\n")
    show(sides := on_a_gpu(args) if gpu else on_cpus(args))
    if gpu and args.jobs and not args.brief:
        job, stock = (statistics.median(side.rates) for side in sides["`echoray summarize`"])
        if job < LEAST_SHARE_OF_VLLM * stock:
            sys.exit(
                f"With stock settings, `echoray summarize` keeps under {LEAST_SHARE_OF_VLLM:.0%} of vLLM's rate."
            )


if __name__ == "__main__":
    main()
