"""A hand as a player describes it: "3 aces and a trump", «без валетов и дам»."""

import re

from kozel_plugins.engine import RANK_NAMES, BadInput, Count, Pattern, card_name, parse_cards
from kozel_plugins.spelling import normalise
from kozel_plugins.text import Text

from .faces import as_seen
from .words import number_in

_A_NUMBER = r"(?:[0-5]|one|two|three|four|five|no|at least|од(?:ин|на)|дв[ае]|три|четыре|пять|без|нет|хотя бы) "
_AND = re.compile(
    rf"\b(?:and|plus|with|и|плюс|со?)\b|[+;&]|, ?(?!and |и |with |со? )(?={_A_NUMBER}|an? \w{{3}}|trump\b|козырь)"
)
_ANOTHER_HAND = re.compile(rf"\b(?:or|или|либо) {_A_NUMBER}|/ ?\d+ ?[xх×*]")
_FILLER = re.compile(
    r"\b(?:an?(?= [a-z]{3})|(?:of|among) them(?: is)?|(?:из|среди) них|the|at least|хотя бы|не меньше|or|of|any"
    r"|или|либо|любой)\b|^an?(?= \d)|[,.!]"
)
_PICTURES = re.compile(r"\b(?:pictures?|картин\w+)")
_NONE = re.compile(r"^(?:no|none|not one|without|нет|без|ни одно\w+)(?= )")
_PLURAL = re.compile(r"(?:s|ы|и|ов|ок|ей|дам)$")


def counts_in(text: str) -> list[Count]:
    """After "and", a plural with no number belongs to the condition before it: "4 aces and tens"."""
    text, counts = normalise(as_seen(text)), list[Count]()
    if _ANOTHER_HAND.search(text):
        raise BadInput(Text("these are two hands; add the first, and then build the second"))
    if re.match(r"\d+ ?[xх×*]", text):
        return list(Pattern.parse(text).alternatives[0])
    for part in _AND.split(text):
        words = _FILLER.sub(" ", _NONE.sub("0", part.strip())).split()
        if len(words) > 1 and len(set(words)) == 1:  # "A A A"
            words = [str(len(words)), words[0]]
        number = _leading_number(words)
        kinds = kinds_in(" ".join(words if number is None else words[1:]))
        if number is None and counts and _PLURAL.search(words[-1]) and kinds[-1] in (*RANK_NAMES, "trump"):
            counts[-1] = Count(counts[-1].number, tuple(dict.fromkeys(counts[-1].among + kinds)))
        else:
            counts.append(Count(1 if number is None else number, kinds))
    return counts


def kinds_in(text: str) -> tuple[str, ...]:
    """Ranks, single cards and trumps, as a `Count` names them."""
    words, kinds = _FILLER.sub(" ", _PICTURES.sub("jack queen king", normalise(as_seen(text)))).split(), list[str]()
    while words:
        card = _card_in(words[:2]) if len(words) > 1 and len(words[1]) > 1 else None
        kinds.append(card or _kind(words[0]))
        words = words[2 if card else 1 :]
    return tuple(dict.fromkeys(kinds or [_kind("?")]))


def _leading_number(words: list[str]) -> int | None:
    """Not the rank of a card, as in «7 треф»."""
    if len(words) < 2 or _card_in(words[:2]):
        return None
    return number_in(words[0])


def _card_in(words: list[str]) -> str | None:
    try:
        (card,) = parse_cards(" ".join(words))
    except (BadInput, ValueError):
        return None
    return card_name(card)


def _kind(word: str) -> str:
    try:
        ((count,),) = Pattern.parse(f"1x{word}").alternatives
    except (BadInput, ValueError):
        problem = Text("{word} is no rank, card or trump; type, say, 3 aces and a trump", word=word[:20])
        raise BadInput(problem) from None
    return count.among[0]
