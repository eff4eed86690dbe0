"""Choosing house rules from the first screen, before any table is opened."""

import math
from functools import partial

from kozel_plugins.engine import Rules
from kozel_plugins.text import Text

from ...home.presets import is_a_preset
from ...language.mixes import rule_with_value
from ..captions import Caption
from ..commands.declaring import command
from ..commands.picker import Picker
from ..commands.rules import RuleCommands
from ..destinations import FirstScreen, NewTable
from ..phase import Phase
from ..scene import PickerScene, WaitingScene
from ..session import Session


class ChoosingRules(Phase):
    def __init__(self, session: Session, rules: Rules) -> None:
        self._rules = rules
        self._mixing = RuleCommands(session, lambda: self._rules, self._use)
        self._picker = Picker(session, lambda: self._rules, self._use, self._leave)
        super().__init__(session, self._mixing, self._picker)
        self._picker.pick("")

    @property
    def rules(self) -> Rules:
        return self._rules

    def tick(self, now: float) -> float:
        self._picker.follow()
        return math.inf

    def scene(self) -> PickerScene | WaitingScene:
        return self._picker.scene() or WaitingScene("")

    def completions(self) -> list[str]:
        return [*super().completions(), *self._mixing.meanings()]

    def meanings(self) -> dict[str, str]:
        return super().meanings() | self._mixing.meanings()

    def captions(self) -> list[Caption]:
        return [*self._picker.captions(), *super().captions()]

    def obey(self, line: str) -> None:
        self._picker.guard_the_draft(self.in_commands(line))
        super().obey(line)

    def unknown(self, line: str) -> None:
        self._picker.hear(line)

    def _leave(self) -> None:
        session = self.session
        if (
            session.options.live
            and self._picker.differences
            and not is_a_preset(session.home, session.catalog, self._rules)
        ):
            session.confirm(Text("These rules are not saved. Leave anyway?"), partial(session.go, FirstScreen()))
        else:
            session.go(FirstScreen())

    def _use(self, rules: Rules) -> None:
        self._rules = rules

    def _chosen(self, rest: str) -> Rules:
        """«играть до 6» names no game, and so is about this one."""
        if rule := rule_with_value(self.session.catalog, rest):
            self._mixing.add_rule(rule)
        return self._rules if rule or not rest else self.session.rules_from(rest)

    @command("play", Text("play against bots under these rules"))
    def play(self, rest: str) -> None:
        self.session.go(NewTable(self._chosen(rest), networked=False))

    @command("host", Text("open a table on the LAN with these rules"))
    def host(self, rest: str) -> None:
        self.session.go(NewTable(self._chosen(rest)))
