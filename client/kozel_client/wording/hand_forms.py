"""A yard's special hands: the list of them, and the form in which one is built by choosing."""

from typing import NamedTuple, Self

from kozel_plugins.engine import (
    RANK_NAMES,
    RANKS,
    SUIT_LETTERS,
    BadInput,
    Catalog,
    Chosen,
    Count,
    Pattern,
    Rules,
    build_rules,
    choose,
    not_offered,
)
from kozel_plugins.text import Text

from ..language.faces import SUIT_SIGNS, rank_faces
from ..language.translation import joined
from .forms import Form, FormRow
from .house_rules import Option, chosen_in


class Effect(NamedTuple):
    """What a special hand does, and the house `rule` that holds such hands."""

    rule: str
    label: str
    title: str


EFFECTS = {
    "win": Effect("win-with", Text("Wins the deal"), Text("A new hand that wins the deal")),
    "lead": Effect("lead-with", Text("Takes the lead"), Text("A new hand that takes the lead")),
    "redeal": Effect("redeal-with", Text("Gets a redeal"), Text("A new hand that gets a redeal")),
}
"""By the word that follows `hands`."""


class OwnHand(NamedTuple):
    effect: Effect
    counts: tuple[Count, ...]


class Draft(NamedTuple):
    """A hand that is being built. The buttons change the `last` condition, which may have no cards yet."""

    effect: Effect
    earlier: tuple[Count, ...] = ()
    last: Count = Count(1, ())

    @property
    def counts(self) -> tuple[Count, ...]:
        return tuple(dict.fromkeys((*self.earlier, self.last) if self.last.among else self.earlier))

    def with_last(self, number: int, among: tuple[str, ...]) -> Self:
        return self._replace(last=Count(number, among))


def effects_on_offer(catalog: Catalog, rules: Rules) -> dict[str, Effect]:
    game = rules.game.as_game
    return {word: each for word, each in EFFECTS.items() if not not_offered(catalog.rule(each.rule).as_rule, game)}


def own_hands(rules: Rules) -> list[OwnHand]:
    """In the order in which they are numbered."""
    patterns = ((effect, getattr(chosen_in(rules, effect.rule), "value", None)) for effect in EFFECTS.values())
    return [
        OwnHand(effect, counts)
        for effect, pattern in patterns
        if isinstance(pattern, Pattern)
        for counts in pattern.alternatives
    ]


def line_without(rules: Rules, hand: OwnHand) -> str:
    """It means the same if it is sent twice."""
    rest = _rule_for(hand.effect, [other for other in own_hands(rules) if other != hand])
    return f"with {rest}" if rest else f"without {hand.effect.rule}"


def _rule_for(effect: Effect, hands: list[OwnHand]) -> str | None:
    """The house rule that holds those of these hands that have this effect, if there are any."""
    alternatives = tuple(dict.fromkeys(hand.counts for hand in hands if hand.effect == effect))
    return f"{effect.rule}={Pattern(alternatives)}" if alternatives else None


def with_draft(catalog: Catalog, rules: Rules, draft: Draft) -> Rules:
    """Raises BadInput with a cause that needs no notation."""
    if not draft.counts:
        raise BadInput(Text("choose the cards first"))
    new = OwnHand(draft.effect, draft.counts)
    alone, together = (_rule_for(draft.effect, hands) or "" for hands in ([new], [*own_hands(rules), new]))
    try:
        choose(catalog, together)
    except BadInput:
        raise BadInput(Text("that is too much for one rule; tick whole ranks, or remove another hand")) from None
    try:
        build_rules(catalog, rules.mix.changed(catalog, [alone]))  # beside a possible hand an impossible one passes
        return build_rules(catalog, rules.mix.changed(catalog, [together]))
    except BadInput as error:
        reason = Text(error.text).values.get("reason")
        raise BadInput(reason if isinstance(reason, str) else error.text) from None


def hand_list(catalog: Catalog, rules: Rules) -> Form:
    hands, rows = list(enumerate(own_hands(rules), 1)), list[FormRow]()
    for word, effect in effects_on_offer(catalog, rules).items():
        rows.append(FormRow(effect.label, (Option(Text("new hand"), f"hands {word}", ""),)))
    for number, hand in hands:
        remove = Option(Text("remove"), line_without(rules, hand), "")
        label = Text("{number}. {label}", number=number, label=hand.effect.label)
        rows.append(FormRow(label, (remove,), Pattern((hand.counts,)).words))
    sentences = [_sentence(catalog, hand) for _, hand in hands]
    ways = [*(f"hands {word}" for word in effects_on_offer(catalog, rules)), *(["hands remove N"] if hands else [])]
    return Form(
        "hands",
        Text("Your yard's special hands"),
        tuple(rows),
        joined(sentences or [Text("This table has no special hands of its own yet.")], " "),
        Text("Choose what the new hand does, and then tick its cards."),
        Text("Type one of these: {usage}.", usage=", ".join(ways)),
    )


def hand_editor(catalog: Catalog, rules: Rules, draft: Draft) -> Form:
    def number(value: int, label: str) -> Option:
        return Option(label, f"hands count {value}", "", on=value == draft.last.number)

    def tick(name: str, label: str) -> Option:
        return Option(label, f"hands tick {name}", "", on=name in draft.last.among)

    ranks = [name for name, cards in zip(RANK_NAMES, RANKS, strict=True) if cards & rules.pack]
    numbers = (*(number(value, str(value)) for value in range(1, rules.hand + 1)), number(0, Text("not one")))
    rows = [
        FormRow(Text("It holds at least"), numbers),
        FormRow(Text("of these ranks"), tuple(tick(rank, rank_faces(rank)) for rank in ranks), in_grid=True),
        FormRow(Text("or of the trumps"), (tick("trump", Text("any trump")),)),
    ]
    for letter, sign in zip(SUIT_LETTERS, SUIT_SIGNS, strict=True):
        cards = tuple(tick(rank + letter, rank_faces(rank) + sign) for rank in ranks)
        rows.append(FormRow(Text("or of these cards") if letter == "C" else "", cards, in_grid=True))
    actions = (
        Option(Text("add this hand"), "hands add", ""),
        Option(Text("one more condition"), "hands and", ""),
        *([Option(Text("drop a condition"), "hands undo", "")] if draft.earlier else []),
        Option(Text("cancel"), "done", ""),
    )
    return Form(
        "draft",
        draft.effect.title,
        tuple(rows),
        _sentence(catalog, OwnHand(draft.effect, draft.counts)) if draft.counts else "",
        _advice(draft),
        _how_to_type(draft),
        _objection(catalog, rules, draft) if draft.counts else "",
        actions,
    )


def _advice(draft: Draft) -> str:
    if draft.last.among:
        return Text("Ticked cards count together. For three aces AND a trump, add one more condition.")
    if draft.earlier:
        return Text("Now the next condition: choose how many, and tick the cards.")
    return Text("Choose how many, and tick the cards that count.")


def _how_to_type(draft: Draft) -> str:
    if draft.counts:
        return Text("Type one more condition, or one of these: {usage}.", usage="hands add, hands undo")
    return Text("Type what it holds, such as 3 aces and a trump, or no jacks. Then type {usage}.", usage="hands add")


def _sentence(catalog: Catalog, hand: OwnHand) -> str:
    return Chosen(catalog.rule(hand.effect.rule), Pattern((hand.counts,))).text


def _objection(catalog: Catalog, rules: Rules, draft: Draft) -> str:
    try:
        with_draft(catalog, rules, draft)
    except BadInput as error:
        return Text("It cannot be added as it is: {why}.", why=error.text)
    return ""
