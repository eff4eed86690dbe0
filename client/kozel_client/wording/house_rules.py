"""A table's house rules as a player sees them: what differs from the usual game, and what each change would do."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from kozel_plugins.engine import (
    MOST_LISTED,
    TOPICS,
    Catalog,
    Chosen,
    KozelError,
    Mix,
    Notation,
    Number,
    Plugin,
    Rules,
    build_rules,
    choose,
    defaults,
    make_room,
    name_in,
    not_offered,
    spellings,
    usual,
)
from kozel_plugins.text import Text

from ..language.translation import at_the_prompt, joined, tr
from ..language.words import named, named_value
from .labels import Difference, nothing_found

BUILT_BY_CHOOSING = {"win-with": "win", "lead-with": "lead", "redeal-with": "redeal"}
"""The rules that hold special hands, each with the word that begins a new one after `hands`."""


class Option(NamedTuple):
    """A rule's tick, or one of its values. Typing the `line` chooses it, and `caution` says what else that does."""

    value: str
    line: str
    text: str
    caution: str = ""
    on: bool = False
    possible: bool = True


class RuleLine(NamedTuple):
    name: str
    topic: str
    tick: Option
    values: tuple[Option, ...]


def differences(catalog: Catalog, rules: Rules) -> tuple[Difference, ...]:
    """The rules that this table adds to the usual game or changes, and then those that it drops."""
    catalog = catalog.plus(*rules.plugins)
    customary = [choose(catalog, rule) for rule in defaults(catalog, rules.mix).values()]
    added = [chosen for chosen in rules.house if str(chosen) not in map(str, customary)]
    dropped = [chosen for chosen in customary if not rules.has(chosen.plugin.name)]
    return (
        *(Difference(str(chosen), True, chosen.text) for chosen in added),
        *(Difference(str(chosen), False, Text("Not played here: {text}", text=chosen.text)) for chosen in dropped),
    )


def rule_lines(catalog: Catalog, rules: Rules) -> tuple[RuleLine, ...]:
    """All that the game can take, by topic and then by name, so that ticking a rule does not move it."""
    catalog = catalog.plus(*rules.plugins)
    offered = [plugin for plugin in catalog.rules if not not_offered(plugin.as_rule, rules.game.as_game)]
    offered.sort(key=lambda plugin: (list(TOPICS).index(plugin.as_rule.topic), plugin.name))
    return tuple(_line(catalog, rules, plugin) for plugin in offered)


def chosen_in(rules: Rules, name: str) -> Chosen | None:
    return next((chosen for chosen in rules.house if chosen.plugin.name == name), None)


def with_value(catalog: Catalog, rules: Rules, line: RuleLine, rule: str) -> RuleLine:
    """The line of a rule, whose tick gives it this value."""
    if rule in map(str, rules.house):
        return line
    try:
        return line._replace(tick=adding(catalog, rules, choose(catalog.plus(*rules.plugins), rule)))
    except KozelError as error:
        return line._replace(tick=_refused(line.tick, error))


def _line(catalog: Catalog, rules: Rules, plugin: Plugin) -> RuleLine:
    name, values = plugin.name, plugin.as_rule.values
    on = chosen_in(rules, name)
    customary = defaults(catalog, rules.mix).get(name)
    chosen = on or (choose(catalog, customary) if customary else usual(plugin))
    if plugin.source is None and name in BUILT_BY_CHOOSING:
        build = Option(Text("new hand"), f"hands {BUILT_BY_CHOOSING[name]}", chosen.text)
        return RuleLine(name, plugin.as_rule.topic, dropping(catalog, rules, on) if on else build, (build,))
    typed_in = typing_in(chosen)._replace(on=bool(on))
    if isinstance(values, Number | Notation) or len(values) > MOST_LISTED:
        options = [typed_in]
    else:
        options = [adding(catalog, rules, choose(catalog, rule)) for rule in spellings(plugin) if values]
    if on:
        tick = dropping(catalog, rules, on)
    elif isinstance(values, Number | Notation) and chosen.value is None:
        tick = typed_in
    else:
        tick = adding(catalog, rules, chosen)
    return RuleLine(name, plugin.as_rule.topic, tick, tuple(options))


def typing_in(chosen: Chosen) -> Option:
    blank = "..." if isinstance(chosen.about.values, Notation) else "N"
    value = blank if chosen.value is None else str(chosen.value)
    return Option(value, f"with {chosen.plugin.name}=", chosen.text, _range_of(chosen.plugin))


