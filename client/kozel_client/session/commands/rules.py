"""The commands that change the game and its house rules, for a host and before a table is opened."""

from collections.abc import Callable
from dataclasses import replace

from kozel_plugins.engine import BadInput, Mix, Rules, build_rules, not_offered, spellings, usual
from kozel_plugins.text import Text

from ...language.mixes import amended
from ...wording.explaining import game_lines
from ..session import Session
from .declaring import command


class RuleCommands:
    def __init__(self, session: Session, rules: Callable[[], Rules], use: Callable[[Rules], object]) -> None:
        self._session, self._rules, self._use = session, rules, use

    def meanings(self) -> dict[str, str]:
        """Every line that names a game or a rule, with what that is."""
        catalog, rules = self._session.catalog, self._rules()
        lines = {f"game {game.name}": game.text for game in game_lines(catalog)}
        for plugin in catalog.rules:
            if not not_offered(plugin.as_rule, rules.game.as_game):
                lines |= {f"with {rule}": usual(plugin).text for rule in (plugin.name, *spellings(plugin))}
        return lines | {f"without {chosen.plugin.name}": chosen.text for chosen in rules.house}

    def change(self, mix: Mix) -> None:
        self._use(build_rules(self._session.catalog, mix))

    @command("game NAME", Text("choose another game or a preset"))
    def game(self, rest: str) -> None:
        if not rest:
            games = ", ".join(game.name for game in self._session.catalog.games)
            raise BadInput(Text("name a game: {games}", games=games))
        self._use(self._session.rules_from(rest))

    @command("players N", Text("change the number of seats"))
    def players(self, rest: str) -> None:
        if not (rest.isascii() and rest.isdigit()):
            raise BadInput(Text("write it so: {usage}", usage="players 4"))
        self.change(replace(self._rules().mix, players=int(rest[:3])))

    @command("with RULE", Text("add a house rule"))
    def add_rule(self, rest: str) -> None:
        self._amend("with", rest)

    @command("without RULE", Text("drop a house rule"))
    def drop_rule(self, rest: str) -> None:
        self._amend("without", rest)

    def _amend(self, word: str, rest: str) -> None:
        if not rest:
            raise BadInput(Text("name a house rule; pick lists them"))
        self.change(amended(self._session.catalog, self._rules().mix, f"{word} {rest}"))
