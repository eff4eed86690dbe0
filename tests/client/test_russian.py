"""Everything that the program says has a Russian translation, and Russian works as it is typed."""

import ast
import json
import re
import subprocess
import sys
import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from string import Formatter

import pytest
from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document

import kozel_client
import kozel_netcore
import kozel_plugins
from kozel_client.cli.main import main
from kozel_client.language import russian_words
from kozel_client.language.translation import RUSSIAN_CATALOGUES, tr, use_language
from kozel_client.language.words import english, named, spoken
from kozel_client.session.scene import Scene, WaitingScene
from kozel_client.ui.completion import SceneCompleter
from kozel_client.wording.explaining import MOVES
from kozel_client.wording.narrator import short_name
from kozel_client.wording.speech import move_line
from kozel_netcore.errors import NetError
from kozel_plugins import russian
from kozel_plugins.engine import example_presets, spellings
from kozel_plugins.engine.loading.about import Game
from kozel_plugins.engine.loading.catalog import Catalog, examples, load_file
from kozel_plugins.engine.play.cards import card_name
from kozel_plugins.engine.play.settings import COMMON
from kozel_plugins.engine.written.card_words import parse_cards
from kozel_plugins.text import Text
from tests.plugins.support import CASES

TRANSLATED = {"Text", "NetError", *(kind.__name__ for kind in NetError.__subclasses__())}
CATALOGUES = [tomllib.loads(path.read_text(encoding="utf-8")) for path in RUSSIAN_CATALOGUES.glob("*.toml")]
RUSSIAN = {template: russian for catalogue in CATALOGUES for template, russian in catalogue.items()}
ENGLISH = re.compile(r"(?<![\w/=-])(the|a|an|is|of|to|and|or|not|in|for|you|your|bot|deal|usage|options)(?![\w/=-])")
"""Words that any English sentence here has, and that are not the name of a rule, a command or a flag."""


@pytest.fixture(autouse=True)
def english_afterwards(home):
    yield
    use_language("en")


@cache
def calls():
    """The name and the first argument of every call in the source that begins with a literal string."""
    packages = (kozel_netcore, kozel_plugins, kozel_client)
    return [
        (node.func.id, node.args[0].value)
        for package in packages
        for path in Path(package.__file__).parent.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.args
        if isinstance(node.args[0], ast.Constant)
    ]


@cache
def catalog():
    return Catalog.built_in().plus(*map(load_file, examples().values()))


def plugin_texts():
    yield from (example.title for example in example_presets().values())
    for plugin in catalog().plugins.values():
        about = plugin.about
        yield from (handle.name for handle in COMMON)
        yield from (handle.name for handle in about.offers)
        if isinstance(about, Game):
            yield from (about.text, about.family.text, *(handle.name for handle in about.family.offers))
        else:
            yield from about.not_in.values()
            yield from about.values.values() if isinstance(about.values, Mapping) else [about.text]


def templates():
    """Those that have words of their own."""
    found = {text for name, text in calls() if name in TRANSLATED} | set(plugin_texts())
    found = {getattr(text, "template", text) for text in found} - set(russian.taught)
    return {text for text in found if re.search("[A-Za-z]", re.sub(r"\{\w+\}", "", text)) or text in RUSSIAN}


def fields(template):
    return {(name, spec) for _, name, spec, _ in Formatter().parse(template) if name is not None}


def test_every_template_is_translated():
    missing = sorted(templates() - set(RUSSIAN))
    assert not missing, "add to language/ru/:\n" + "\n".join(missing)


def test_every_translation_is_used():
    unused = sorted(set(RUSSIAN) - templates())
    assert not unused, "remove from language/ru/:\n" + "\n".join(unused)


def test_no_template_is_in_two_catalogues():
    assert sum(map(len, CATALOGUES)) == len(RUSSIAN)


def test_translations_keep_their_fields_and_daggers():
    def marks(text):
        return {name for name, _ in fields(text)}, text.count("†")

    assert [template for template, russian in RUSSIAN.items() if marks(template) != marks(russian)] == []


def test_every_command_and_move_has_a_russian_word_that_reads_back():
    phases = (Path(kozel_client.__file__).parent / "session").rglob("*.py")
    usages = [usage for path in phases for usage in re.findall(r'@command\(\s*"(.+?)"', path.read_text("utf-8"))]
    kinds = "signal trailer|last|strong", "boast mirror|trousers|double-trousers"
    assert len(usages) > 30
    for usage in (*usages, *MOVES, *kinds, *(word for p in Catalog.built_in().rules for word in p.about.moves)):
        russian = russian_words.in_russian(usage)
        assert not re.search("[A-Za-z]", russian), f"add to language/russian_words.py: {usage}"
        typed = [word for word in re.split("[ |]", usage) if word.islower()]
        assert [english(word) for word in re.split("[ |]", russian) if word.islower()] == typed


