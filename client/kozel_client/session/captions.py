"""The words on the buttons, which a player may type in place of the commands that the buttons send."""

from collections.abc import Iterable
from typing import NamedTuple

from kozel_plugins.spelling import recognise
from kozel_plugins.text import Text

from ..language.translation import russian_catalogue, tr

_MOST_WORDS = 8


class Caption(NamedTuple):
    """If the `line` ends in a space, more may follow the `label`, such as a name."""

    label: str
    line: str


CAPTIONS = (
    # The first screen and the house rules
    Caption(Text("play bots"), "play "),
    Caption(Text("host"), "host "),
    Caption(Text("house rules"), "pick "),
    Caption(Text("more games"), "more"),
    Caption(Text("puzzles"), "puzzle "),
    Caption(Text("save these rules"), "preset save "),
    Caption(Text("search the house rules"), "find "),
    Caption(Text("all"), "find"),
    Caption(Text("back"), "done"),
    Caption(Text("to the lobby"), "done"),
    # The lobby
    Caption(Text("add a bot"), "bot add "),
    Caption(Text("draw seats"), "draw-partners"),
    Caption(Text("keep seats"), "draw-partners"),
    Caption(Text("another"), "game "),
    Caption(Text("partner"), "partner "),
    Caption(Text("remove"), "kick "),
    Caption(Text("agree"), "admit"),
    Caption(Text("ask for a seat"), "sit"),
    Caption(Text("only watch"), "watch"),
    Caption(Text("all take turns"), "rotate all"),
    Caption(Text("winners stay"), "rotate winners"),
    Caption(Text("take a lesson"), "learn "),
    Caption(Text("invite phones"), "phones"),
    Caption(Text("take the invitation back"), "phones off"),
    # The table
    Caption(Text("score sheet"), "score"),
    Caption(Text("the last trick"), "last"),
    Caption(Text("where the cards are"), "unseen"),
    Caption(Text("review the deal"), "review"),
    Caption(Text("my mistakes"), "analyse"),
    Caption(Text("play on from here"), "try"),
    Caption(Text("ask me"), "stop ask"),
    Caption(Text("always"), "stop always"),
    Caption(Text("never"), "stop never"),
    Caption(Text("resign the deal"), "resign"),
    Caption(Text("resign the match"), "resign match"),
    Caption(Text("stop for today"), "adjourn"),
    Caption(Text("leave the table"), "leave"),
    Caption(Text("close the program"), "quit"),
    # The page's settings
    Caption("English", "set lang en"),
    Caption("Русский", "set lang ru"),
    Caption(Text("light"), "set background light"),
    Caption(Text("dark"), "set background dark"),
    Caption(Text("four colours"), "set deck four-colour"),
    Caption(Text("score on sixes"), "set score sixes"),
    Caption(Text("buzz on my turn"), "set bell on"),
)


def line_for(typed: str, captions: Iterable[Caption]) -> str | None:
    """The line of the button with these words, in either language. Of two with the same words the first counts."""
    words, spellings = typed.split(), {caption: _spellings(caption.label, typed) for caption in captions}
    for size in range(min(len(words), _MOST_WORDS), 0, -1):
        label, rest = _bare(" ".join(words[:size])), " ".join(words[size:])
        for caption, spelt in spellings.items():
            if (not rest or caption.line.endswith(" ")) and recognise(label, {caption.line: spelt}):
                return (caption.line + (rest.lstrip("=: ") if caption.line.endswith("= ") else rest)).strip()
    return None


def _spellings(label: str, typed: str) -> list[str]:
    """The catalogue is read only for one who types in Russian."""
    russian = label if typed.isascii() else russian_catalogue().get(label, label)
    return [_bare(text) for text in (label, tr(label), russian)]


def _bare(label: str) -> str:
    return label.replace(":", "").strip("[]")
