"""Short labelled things that a scene lists: games and changed rules."""

import re
from typing import NamedTuple

from kozel_plugins.text import Text


class GameLine(NamedTuple):
    name: str
    players: tuple[int, ...]
    text: str


class Difference(NamedTuple):
    """A rule that a table has `added` to the usual game, or else has dropped."""

    rule: str
    added: bool
    text: str

    @property
    def sign(self) -> str:
        return "+" if self.added else "-"

    @property
    def label(self) -> str:
        """Without the notation of a hand, which the `text` has in words."""
        return re.sub(r"=\d+x.*", "", self.rule)


def describe_differences(game: str, found: tuple[Difference, ...]) -> str:
    if found:
        return Text("How this table differs from the usual {game}", game=game)
    return Text("This is the usual {game}", game=game)


def nothing_found(search: str) -> str:
    return Text("No house rule of this game mentions {words}; find alone lists them all.", words=search)