def test_no_russian_word_has_two_meanings():
    for glossary in (russian_words.WORDS, russian_words.SETTINGS):
        spellings = " ".join(glossary.entries.values()).replace("ё", "е").split()
        assert [word for word in spellings if spellings.count(word) > 1] == []


def test_every_game_rule_and_value_has_a_russian_name_that_reads_back():
    use_language("ru")
    for game in catalog().games:
        assert (catalog().game_in(named(game.name)), named(game.name).isascii()) == (game.name, False)
    for rule in (rule for plugin in catalog().rules for rule in spellings(plugin)):
        assert not re.search("[A-Za-z]", named(rule))
        assert catalog().rules_in([named(rule)]) == (rule.lower(),)


@pytest.mark.parametrize(
    ("number", "points"), [(1, "1 очко"), (3, "3 очка"), (11, "11 очков"), (12, "12 очков"), (21, "21 очко")]
)
def test_a_noun_agrees_with_its_number(number, points):
    use_language("ru")
    assert points in tr(Text("It takes this trick, with {points} points in sight.", points=number))


@pytest.mark.parametrize(
    ("move", "line"),
    [
        ("show AD", "Аня показывает Т♦"),
        ("play ?? ??", "Аня кладёт 2 карты втёмную"),
        ("give ??", "Аня втёмную отдаёт карту"),
        ("claim", "Аня: «Открываю!»"),
    ],
)
def test_the_log_speaks_in_sentences(move, line):
    use_language("ru")
    assert move_line("Аня", move) == line


def test_the_faces_may_stay_latin():
    use_language("ru", "latin")
    assert move_line("Аня", "show AD") == "Аня показывает AD"


def test_what_a_translation_tells_the_player_to_type_is_understood():
    told = {line for text in RUSSIAN.values() for line in re.findall(r"(?:аберите|набрать|или|либо) «(.+?)»", text)}
    assert {"играть", "готов", "голос исключить", "да"} <= told
    assert [line for line in told if not all(english(word).isascii() for word in line.split())] == []


def test_an_example_of_a_card_in_russian_letters_is_that_card():
    assert [parse_cards(russian_words.in_russian(card_name(card).lower())) for card in range(36)] == [
        (n,) for n in range(36)
    ]


@pytest.mark.parametrize(
    ("line", "russian"),
    [
        ("play 7H KH", "ход 7♥ К♥"),
        ("play kozel", "играть козёл"),
        ("last", "взятка"),
        ("signal last", "сигнал последняя"),
        ("without save", "без спас"),
        ("set stop ask", "настройка стоп спрашивать"),
    ],
)
def test_a_word_is_translated_for_its_place(line, russian):
    use_language("ru")
    assert spoken(line) == russian


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("", ["счёт", "без", "бот"]), ("счет", ["счёт"]), ("без ", ["спас"]), ("бот ", ["добавить"]), ("sc", ["score"])],
)
def test_completion_offers_russian_unless_the_line_is_begun_in_english(typed, offered):
    use_language("ru")
    scene = Scene(WaitingScene(""), completions=("score", "without save", "bot add"))
    found = SceneCompleter(lambda: scene).get_completions(Document(typed), CompleteEvent(completion_requested=True))
    assert [completion.text for completion in found] == offered


def test_a_bot_named_in_russian_is_known_for_a_bot():
    use_language("ru")
    assert short_name(tr(Text("{name} (bot)", name="Миша"))) == "Миша"


def said(capsys, *arguments, status=0):
    try:
        assert main(arguments) == status
    except SystemExit as stop:  # how argparse ends --help
        assert stop.code == status
    return "".join(capsys.readouterr())


def assert_russian(text):
    assert re.search("[а-я]", text)
    assert [line for line in text.splitlines() if ENGLISH.search(line)] == []


@pytest.mark.parametrize("command", ["--help", "host --help", "plugins new --help", "games", "plugins", "history"])
def test_listings(capsys, command):
    assert_russian(said(capsys, "--lang", "ru", *command.split()))


