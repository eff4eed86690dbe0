"""House rules as people name them, in either language, read into their English names."""

from collections.abc import Iterable, Iterator, Mapping

from ...russian import NAMES, SUIT_LETTERS
from ...spelling import recognise, words_of_rules
from ..play.errors import BadInput
from ..play.plugin import Notation

_MOST_WORDS = 4
Values = Mapping[str, Iterable[str] | Notation]
"""The words that each rule takes as its value, or the notation in which that is written."""


def rules_in(text: str, known: Values) -> Iterator[str]:
    """A space may stand for a name's hyphen, or for `=` before a value. What is not recognised stays as it is."""
    words = words_of_rules(text)
    at = 0
    while at < len(words):
        longest = 1 if words[at].partition("=")[0] in known and "=" in words[at] else _MOST_WORDS
        readings = ((size, _rule(words[at : at + size], known)) for size in range(min(longest, len(words) - at), 0, -1))
        size, rule = next(((size, rule) for size, rule in readings if rule), (1, words[at]))
        yield rule
        at += size
        # In `win-with=3 aces` the last word is no rule, but a part of the value, whose own error says more.
        while at < len(words) and _has_a_bad_notation(rule, known) and not _rule(words[at : at + 1], known):
            at += 1


def _has_a_bad_notation(rule: str, known: Values) -> bool:
    name, _, value = rule.partition("=")
    return bool(value) and isinstance(known.get(name), Notation) and not _value(name, value, known)


def _rule(words: list[str], known: Values) -> str | None:
    if len(words) > 1 and all(word.partition("=")[0] in known for word in words[:2]):
        return None
    typed, equals, value = " ".join(words).partition("=")
    if name := NAMES.meant(typed, known, in_any_case=True):
        if found := _value(name, value, known):
            return f"{name}={found}"
        return None if " " in value else name + equals + value
    typed, _, value = typed.rpartition(" ")
    name = None if equals else NAMES.meant(typed, known, in_any_case=True)
    is_a_rule_too = NAMES.meant(value, known, in_any_case=True)
    return f"{name}={found}" if name and not is_a_rule_too and (found := _value(name, value, known)) else None


def _value(rule: str, typed: str, known: Values) -> str | None:
    words = known[rule]
    if isinstance(words, Notation):
        try:
            return None if " " in typed else str(words.read(typed)).lower()
        except BadInput:
            return None
    values = [value.lower() for value in words]
    if typed.isdecimal():
        return typed
    in_letters = {value: [value.translate(SUIT_LETTERS)] for value in values}
    return NAMES.meant(typed, values, rule, in_any_case=True) or recognise(typed, in_letters)
