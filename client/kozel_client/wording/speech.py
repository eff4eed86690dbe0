"""Moves as a log tells them: words that are spoken at a real table, and deeds."""

from kozel_plugins.text import Text

from ..language.translation import say
from ..language.words import spoken

_DEEDS = {
    "play": (Text("play {cards}"), Text("plays {cards} face down")),
    "fold": (Text("fold {cards}"), Text("folds {cards} face down")),
    "give": (Text("give {cards}"), Text("gives {cards} away, unseen")),
    "return": (Text("return {cards}"), Text("gives {cards} back, unseen")),
    "swap": (Text("swap {cards}"), Text("chooses {cards} to swap, unseen")),
    "show": (Text("show {cards}"), Text("shows {cards}")),
    "pass": (Text("pass"), Text("pass")),
}
"""The wording with the cards seen, and with the cards hidden."""
_WORDS = {
    "declare": Text("Stop!"),
    "claim": Text("I claim!"),
    "redeal": Text("Deal again!"),
    "accuse": Text("You did not follow suit!"),
    "yield": Text("You lead!"),
    "allow": Text("Go ahead!"),
    "refuse": Text("I refuse!"),
    "signal trailer": Text("I have more of this suit!"),
    "signal last": Text("My last!"),
    "signal strong": Text("Give me points!"),
}


def _is_forced_refusal(move: str, after: str) -> bool:
    """A partner who is offered trumps has no say: the hand decides whether they change hands."""
    return move == "refuse" and after.startswith("give ")


def words_of(move: str, after: str = "") -> str | None:
    """None for what is done with cards, in silence. Any other rule's move is called out as it is typed.

    `after` is the move that was made before it.
    """
    word, _, rest = move.partition(" ")
    if word in _DEEDS or "??" in rest or _is_forced_refusal(move, after):
        return None
    if word == "declare":
        return f"{say(_WORDS[word])} {spoken(move).partition(' ')[2]}".rstrip()
    if word == "ask" and rest.isdecimal():
        return say(Text("May I lead {count}?", count=rest))
    return say(_WORDS.get(move, f"{spoken(move)[:1].upper()}{spoken(move)[1:]}!"))


def move_text(move: str, after: str = "") -> str:
    if _is_forced_refusal(move, after):
        return say(Text("cannot exchange"))
    if words := words_of(move):
        return words
    word, _, cards = move.partition(" ")
    if hidden := cards.count("??"):
        cards = Text("a card") if hidden == 1 else Text("{count} cards", count=hidden)
    if word in _DEEDS:
        return say(Text(_DEEDS[word][bool(hidden)].template, cards=cards))
    return say(Text("{move}: puts down {cards}, unseen", move=word, cards=cards))


def move_line(name: str, move: str, shown: str = "", after: str = "") -> str:
    """`shown` are the cards of a hand that the move laid open."""
    if _is_forced_refusal(move, after):
        return say(Text("{name} cannot exchange, since that takes exactly two plain cards.", name=name))
    if words := words_of(move):
        line = Text("{name}: {words}", name=name, words=words)
    else:
        line = Text("{name}: {deed}", name=name, deed=move_text(move))
    return say(Text("{line} {cards}", line=line, cards=shown)).rstrip()