@pytest.mark.parametrize("game", [game.name for game in Catalog.load([]).games])
def test_the_rules_of_each_game(capsys, game):
    assert_russian(said(capsys, "rules", game, "--lang=ru"))


@pytest.mark.parametrize(
    ("command", "complaint"),
    [
        ("referee", "не хватает аргумента ФАЙЛ; см. kozel судья --help"),
        ("rules --players", "--players: нужно значение"),
        ("rules --players x", "--players: нужно число от 1 до 99"),
        ("games --all", "незнакомые аргументы: --all"),
        ("referee no.deal", "no.deal: нет такого файла или папки"),
        ("rules bura --with svara", "свара не годится для игры «бура»: ничьих здесь не бывает; уберите --with свара"),
    ],
)
def test_bad_input(capsys, command, complaint):
    assert complaint in said(capsys, "--lang", "ru", *command.split(), status=2)


def test_the_referee_says_which_rule_is_broken(capsys):
    complaint = said(capsys, "referee", str(CASES / "bura--illegal-mixed-lead.deal"), "--lang", "ru", status=1)
    assert re.search("строка .*: заходить нужно с одной масти", complaint)


@pytest.mark.parametrize(
    ("environment", "config", "flags", "russian"),
    [
        ({"LC_ALL": "ru_RU.UTF-8"}, "auto", [], True),
        ({"LC_ALL": "", "LC_MESSAGES": "", "LANG": "ru_RU.UTF-8"}, "auto", [], True),
        ({"LANG": "ru_RU.UTF-8"}, "auto", [], False),
        ({}, "ru", [], True),
        ({"LC_ALL": "ru_RU.UTF-8"}, "en", [], False),
        ({}, "ru", ["--lang", "en"], False),
    ],
)
def test_the_flag_overrules_the_config_and_that_the_locale(
    capsys, monkeypatch, home, environment, config, flags, russian
):
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    home.mkdir()
    (home / "config.toml").write_text(f'lang = "{config}"')
    assert said(capsys, "--help", *flags).startswith("запуск: " if russian else "usage: ")


PLAY = [sys.executable, "-m", "kozel_client", "играть", "бура", "--level", "простой", "--name", "Аня", "--lang", "ru"]
RANKS = {"В": "валет", "Д": "дама", "К": "король", "Т": "туз"}
SUITS = {"♣": "треф", "♠": "пик", "♥": "червей", "♦": "бубён"}


def answer(moves, played):
    """Plays cards by their full names, and at its next turn claims."""
    if "пас" in moves:
        return "пас"
    if played and "открываю" in moves:
        return "Открываю\nlf"
    move = next((move for move in moves if move.startswith("ход")), moves[0])
    return re.sub(r"(10|\w)([♣♠♥♦])", lambda card: f"{RANKS.get(card[1], card[1])} {SUITS[card[2]]}", move)


def test_a_match_played_in_russian_words():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8", "bufsize": 1}
    lines, played, slips = [], False, "помощь\nстоп никогда\nподсказк\nкартошка\nхвалёнка штаны\n"
    with subprocess.Popen([*PLAY, "--plain", "--deals", "4"], **pipes) as game:
        for line in game.stdout:
            lines.append(line)
            if line.startswith("Ваш ход. На руках"):
                game.stdin.write(slips + answer(line.strip().partition("Можно: ")[2].split(", "), played) + "\n")
                slips = ""
            elif line.startswith(("Аня кладёт", "Аня: ", "Сдача")):
                played = line.startswith("Аня кладёт")
            elif line.startswith("Партия сохранена в"):
                game.stdin.close()
    text = "".join(lines)
    assert game.returncode == 0
    assert_russian(text)
    for expected in (
        "\nКозырь: ",
        "\nсказать ТЕКСТ - ",
        "Отныне: стоп никогда.",
        "может быть, подсказка?",
        "«картошка» — не ход и не карта",
        "нет хода «хвалёнка»",
        "Аня кладёт ",
        "Аня: «Открываю!»",
        "Партия окончена",
    ):
        assert expected in text


def test_json_keeps_its_names_and_moves_in_english():
    run = subprocess.run([*PLAY, "--json", "--auto", "easy", "--deals", "1"], capture_output=True, check=True)
    events = [json.loads(line) for line in run.stdout.splitlines()]
    assert all(key.isascii() for event in events for key in (*event, event["event"], event.get("move", "")))
    assert {"move", "match_over"} <= {event["event"] for event in events}
    assert_russian(next(event["why"] for event in events if event["event"] == "deal_over"))
