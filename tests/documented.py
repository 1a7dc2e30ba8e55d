"""The manual's pages, and the commands that they and the shipped files tell a reader to type."""

import re
import shlex
from pathlib import Path

ROOT = Path(__file__).parents[1]
README = ROOT / "README.md"
CHANGELOG = ROOT / "CHANGELOG.md"
PAGES = [
    README,
    CHANGELOG,
    ROOT / "cluster/README.md",
    *sorted(ROOT.glob("docs/*.md")),
    *sorted(ROOT.glob("echoray/assets/**/README.md")),
]


def blocks(page, language):
    return re.findall(rf"^ *```(?:{language})\n(.*?)^ *```", page.read_text(), re.MULTILINE | re.DOTALL)


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)


def spans(page):
    return [" ".join(span.split()) for span in re.findall(r"`([^`]+)`", prose(page))]


def shell_lines(page):
    typed = re.findall(r"^\$ (.*\n)", "".join(blocks(page, "console")), re.MULTILINE)
    return "".join(blocks(page, "sh|bash") + typed).replace("\\\n", " ").splitlines()


def comments(config):
    return re.findall(r"# (.*)", re.sub(r"\\\n#", " ", config.read_text()))


def calls(program, lines):
    """The arguments of each call of `program`, with any optional parts."""
    for line in lines:
        for found in re.finditer(rf"""(?:^|[\s/]){program} +(-*\w(?:"[^"]*"|'[^']*'|[^|&;>#])*)""", line):
            synopsis = re.sub(r"\[(--[^]]*|[A-Z_]+)\]|(?<=[A-Z]) ?\.\.\.", r"\1", found[1])
            yield tuple("1" if word in ("N", "S", "P") else word for word in shlex.split(synopsis))


def every_call(program):
    lines = [line for page in PAGES for line in shell_lines(page) + spans(page)]
    lines += [line for config in ROOT.glob("configs/*.yaml") for line in comments(config)]
    return sorted(set(calls(program, lines)))
