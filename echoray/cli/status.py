"""`echoray status`."""

import argparse
import json
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from echoray.cli.options import add_command
from echoray.errors import UsageError
from echoray.results.garbage import loading

if TYPE_CHECKING:
    from echoray.results.activity import Activity
    from echoray.results.counts import Counts

# Reasons for which a file is not a resting apical cine at all, so that nothing was lost.
_OTHER_KINDS = {
    *("still", "not_image", "measurement_report", "report", "not_ultrasound", "wrong_view", "split_screen"),
    *("m_mode", "colour_doppler", "spectral_doppler", "transoesophageal", "contrast", "stress"),
}


def register(commands: Any) -> None:
    parser = add_command(commands, "status", "count results by status and reason, also during a job", status)
    parser.add_argument("out", metavar="OUT")
    parser.add_argument(
        "--unmapped", type=int, default=10, metavar="N", help="commonest unmapped sentences to list"
    )


def status(args: argparse.Namespace) -> None:
    with loading():
        from echoray.results.activity import read_activity
        from echoray.results.counts import Counts, commonest_unmapped
        from echoray.results.table import part_files, successor, table_folders
        from echoray.storage import Location
        from echoray.studies.table import join_counts, join_summary, yield_summary

    out = Location.parse(args.out)
    tables = {folder.name: Counts.of(folder) for folder in table_folders(out)}
    activity = read_activity(out)
    if not tables and not activity:
        raise UsageError(f"{out} holds no result table")
    unmapped = commonest_unmapped(out / "findings", args.unmapped) if args.unmapped > 0 else []
    joined = "studies" in tables and any(tables["studies"].by_status.values())
    if args.json:
        summary: dict[str, dict[str, Any]] = {
            table: {
                **counts.by_status,
                "resumed": 0,
                "reasons": counts.reasons("withheld") | counts.reasons("failed"),
            }
            for table, counts in tables.items()
        }
        if joined:
            summary["studies"] |= join_counts(out)
        if "ef" in tables:
            summary["ef"]["not_for_measuring"] = sum(_not_for_measuring(tables["ef"]).values())
        if activity and summary:
            job = activity.model_dump(include={"table", "done", "total", "seconds_left"}) | {
                "running": activity.running
            }
            summary.get(activity.table or "", next(iter(summary.values())))["job"] = job
        if unmapped:
            summary["findings"]["unmapped"] = dict(unmapped)
        print(json.dumps(summary))
        return
    print(*(yield_summary(join_counts(out)) if joined else []), _job_line(activity), sep="\n")
    for table, counts in tables.items():
        again = (
            sum(Counts.of(successor(out / table)).by_status.values())
            if part_files(successor(out / table))
            else 0
        )
        print(describe(table, counts, [f"{again:,} scored again so far by --rescore"] if again else []))
    if joined:
        print(*join_summary(out), sep="\n")
    if unmapped:
        print("Commonest unmapped sentences:")
    for sentence, count in unmapped:
        # A report's control characters must not steer the terminal.
        print(f"{count:>9,}  {''.join(filter(str.isprintable, sentence))[:160]}")


def describe(table: str, counts: "Counts", notes: Sequence[str] = ()) -> str:
    totals = ", ".join(f"{count:,} {status}" for status, count in counts.by_status.items())
    lines = [f"{table:<12} {totals}" + (f"  ({', '.join(notes)})" if notes else "")]
    others = _not_for_measuring(counts)
    groups = {
        "never meant to be measured": others,
        "withheld": {name: count for name, count in counts.reasons("withheld").items() if name not in others},
        "failed": counts.reasons("failed"),
    }
    for group, reasons in groups.items():
        if reasons:
            lines.append(
                f"{'':<14} {group}: " + ", ".join(f"{name} {count:,}" for name, count in reasons.items())
            )
    return "\n".join(lines)


def _not_for_measuring(counts: "Counts") -> dict[str, int]:
    return {name: count for name, count in counts.reasons("withheld").items() if name in _OTHER_KINDS}


def _job_line(activity: "Activity | None") -> str:
    if activity is None or not (activity.running or activity.table):
        return "No job is running."
    done = (
        f"{activity.table}, {activity.done:,} of {activity.total:,} {activity.unit}"
        if activity.table
        else "starting"
    )
    if not activity.running:
        return f"No job is running. The last one stopped at {done}; the same command continues from there."
    left = "" if activity.seconds_left is None else f", about {duration(activity.seconds_left)} left"
    return f"A job is running: {done}{left}."


def duration(seconds: float) -> str:
    for unit, length in (("days", 86_400), ("h", 3600), ("min", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:,.1f} {unit}"
    return f"{seconds:.0f} s" if seconds >= 10 else f"{seconds:.1f} s"
