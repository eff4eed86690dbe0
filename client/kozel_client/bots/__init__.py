"""Players that are programs. A bot sees its seat's view and nothing else."""

from random import Random
from typing import Protocol

from kozel_plugins.engine.moves import Move
from kozel_plugins.engine.view import View

LEVELS = ("blind", "easy", "strong")
DEFAULT_LEVEL = "strong"
DEFAULT_THINK_MS = 1000


class Bot(Protocol):
    def choose(self, view: View) -> Move:
        """One of `view.legal`. A bot keeps nothing between calls, so it can take over any seat at any time."""


def make_bot(level: str, random: Random | None = None, think_ms: int = DEFAULT_THINK_MS) -> Bot:
    from .simple import Blind, Easy

    return Blind(random or Random()) if level == "blind" else Easy()
