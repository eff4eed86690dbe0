"""A Russian player meets no Latin word but names, paths and flags."""

import argparse
import re

import pytest

from kozel_client.cli.arguments import build_parser
from kozel_client.language.translation import use_language
from kozel_client.session.destinations import FirstScreen, Learn
from kozel_client.study.syllabus import every_lesson
from kozel_client.ui.screens.frame import compose
from kozel_client.ui.state import State
from tests.client.study.pupil import CATALOG, CONFIG, Pupil
from tests.client.test_russian import RUSSIAN, said
from tests.client.ui.screens import lines_of, news_of_a_match

GAMES = [game.name for game in CATALOG.games]
KEYS = "Enter Esc Tab PgUp PgDn Home End Ctrl Shift"
NAMES = "Ann Kozel kozel Python JSON Windows ZeroMQ MessagePack CURVE Docker Wi Fi VPN IPv TCP UDP DHCP UTF bash zsh"
FOR_PROGRAMMERS = """Verb Game None Number Family Ask About Memo Duty Scorebook Price SCOREBOOK TARGET hookimpl memos
    random hash values russian return expect pip install all pyzmq bip"""
NO_WORDS = re.compile(r"\{.*?\}|(?<!\w)--?[a-z][\w-]*|\S*[/_\\]\S*|\w+(\.\w+)+|код [A-Z]{6}|\b[0-9a-f]{4,}\b")
"""Fields, flags, paths, identifiers, the names of files, the code of a table and hashes."""


@pytest.fixture(autouse=True)
def in_russian(home):
    use_language("ru")
    yield
    use_language("en")


def latin(text, allowed=""):
    words = re.findall(r"[A-Za-z]{2,}", NO_WORDS.sub(" ", text))
    return sorted({*words} - {*f"{KEYS} {NAMES} {allowed}".split()})


def seen(pupil):
    """The second screen is large, so that it shows all of a long answer."""
    return "\n".join([*lines_of(pupil.screen), *lines_of(pupil.screen, 160, 100), pupil.told])


def try_every_command(pupil, leaving_out=""):
    """Its help, the error for nonsense after it, and its answer."""
    assert latin(seen(pupil)) == []
    staying = sorted({*pupil.loop.phase.commands} - {"quit", *leaving_out.split()})
    lines = [form.format(word) for word in staying for form in ("help {}", "{} чепуха", "{}")]
    found = {}
    for line in ["чепуха", *lines]:
        pupil.screen.overlay = None
        found[line] = latin(seen(pupil.type(line)))
    assert {line: words for line, words in found.items() if words} == {}


def test_the_check_finds_a_latin_word():
    assert latin("уровень easy, --level, /tmp/x, Enter") == ["easy"]


def test_every_sentence_and_error():
    assert {text: words for text in RUSSIAN.values() if (words := latin(text, FOR_PROGRAMMERS))} == {}


def test_the_help_of_every_subcommand(capsys):
    commands = next(action for action in build_parser()._actions if isinstance(action, argparse._SubParsersAction))
    for command in ([], *([name] for name in commands.choices)):
        assert latin(said(capsys, "--lang", "ru", *command, "--help")) == [], command


@pytest.mark.parametrize("command", ["games", "plugins", "history", *(f"rules {game}" for game in GAMES)])
def test_a_listing(capsys, command):
    assert latin(said(capsys, "--lang", "ru", *command.split())) == []


def test_the_first_screen(tmp_path):
    try_every_command(Pupil(tmp_path, FirstScreen()), "play host join watch learn pick puzzle")


@pytest.mark.parametrize("game", ["bura", "burkozel", "kozel-hvalenki", "belka", "kozel-draw"])
def test_every_rule_in_the_picker(tmp_path, game):
    pupil = Pupil(tmp_path, FirstScreen()).type(f"pick {game}")
    for key in [button.key for row in compose(pupil.screen, 80, 24).menu for button in row]:
        pupil.screen.focus = key
        assert latin("\n".join(lines_of(pupil.screen))) == [], key


def test_the_lobby(tmp_path):
    pupil = Pupil(tmp_path, FirstScreen()).type("host kozel with contra")
    try_every_command(pupil, "leave ready rematch puzzle")
    pupil.loop.close()


def test_the_table_and_its_review(tmp_path):
    pupil = Pupil(tmp_path, FirstScreen(), think=5).type("play burkozel")
    for _ in range(100):
        if pupil.scene.number == 1:
            pupil.type(pupil.legal[0])
    try_every_command(pupil, "leave adjourn resign carry try")
    pupil.loop.close()


@pytest.mark.parametrize("lesson", every_lesson(), ids=lambda lesson: lesson.name)
def test_a_lesson(tmp_path, lesson):
    pupil = Pupil(tmp_path, Learn(lesson.name))
    for step in lesson.steps:
        assert latin(seen(pupil) + " ".join(slip.text for slip in step.wrong)) == []
        pupil.type(step.right[0])
    assert latin(seen(pupil)) == []


@pytest.mark.parametrize("game", GAMES)
def test_every_screen_of_a_match(tmp_path, game):
    state = State(print, CONFIG)
    for events, scene in news_of_a_match(tmp_path, game):
        state.hear(events, scene)
        assert latin("\n".join(lines_of(state))) == []
