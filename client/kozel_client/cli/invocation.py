"""One call of the program: its flags, with the player's files behind them."""

# ruff: noqa: RUF009  (`_flag` returns a field)

import json
import os
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar, get_args

from msgspec import Struct

from kozel_plugins.engine import Catalog, Mix
from kozel_plugins.text import Text

from ..bots import LEVELS
from ..evening.room import MAX_PEOPLE, Rotation
from ..home.config import Config
from ..home.folders import Home
from ..home.presets import load_preset
from ..language.translation import LANGUAGES, say
from ..table.roster import MAX_CLOCK, Door

T = TypeVar("T")

DEFAULT_GAME = "kozel"
_SEATED = "kozel play host join resume practice"
_MIXING = "play host rules arena puzzle"
_NETWORKED = "host join watch resume"


class Bounds(Struct, frozen=True):
    least: float
    most: float
    kind: Callable[[str], float] = int


class Flag(Struct, frozen=True):
    """A field of `Invocation` as it is typed. With no `commands` every command takes it; `kozel` is the bare one.

    A flag `takes` a number, one of some words, or what a function makes of its text. With neither words nor a
    `blank` to stand for its value in the help, it is a switch. One whose default is `()` can be given many times.
    """

    help: Text
    commands: str = ""
    blank: str = ""
    takes: Bounds | tuple[str, ...] | Callable[[str], object] = str
    name: str = ""


def _flag(default: T, *flag: Any, **named: Any) -> T:
    return field(default=default, metadata={"flag": Flag(*flag, **named)})


@dataclass(repr=False, eq=False)
class Invocation:
    """Each flag is declared here: its default, its help, the commands that take it, and its value."""

    home: Home
    config: Config
    operand: str | None = None

    added: Sequence[str] = _flag((), Text("add a house rule"), f"{_MIXING} referee", "RULE[=VALUE]", name="with")
    dropped: Sequence[str] = _flag((), Text("drop a default rule"), f"{_MIXING} referee", "RULE", name="without")
    preset: str | None = _flag(None, Text("take the game and rules from a preset"), _MIXING, "FILE-or-NAME")
    players: int | None = _flag(None, Text("the number of seats"), _MIXING, "N", Bounds(1, 99))
    deals: int | None = _flag(None, Text("end the match after N deals"), "play host arena", "N", Bounds(1, 100_000))

    bots: int = _flag(0, Text("fill N seats with bots"), "host", "N", Bounds(0, 99))
    table: str | None = _flag(None, Text("the name of the table"), "host", "NAME")
    approve: bool = _flag(False, Text("admit each player yourself"), "host")
    door: Door = _flag("ask", Text("who may come in during a match"), "host", takes=get_args(Door))
    clock: int | None = _flag(None, Text("the time for a turn"), "host", "SECONDS", Bounds(1, MAX_CLOCK))
    hints: str = _flag("on", Text("whether a player may ask the bot"), "host", takes=("on", "off"))
    rotate: Rotation = _flag("winners", Text("who keeps a seat when others wait"), "host", takes=get_args(Rotation))
    people: int = _flag(
        0, Text("with --json: wait until N people are in the lobby"), "host", "N", Bounds(1, MAX_PEOPLE)
    )

    name: str | None = _flag(None, Text("your name at the table"), f"{_SEATED} watch learn puzzle web", "NAME")
    seat: int | None = _flag(None, Text("the seat to judge or to play"), "analyse hint practice", "N", Bounds(1, 99))
    level: str | None = _flag(None, Text("the level of the bots"), f"{_SEATED} web", takes=LEVELS)
    auto: str | None = _flag(None, Text("a bot of this level plays your seat"), _SEATED, takes=LEVELS)
    think: int | None = _flag(
        None, Text("a bot's time for a move"), f"{_SEATED} web hint analyse arena", "MS", Bounds(1, 60_000)
    )
    phones: bool = _flag(False, Text("invite phones through this laptop"), _NETWORKED)
    port: int = _flag(0, Text("the TCP and UDP port to listen on"), _NETWORKED, "N", Bounds(0, 65535))
    wait: float | None = _flag(
        None, Text("how long to listen"), "join watch tables doctor", "SECONDS", Bounds(0, 3600, float)
    )

    levels: str = _flag("strong,easy", Text("the two levels that meet"), "arena", "A,B")
    matches: int | None = _flag(
        None, Text("how many matches; at a table, with --json"), f"{_NETWORKED} arena", "N", Bounds(1, 1_000_000)
    )
    seed: int | None = _flag(None, Text("repeat the same random choices"), "hint puzzle arena", "N", Bounds(0, 2**63))
    jobs: int | None = _flag(
        None, Text("how many processes; by default one for each core"), "arena", "N", Bounds(1, 999)
    )

    listed: int = _flag(0, Text("print N puzzles with their answers"), "puzzle", "N", Bounds(1, 10_000), name="list")
    all: bool = _flag(False, Text("judge all your deals, however long it takes"), "stats")

    json: bool = _flag(False, Text("print JSON"))
    plain: bool = _flag(False, Text("print lines, with no full screen"))
    lang: str | None = _flag(None, Text("the language; by default the locale's"), takes=LANGUAGES)
    plugins_dir: Sequence[Path] = _flag((), Text("also load the drop-ins here"), blank="DIR", takes=Path)
    interface: str | None = _flag(None, Text("use only this network interface"), blank="NAME")

    def __post_init__(self) -> None:
        if self.interface is None:
            self.interface = os.environ.get("KOZEL_INTERFACE") or None

    @cached_property
    def catalog(self) -> Catalog:
        """Every plugin that loads. Those that do not are named on standard error."""
        catalog = self.home.catalog(self.plugins_dir)
        for problem in catalog.problems:
            warn(Text("a plugin is skipped: {problem}", problem=problem))
        return catalog

    @property
    def mix(self) -> Mix:
        """The preset, overruled by the game and the flags."""
        mix = load_preset(self.home, self.preset) if self.preset else Mix(DEFAULT_GAME)
        mix = replace(mix, game=self.operand or mix.game, players=self.players or mix.players)
        return mix.changed(self.catalog, self.added, self.dropped)


def show(text: str = "") -> None:
    print(say(text))


def show_json(value: object) -> None:
    print(json.dumps(value), flush=True)


def discard_output() -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def warn(text: str) -> None:
    print(f"kozel: {say(text)}", file=sys.stderr)
