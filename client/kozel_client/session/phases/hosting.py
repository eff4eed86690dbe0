"""The host's lobby, and the commands that change the table."""

import re
from collections.abc import Sequence
from typing import TypeVar, get_args

from kozel_plugins.engine import BadInput
from kozel_plugins.text import Text

from ...evening.host import Host
from ...evening.room import Rotation
from ...language.words import english, meant, named
from ...table.events import Problem
from ...table.roster import MAX_CLOCK, Door, Level
from ..captions import Caption
from ..commands.declaring import command
from ..commands.door import DoorCommands
from ..commands.rules import RuleCommands
from ..session import Session
from .in_lobby import LobbyPhase

Word = TypeVar("Word", bound=str)


def _has_visitors(phase: LobbyPhase) -> bool:
    """Nobody comes to a table with no network."""
    return phase.role.address is not None


class Hosting(LobbyPhase):
    role: Host
    hosting = True

    def __init__(self, session: Session, host: Host) -> None:
        self._rule_commands, self.lobby = RuleCommands(session, lambda: host.rules, host.set_rules), host.lobby
        super().__init__(session, host, self._rule_commands, DoorCommands(session, host), use=host.set_rules)

    @property
    def needs_input(self) -> bool:
        """A table on the LAN stays open for those who may yet come."""
        return self.role.membership.node is None

    def completions(self) -> list[str]:
        knocking = [f"admit {name}" for name in self.lobby.room.at_the_door]
        return [*super().completions(), *self._rule_commands.meanings(), *knocking]

    def meanings(self) -> dict[str, str]:
        return super().meanings() | self._rule_commands.meanings()

    def captions(self) -> list[Caption]:
        games = [Caption(named(game.name), f"game {game.name}") for game in self.session.catalog.games]
        return [*super().captions(), *(() if self.picker.tab else games)]

    @command(
        "bot add|remove",
        Text("seat a bot, or send one away"),
        "bot add",
        *(f"bot add {level}" for level in get_args(Level)),
        "bot remove",
    )
    def bot(self, rest: str) -> None:
        action, _, name = rest.partition(" ")
        if english(action) == "add":
            self.lobby.add_bot(_choice(name, get_args(Level), "bot add") if name else None)
        elif english(action) == "remove":
            self.lobby.remove_bot(name)
        else:
            raise BadInput(Text("write it so: {usage}", usage="bot add, bot remove"))

    @command(
        "door ask|open|closed",
        Text("who may come in during a match"),
        "door ask",
        "door open",
        "door closed",
        when=_has_visitors,
    )
    def door(self, rest: str) -> None:
        self.role.amend_terms(door=_choice(rest, get_args(Door), "door"))

    @command("clock SECONDS", Text("the time for a turn; clock off stops it"), "clock 30", "clock off")
    def clock(self, rest: str) -> None:
        typed = re.fullmatch(r"([0-9]{1,8}) ?(s|sec\w*|с|сек\w*)?\.?", rest.lower())
        seconds = int(typed[1]) if typed else None
        if english(rest) != "off" and not (seconds and seconds <= MAX_CLOCK):
            raise BadInput(Text("give the seconds, from 1 to {most}, or off", most=MAX_CLOCK))
        self.role.amend_terms(clock=seconds)

    @command("hints on|off", Text("whether a player may ask the bot"), "hints on", "hints off")
    def hints(self, rest: str) -> None:
        self.role.amend_terms(hints=_choice(rest, ("on", "off"), "hints") == "on")

    @command(
        "rotate winners|all",
        Text("who keeps a seat when others wait"),
        "rotate winners",
        "rotate all",
        when=_has_visitors,
    )
    def rotate(self, rest: str) -> None:
        self.lobby.set_rotation(_choice(rest, get_args(Rotation), "rotate"))

    @command("draw-partners", Text("let the first shuffle decide the seats, or stop that"))
    def draw_partners(self, rest: str) -> None:
        self.lobby.toggle_lot()

    @command("reload", Text("read the drop-ins again"))
    def reload(self, rest: str) -> None:
        catalog = self.session.catalog = self.session.options.reload_catalog()
        for problem in catalog.problems:
            self.emit(Problem(problem))
        self._rule_commands.change(self.role.rules.mix)
        self.answer(Text("The drop-ins have been read again."))


def _choice(typed: str, words: Sequence[Word], command: str) -> Word:
    for word in words:
        if word == meant(typed, words):
            return word
    raise BadInput(Text("write it so: {usage}", usage=", ".join(f"{command} {word}" for word in words)))
