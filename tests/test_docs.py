"""The manual against the program."""

import argparse
import re
from pathlib import Path

import pytest
from msgspec import structs

from kozel_client.cli.arguments import build_parser
from kozel_client.home.config import Config
from kozel_client.language.russian_words import SETTINGS, WORDS, names_in_russian
from kozel_client.language.words import english
from kozel_plugins.engine import Catalog
from kozel_plugins.russian import NAMES

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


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


def quoted(page):
    return re.findall(r"`([^`\n]+)`", re.sub(r"(?s)```.*?```", "", page))


def section(page, title):
    return re.search(rf"(?s)\n#+ {title}\n(.*?)(\n## |$)", text(page))[1]


def test_the_russian_manual_lists_the_same_commands():
    def commands(page, title):
        rows = [line for line in section(page, title).splitlines() if line.startswith("|")]
        return [[[english(word) for word in line.split() if word.islower()] for line in quoted(row)] for row in rows]

    assert commands("docs/playing.ru.md", "Команды") == commands("docs/playing.md", "Commands")


def test_both_manuals_list_every_setting():
    def listed(page, title):
        return re.findall(r"(?m)^\| `(.+?)`", section(page, title))

    settings = listed("docs/playing.md", "Settings")
    assert sorted(settings) == sorted(field.encode_name for field in structs.fields(Config))
    assert listed("docs/playing.ru.md", "Настройки") == [SETTINGS.shown(setting) for setting in settings]


def test_both_manuals_name_every_game_and_rule_and_the_same_values():
    def first_cells(table):
        return {name.replace("=N", "=6") for cell in re.findall(r"(?m)^\|(.*?)\|", table) for name in quoted(cell)}

    catalog = Catalog.built_in()
    names = first_cells(text("docs/rules.md").partition("\n## ")[0] + section("docs/rules.md", "House rules"))
    assert {plugin.name for plugin in (*catalog.games, *catalog.rules)} <= {name.split("=")[0] for name in names}
    assert first_cells(text("docs/rules.ru.md")) == set(map(names_in_russian, names))


def outline(path, marks=r"#+ |\||- |\d\. |!\["):
    return re.findall(rf"(?m)^({marks})", text(path))


@pytest.mark.parametrize("name", ["installing", "playing", "learning", "phones", "vpn", "fair-play", "troubleshooting"])
def test_a_russian_page_has_the_headings_rows_and_list_items_of_the_english_one(name):
    assert outline(f"docs/{name}.ru.md") == outline(f"docs/{name}.md")


def test_the_russian_rules_have_the_headings_of_the_english_ones():
    assert outline("docs/rules.ru.md", marks="#+ ") == outline("docs/rules.md", marks="#+ ")


@pytest.mark.parametrize("page", sorted({page.name for page in PAGES if ".ru." in page.name} - {"installing.ru.md"}))
def test_what_a_russian_page_tells_the_player_to_type_is_understood(page):
    known = {*WORDS.entries.values(), *SETTINGS.entries.values(), *NAMES.entries.values()}
    spellings = {word for words in known for word in words.split()}
    lines = [*quoted(text(f"docs/{page}")), *re.findall(r"(?m)^kozel [^#\n]*", text(f"docs/{page}"))]
    words = {word for line in lines for word in re.findall(r"[а-яё][а-яё\d-]*", line)}
    assert words and words - spellings == set()