def _range_of(plugin: Plugin) -> str:
    values = plugin.as_rule.values
    if isinstance(values, Number):
        return Text("Type a number from {least} to {most}.", least=values.least, most=values.most)
    if isinstance(values, Notation):
        return Text("Type a pattern, such as {pattern}.", pattern=values.example)
    return Text("Type a value; Tab lists them.")


def adding(catalog: Catalog, rules: Rules, chosen: Chosen) -> Option:
    option = Option(str(chosen.value or ""), f"with {chosen}", chosen.text)
    if str(chosen) in map(str, rules.house):
        return option._replace(on=True)
    try:
        after = make_room(catalog, rules.mix, str(chosen))
    except KozelError as error:
        return _refused(option, error)
    return option._replace(line=_line_between(rules.mix, after.mix), caution=_effects(rules, after, chosen))


def dropping(catalog: Catalog, rules: Rules, chosen: Chosen) -> Option:
    option = Option(str(chosen.value or ""), f"without {chosen.plugin.name}", chosen.text, on=True)
    try:
        after = build_rules(catalog, rules.mix.changed(catalog, drop=[chosen.plugin.name]))
    except KozelError as error:
        return _refused(option, error)
    return option._replace(caution=_effects(rules, after, chosen))


def _refused(option: Option, error: KozelError) -> Option:
    return option._replace(caution=Text("Not now: {why}.", why=at_the_prompt(error.text)), possible=False)


def _line_between(before: Mix, after: Mix) -> str:
    added = [rule for rule in after.added if rule not in before.added]
    dropped = [rule for rule in after.dropped if rule not in before.dropped]
    dropped += [name for name in map(name_in, before.added) if name not in map(name_in, (*after.added, *dropped))]
    return " ".join(["with", *added, *(["without", *dropped] if dropped else [])])


def _effects(before: Rules, after: Rules, changed: Chosen) -> str:
    """What else a change does."""
    effects: list[str] = []
    if gone := _only_in(before, after, changed):
        effects.append(Text("This turns off {rules}.", rules=", ".join(gone)))
    if brought := _only_in(after, before, changed):
        effects.append(Text("This also turns on {rules}.", rules=", ".join(brought)))
    return joined(effects, " ") if effects else ""


def _only_in(rules: Rules, other: Rules, besides: Chosen) -> Sequence[str]:
    names = (chosen.plugin.name for chosen in rules.house)
    return [name for name in names if not other.has(name) and name != besides.plugin.name]


def matching(lines: Sequence[RuleLine], search: str) -> tuple[RuleLine, ...]:
    """The rules of a topic, or those that mention some words. A match in the name comes first."""
    if search in TOPICS:
        return tuple(line for line in lines if line.topic == search)
    phrase = _folded(search)
    found = [line for line in lines if all(word in _searched(line) for word in phrase.split())]
    return tuple(sorted(found, key=lambda line: (phrase not in _names(line), phrase not in _searched(line))))


def listing(found: Sequence[RuleLine], search: str) -> Iterator[str]:
    """What a search has found, for a player who has no screen."""
    for topic, lines in groupby(found, key=lambda line: line.topic):
        yield joined([TOPICS[topic], ""], ":")
        yield from map(_describe, lines)
    yield Text("Type with RULE or without RULE, or find WORDS.") if found else nothing_found(search)


def _describe(line: RuleLine) -> str:
    tick, values = line.tick, "|".join(named_value(line.name, option.value) for option in line.values if option.value)
    if line.name in BUILT_BY_CHOOSING:
        values, tick = "", tick._replace(caution=Text("To build one, type {usage}.", usage=line.values[0].line))
    name = named(line.name) + (f"={values}" if values else "")
    return joined([f"[{'√' if tick.on else ' '}] {name}", joined([tick.text, tick.caution], " ")], " - ")


def _searched(line: RuleLine) -> str:
    """A rule is found by its name, its topic, its values and its texts, in English and in the player's language."""
    texts = [TOPICS[line.topic], *(option.text for option in (line.tick, *line.values))]
    return _folded(" ".join([_names(line), *texts, *map(tr, texts)]))


def _names(line: RuleLine) -> str:
    names = [line.name, *(f"{line.name}={option.value}" for option in line.values)]
    return _folded(" ".join([*names, *map(named, names)]))


def _folded(text: str) -> str:
    return text.casefold().replace("ё", "е").replace("-", " ")
