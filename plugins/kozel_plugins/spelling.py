"""Words as people type them: in any letter case, with е for ё, with look-alike letters, or in the wrong layout."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache

_LATIN_KEYS, _RUSSIAN_KEYS = "qwertyuiop[]asdfghjkl;'zxcvbnm,.`", "йцукенгшщзхъфывапролджэячсмитьбюё"
_OTHER_LAYOUT = str.maketrans(_LATIN_KEYS + '{}:"<>~' + _RUSSIAN_KEYS, _RUSSIAN_KEYS + "хъжэбюё" + _LATIN_KEYS)
_LOOK_ALIKE = str.maketrans("авсеёнкмортху_ ", "abceehkmoptxy--")
_DASHES, _UNSEEN = "\u2010\u2011\u2012\u2013\u2014\u2015", "\ufe0e\ufe0f\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"
_PLAIN = str.maketrans(_DASHES, "-" * len(_DASHES), _UNSEEN)
_ENDING = re.compile(r"(?<=[а-я]{2})(?:[аяыи]ми|[ое]го|[ое]му|[ая]я|[ую]ю|[оеыи][йем]|[ыиая]х|о[вю]|[аяуюыиеоь])\b")

_TIMES = "[xх×*]"
_RANK_OR_CARD = r"(?:10|[6-9jqkatвдкта])[cshdтпчбк♣♠♥♦]?(?![\w=-])"
_KIND = rf"(?:{_RANK_OR_CARD}|(?:trump|козыр|six|seven|eight|nine|ten|jack|queen|king|ace|туз|десят|корол|дам|вале))"
_ALONE = rf"(?!(?<=\s)6(?:\s|$)){_RANK_OR_CARD}|trump(?![\w=-])"  # a 6 that stands apart is a number of players
_COUNT = rf"(?<![\w.-])\d+{_TIMES}"


def normalise(text: str) -> str:
    """Lower case, single spaces, and none of the marks that do not show."""
    return " ".join(unicodedata.normalize("NFKC", text).lower().translate(_PLAIN).split())


def words_of_rules(text: str) -> list[str]:
    """Spaces and commas part the words, but `loss = 2,4,6` is one rule with a bad number."""
    text = with_whole_patterns(re.sub(r"\s*=\s*", "=", text)).lower()
    return re.findall(r"(?:[^\s,]|(?<=\d),(?=\d+(?![\w-])))+", text)


def with_whole_patterns(text: str) -> str:
    """Each pattern of a hand as one word: `3 x A + 1 x trump` and `0xJ, Q, K` lose their spaces and commas.

    What cannot be part of a pattern stays apart, since it may be the next rule or a number of players.
    """
    if not re.search(rf"(?i)\d\s*{_TIMES}", text):
        return text
    text = re.sub(rf"(?i)(?<=\d)(?:\s*({_TIMES})\s*(?={_KIND})|\s+({_TIMES})\s+)", r"\1\2", text)
    for sign, words in (("+", r"\s(?:and|и)\s|&"), ("/", r"\s(?:or|или)\s|\|")):
        text = re.sub(rf"(?i)(?:{words})(?=\s*{_COUNT})", sign, text)
    text = re.sub(rf"""(?i)["'«]({_COUNT}[^"'»]*)["'»]""", r"\1", text)
    pattern = rf"(?i){_COUNT}[^\s,]*(?:(?:\s*[.+/]|(?<=[.+/])|[\s,]+(?={_COUNT}|{_ALONE}))\s*[^\s,]*)*"
    return re.sub(pattern, lambda found: _closed_up(found[0]), text)


def _closed_up(pattern: str) -> str:
    pattern = re.sub(r"\s*([.+/])\s*", r"\1", pattern)
    return re.sub(r"[\s,]+", ".", re.sub(rf"(?i)[\s,]+(?={_COUNT})", "+", pattern))


def in_other_layout(text: str) -> str:
    """What the same keys give with the Russian layout for the Latin, or the reverse."""
    return text.translate(_OTHER_LAYOUT)


def recognise(typed: str, spellings: Mapping[str, Iterable[str]], *, in_any_case: bool = False) -> str | None:
    """The one meaning that is spelt so, or None if there are none or two.

    A Russian name may stand `in_any_case` of the six, as in «без свары».
    """
    typed = normalise(typed)
    bare = typed.strip(" !?.,:«»\"'")
    attempts: list[tuple[Callable[[str], str], str]] = [
        (_letters, typed),
        (_looks, bare),
        (_looks, in_other_layout(typed)),
    ]
    if in_any_case:
        attempts += [(_stem, bare), (_stem, in_other_layout(typed))]
    for reduced, reading in attempts:
        wanted = reduced(reading)
        if found := [meaning for meaning, words in spellings.items() if wanted in map(reduced, words)]:
            return found[0] if len(found) == 1 else None
    return None


@lru_cache(maxsize=4096)
def _letters(word: str) -> str:
    return normalise(word)


@lru_cache(maxsize=4096)
def _looks(word: str) -> str:
    return _letters(word).translate(_LOOK_ALIKE)


@lru_cache(maxsize=4096)
def _stem(word: str) -> str:
    return _looks(_ENDING.sub("", normalise(word).replace("ё", "е")))
