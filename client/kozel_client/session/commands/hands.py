"""Building a yard's special hand, a condition at a time."""

from collections.abc import Callable

from kozel_plugins.engine import BadInput, Count, Rules, build_rules
from kozel_plugins.text import Text

from ...language.hands import counts_in, kinds_in
from ...language.mixes import amended
from ...language.words import meant, number_in
from ...wording.hand_forms import EFFECTS, Draft, effects_on_offer, line_without, own_hands, with_draft
from ..session import Session

_STEPS = ("count", "tick", "and", "undo", "add")


class HandBuilder:
    """There is a `draft` while a hand is being built. The table's rules change only when it is added."""

    def __init__(self, session: Session, use: Callable[[Rules], object]) -> None:
        self._session, self._use = session, use
        self.draft: Draft | None = None

    def obey(self, rules: Rules, line: str) -> None:
        """The `line` is what follows `hands`."""
        first, _, rest = line.partition(" ")
        word, effects = meant(first, (*EFFECTS, *_STEPS, "remove")), effects_on_offer(self._session.catalog, rules)
        if word in effects:
            draft = Draft(effects[word])
            self.draft = _described(draft, rest) if rest else draft
        elif word == "remove":
            self._remove(rules, rest)
        elif self.draft is None:
            raise BadInput(Text("write it so: {usage}", usage=", ".join(f"hands {word}" for word in effects)))
        elif word == "add":
            self._use(with_draft(self._session.catalog, rules, self.draft))
            self.draft = None
        elif word in _STEPS:
            self.draft = _after(self.draft, word, rest, rules.hand)
        else:
            self.draft = _described(self.draft, line)

    def _remove(self, rules: Rules, typed: str) -> None:
        catalog, hands = self._session.catalog, own_hands(rules)
        number = number_in(typed) if typed else int(len(hands) == 1)
        if not number or number > len(hands):
            raise BadInput(Text("this table has no such hand; {usage} lists them by number", usage="hands"))
        self._use(build_rules(catalog, amended(catalog, rules.mix, line_without(rules, hands[number - 1]))))


def _after(draft: Draft, step: str, rest: str, most: int) -> Draft:
    number, among = draft.last
    if step == "count":
        if (wanted := number_in(rest)) is None or wanted > most:
            raise BadInput(Text("a hand here has {most} cards; give a number from 0 to {most}", most=most))
        return draft.with_last(wanted, among)
    if step == "tick":
        kinds = kinds_in(rest)
        return draft.with_last(number, tuple(kind for kind in (*among, *kinds) if (kind in among) != (kind in kinds)))
    if step == "undo":
        return Draft(draft.effect, draft.earlier[:-1], draft.earlier[-1]) if draft.earlier else Draft(draft.effect)
    if not among:
        raise BadInput(Text("choose the cards first"))
    following = Draft(draft.effect, draft.counts)
    return _described(following, rest) if rest else following


def _described(draft: Draft, text: str) -> Draft:
    """With the conditions that are typed in words."""
    counts: tuple[Count, ...] = (*draft.counts, *counts_in(text))
    return Draft(draft.effect, counts[:-1], counts[-1])
