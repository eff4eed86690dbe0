"""A game and the house rules asked for."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Protocol, Self

from ...spelling import words_of_rules
from ...text import Text
from .plugin import About, Notation, Plugin, Worded, plain_name


class Games(Protocol):
    """What a mix needs of a catalog."""

    def game(self, name: str) -> Plugin: ...

    def game_in(self, typed: str) -> str: ...

    def rules_in(self, texts: Iterable[str]) -> tuple[str, ...]: ...


def _tidy(rules: Iterable[str]) -> tuple[str, ...]:
    parts = (word.partition("=") for rule in rules for word in words_of_rules(rule))
    return tuple(sorted({plain_name(name) + equals + value for name, equals, value in parts}))


def name_in(rule: str) -> str:
    return rule.partition("=")[0]


@dataclass(frozen=True)
class Mix:
    """What a player types. The order of the rules means nothing."""

    game: str
    players: int | None = None
    added: tuple[str, ...] = ()
    dropped: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "game", plain_name(self.game.strip()))
        object.__setattr__(self, "added", _tidy(self.added))
        object.__setattr__(self, "dropped", _tidy(self.dropped))

    def in_english(self, catalog: Games) -> Self:
        added, dropped = catalog.rules_in(self.added), catalog.rules_in(self.dropped)
        return replace(self, game=catalog.game_in(self.game), added=added, dropped=dropped)

    def changed(self, catalog: Games, add: Iterable[str] = (), drop: Iterable[str] = ()) -> Self:
        """This mix overruled by later changes, as when flags follow a preset. All may be typed in either language."""
        mix, add, drop = self.in_english(catalog), _tidy(catalog.rules_in(add)), _tidy(catalog.rules_in(drop))
        named = {name_in(rule) for rule in add + drop}
        only_added = {name_in(rule) for rule in mix.added} - set(defaults(catalog, mix))
        return replace(
            mix,
            added=(*(rule for rule in mix.added if name_in(rule) not in named), *add),
            dropped=(
                *(rule for rule in mix.dropped if name_in(rule) not in named),
                *(rule for rule in drop if name_in(rule) not in only_added),
            ),
        )


@dataclass(frozen=True)
class Chosen:
    """A house rule with its value, and its text at a table where a rule has `reworded` it."""

    plugin: Plugin
    value: str | int | Worded | None
    reworded: str | None = None

    @property
    def about(self) -> About:
        return self.plugin.as_rule

    def __str__(self) -> str:
        return self.plugin.name if self.value in (None, "") else f"{self.plugin.name}={self.value}"

    @property
    def text(self) -> Text:
        if self.reworded is not None:
            return Text(self.reworded)
        values = self.about.values
        template = values[str(self.value)] if isinstance(values, Mapping) else self.about.text
        if "{value}" not in template:
            return Text(template)
        template = re.sub(r"\{value\}|([{}])", lambda found: found[0] * (2 if found[1] else 1), template)
        if self.value is None:
            return Text(template, value=Text("the cards that you name") if isinstance(values, Notation) else "N")
        return Text(template, value=self.value if isinstance(self.value, str | int) else self.value.words)


def defaults(catalog: Games, mix: Mix) -> dict[str, str]:
    """The rules that a game has unless told otherwise, by name."""
    game = catalog.game(mix.game).as_game
    rules = game.fixed + game.rules + game.rules_for.get(mix.players or game.players[0], ())
    return {name_in(rule): rule.lower() for rule in rules}
