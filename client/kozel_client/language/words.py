"""Commands, moves and names: shown in the player's language, and read in either."""

from collections.abc import Iterable
from functools import lru_cache

from kozel_plugins.spelling import normalise, recognise

from .declension import PREPOSITION, forms_of
from .faces import with_faces
from .russian_words import WORDS, in_russian, names_in_russian, value_in_russian
from .translation import speaks_russian

_NUMBERS = {
    "0": "zero none ноль",
    "1": "one один одного одна одну",
    "2": "two два двух две",
    "3": "three три трёх",
    "4": "four четыре четырёх",
    "5": "five пять пяти",
    "6": "six шесть шести",
    "7": "seven семь семи",
    "8": "eight восемь восьми",
    "9": "nine девять девяти",
    "10": "ten десять десяти",
    "11": "eleven одиннадцать одиннадцати",
    "12": "twelve двенадцать двенадцати",
}
_SPELLINGS: dict[str, list[str]] = {}
for _entry, _russian in WORDS.entries.items():
    _word = _entry.split()[-1]
    _SPELLINGS.setdefault(_word, [_word]).extend(_russian.split())


@lru_cache(maxsize=256)
def english(word: str) -> str:
    """A word of a command or a move, however it is typed. Any other stays as it is, in lower case."""
    return recognise(word[:100], _SPELLINGS) or word.lower()


def meant(typed: str, choices: Iterable[str]) -> str | None:
    """The one of these English words that was typed."""
    return recognise(typed, {word: _SPELLINGS.get(word, [word]) for word in choices})


def named_among(typed: str, names: Iterable[str]) -> str | None:
    """The one of these people or tables that was typed: Петр or «с Петром» will do for Пётр, unless both are here."""
    names = list(names)
    exact = recognise(typed, {name: [name] for name in names})
    return exact or recognise(PREPOSITION.sub("", typed), {name: forms_of(name) for name in names})


def number_in(word: str) -> int | None:
    """In digits or, if it is a small one, in letters."""
    digits = recognise(word, {number: spelt.split() for number, spelt in _NUMBERS.items()}) or word
    return int(digits) if digits.isascii() and digits.isdigit() and len(digits) < 10 else None


def yes_or_no(line: str) -> bool | None:
    """The key that gives y, for yes, gives н, for «нет». So either counts only in its own language."""
    own_letter = {"н": False} if speaks_russian() else {"y": True}
    if normalise(line) in ("y", "н"):
        return own_letter.get(normalise(line))
    answer = meant(line, ("yes", "no")) or recognise(line, {"yes": ["д", "da"], "no": ["n", "net"]})
    return None if answer is None else answer == "yes"


def spoken(line: str) -> str:
    """A command or a move as it is typed in the player's language."""
    return with_faces(in_russian(line) if speaks_russian() else line)


def spoken_command(word: str) -> str:
    """As it is typed before a game or a file, where `play` is not a move."""
    return spoken(f"{word} GAME").split()[0]


def named(names: str) -> str:
    """Games, levels, or house rules with or without their values, in the player's language."""
    return names_in_russian(names) if speaks_russian() else names


def named_value(rule: str, value: str) -> str:
    return value_in_russian(rule, value) if speaks_russian() else value


def spellings(words: Iterable[str]) -> list[str]:
    """Every way to type these words, among which to look for what a slip meant."""
    return [spelt for word in words for spelt in _SPELLINGS.get(word, [word])]
