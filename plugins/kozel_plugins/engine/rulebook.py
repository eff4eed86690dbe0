"""A table's rules in plain words, from its plugins' own texts."""

from .about import About, Game, Number
from .build import build_rules
from .cards import PACKS, RANK_NAMES, card_name, card_names
from .catalog import Catalog, Plugin
from .errors import KozelError, Text
from .mix import Chosen, not_offered, usual
from .rules import Rules
from .settings import PACK, RANK_ORDER, SCOREBOOK, TARGET


def basics(rules: Rules) -> list[str]:
    """The paragraphs that come before the house rules."""
    game = rules.game.about
    assert isinstance(game, Game)
    facts = [
        Text(
            "{players} players, {cards} cards, {hand} to a hand.",
            players=rules.players,
            cards=rules.pack.bit_count(),
            hand=rules.hand,
        ),
        Text(
            "Ranks, from low to high: {ranks}.",
            ranks=" ".join(RANK_NAMES[rank] for rank in rules[RANK_ORDER]),
        ),
        Text("Card points: A 11, 10 10, K 4, Q 3, J 2."),
    ]
    if left_out := PACKS[rules[PACK]] & ~rules.pack:
        facts.append(Text("Left out of the pack†: {cards}.", cards=card_names(left_out)))
    if rules.top_cards:
        facts.append(
            Text("The highest trumps, from the top: {cards}.", cards=" ".join(map(card_name, rules.top_cards)))
        )
    if not rules[SCOREBOOK].high_wins:
        facts.append(
            Text(
                "The score is penalty points: the match ends at {target}, and the lowest score wins.",
                target=rules[TARGET],
            )
        )
    return [Text(game.text), game.family.text, *facts]


def spelling(plugin: Plugin) -> str:
    """A rule's name with its values, as the rule book lists it."""
    assert isinstance(plugin.about, About)
    values = plugin.about.values
    if isinstance(values, Number):
        return f"{plugin.name}={values.usual or 'N'}"
    return plugin.name + ("=" + "|".join(list(values)[: 1 if len(values) > 6 else None]) if values else "")


def on_offer(catalog: Catalog, rules: Rules) -> list[Chosen]:
    """The house rules that this table could add, if need be in place of one that it has."""
    game = rules.game.about
    assert isinstance(game, Game)
    found = []
    for chosen in map(usual, catalog.rules):
        if rules.has(chosen.plugin.name) or not_offered(chosen.about, game):
            continue
        rule = f"{chosen}=1" if isinstance(chosen.about.values, Number) and chosen.value is None else str(chosen)
        added = [rule, *(name for name in chosen.about.needs if not rules.has(name))]
        for dropped in [[], *([name.plugin.name] for name in rules.house)]:
            try:
                build_rules(catalog, rules.mix.changed(catalog, added, dropped))
            except KozelError:
                continue
            found.append(chosen)
            break
    return found
