"""The manual against the program."""

import argparse
import re
from pathlib import Path

import pytest

from kozel_client.cli.arguments import build_parser

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def text(path):
    return (ROOT / path).read_text(encoding="utf-8")


def offered(parser):
    for action in parser._actions:
        yield from (flag for flag in action.option_strings if flag.startswith("--"))
        if isinstance(action, argparse._SubParsersAction):
            for name, command in action.choices.items():
                yield from (name, *offered(command))


def test_every_command_and_flag_is_in_the_reference():
    assert set(offered(build_parser())) <= set(re.findall(r"[\w-]+", text("docs/reference.md")))


def test_ci_runs_the_test_command_of_the_readme():
    (command,) = [line for line in text("README.md").splitlines() if "bin/pytest" in line]
    assert command in text(".ci/run")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", re.sub(r"(?s)```.*?```", "", text(page))):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", text(target))
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
