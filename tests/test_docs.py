"""What the docs tell a reader to type must work."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from echoray.cli.main import build_parser
from echoray.cli.options import settings_from
from echoray.settings import load_settings
from echoray.storage import Location
from echoray.synthetic.archive import write_archive
from tests.documented import (
    CHANGELOG,
    PAGES,
    README,
    ROOT,
    blocks,
    calls,
    every_call,
    prose,
    shell_lines,
    spans,
)
from tests.video.files import heart, write_dicom

# These run until stopped, or for minutes. Each has tests of its own.
NOT_RUN = ("serve", "review", "train", "evaluate", "demo", "fetch")
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("arguments", every_call("echoray"), ids=" ".join)
def test_each_command_parses_with_valid_settings(arguments, monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    try:
        args = build_parser().parse_args(arguments)
    except SystemExit as stop:
        # A sentence may name a command without its arguments.
        named_only = all(re.fullmatch(r"[a-z][a-z-]*", word) for word in arguments)
        assert not stop.code or (named_only and "are required" in capsys.readouterr().err)
        return
    assert all(
        Path(word).exists() for word in arguments if word.startswith(("configs/", "tests/", "cluster/"))
    )
    if args.config and args.config.endswith(".yaml") and not args.config.startswith("configs/"):
        args.config = None  # the reader's own
    settings_from(args)


def test_each_benchmark_and_stress_command_parses():
    ours = [call for call in every_call("python -m") if call[0].startswith(("benchmarks", "tests"))]
    assert len(ours) > 10
    parsing = [sys.executable, "-m", "tests.parse_only"]
    subprocess.run(parsing, input=json.dumps(ours), text=True, cwd=ROOT, check=True, timeout=300)


@pytest.mark.parametrize("arguments", every_call("^make"), ids=" ".join)
def test_each_make_target_exists(arguments):
    subprocess.run(["make", "--dry-run", *arguments], cwd=ROOT, check=True, capture_output=True)


@every_page
def test_blocks_name_their_language_and_shell_ones_are_valid(page):
    assert all(re.findall(r"^ *```(\w*)", page.read_text(), re.MULTILINE)[::2])
    subprocess.run(["bash", "-n"], input="\n".join(shell_lines(page)), text=True, check=True)


def test_each_setting_that_the_manual_names_exists():
    names = [name for name, _, _ in load_settings().described()]
    sections = "|".join({name.partition(".")[0] for name in names})
    named = {
        found
        for page in set(PAGES) - {CHANGELOG}
        for span in spans(page)
        for found in re.findall(rf"(?:^|--set '?)((?:{sections})\.[a-z_.]+)(?:=|$)", span)
        if not found.endswith((".csv", ".parquet", ".yaml", ".json", ".jsonl", ".html", ".py", ".txt"))
    }
    assert len(named) > 20
    assert not [setting for setting in named if not any(name.startswith(setting) for name in names)]


@every_page
def test_links_exist(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", prose(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_walk_through_and_the_python_examples_run(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "configs").symlink_to(ROOT / "configs")
    write_archive(Location.parse("ARCHIVE"), videos=2, reports=2, seed=1)
    frames = heart().frames(40, period=28, first=24)
    write_dicom(tmp_path / "clip.dcm", frames)
    Path("reports.csv").write_text("id,note_id,text\n1,1,Mild mitral regurgitation.\n")

    ran = []
    for arguments in map(list, calls("echoray", shell_lines(README))):
        if arguments[0] == "synth":
            arguments += ["--videos=2", "--reports=2"]
        if arguments[0] not in NOT_RUN:
            status, _, error = cli(*arguments)
            assert status == 0, (arguments, error)
            ran.append(arguments)
    assert {"run", "status"} <= {arguments[0] for arguments in ran}

    out = next(arguments[2] for arguments in ran if arguments[0] == "run")
    if not Path("OUT").exists():
        shutil.copytree(out, "OUT")
    for page in PAGES:
        for example in blocks(page, "python"):
            if re.search(r"http|get_state_dict", example):  # it needs a server or a download
                compile(example, page.name, "exec")
                continue
            names = {"frames": frames}
            exec(compile(example, page.name, "exec"), names)
            # Bad input gives a failed record, not an error.
            assert all(getattr(value, "status", "ok") == "ok" for value in names.values()), example
