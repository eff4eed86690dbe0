"""The lone trump: partners exchange cards before play."""

from collections.abc import Callable

from kozel_plugins import (
    NO_CARDS,
    About,
    Ask,
    Condition,
    Deal,
    Declarations,
    Holds,
    Memo,
    Move,
    MustPlay,
    Only,
    Text,
    Verb,
    ask_round,
    hookimpl,
    never,
    passing,
    unseen,
)
from kozel_plugins.families.kozel import EXCHANGES

from .kozel import FAMILY

_OFFER, _ANSWER_ONE, _ANSWER_TWO = "lone-trump", "lone-trump-return", "two-trumps-return"
_OFFERED = Memo[tuple[int, ...]]("lone-trump", ())


def _plain(deal: Deal) -> int:
    return deal.rules.pack & ~deal.trumps


def _giving(count: int, effect: Callable[[Deal, Ask, Move], None], reason: str) -> Verb:
    def holds(deal: Deal, ask: Ask) -> Condition:
        if deal.side(ask.seat) in deal[_OFFERED]:
            return never(Text("a side has one offer a deal"))
        return Holds(deal.trumps, (count,), reason)

    def offer(deal: Deal, ask: Ask, move: Move) -> None:
        deal[_OFFERED] += (deal.side(ask.seat),)
        effect(deal, ask, move)

    return Verb(_OFFER, "give", unseen(count), offer, (holds, lambda deal, ask: Only(deal.trumps, reason)))


def _give_one(deal: Deal, ask: Ask, move: Move) -> None:
    deal.hand_over(move.slots, ask.seat, deal.partner(ask.seat))
    deal.then(Ask(deal.partner(ask.seat), _ANSWER_ONE))


def _offer_two(deal: Deal, ask: Ask, move: Move) -> None:
    deal.then(Ask(deal.partner(ask.seat), _ANSWER_TWO, 2, data=move.slots))


def _return(deal: Deal, ask: Ask, move: Move) -> None:
    """Two trumps change hands only now, so that a partner who refuses never sees them."""
    deal.hand_over(move.slots, ask.seat, deal.partner(ask.seat))
    deal.hand_over(ask.data, deal.partner(ask.seat), ask.seat)


class LoneTrump:
    @hookimpl
    def kozel_about(self) -> About:
        texts = {
            "1": Text(
                "A seat with exactly one trump may give it to its partner, who must return a plain card, or a "
                "trump if he has none. The table sees the exchange, not the cards. One offer a side a deal."
            ),
            "2": Text(
                "A seat with exactly one trump may give it to its partner, who must return a plain card, or a "
                "trump if he has none. A seat with exactly two may give both; a partner with exactly two plain "
                "cards must return them, and any other must refuse†. The table sees the exchange, not the cards. "
                "One offer a side a deal."
            ),
        }
        return About(values=texts, games=FAMILY, moves=("give", "return", "refuse"))

    @hookimpl
    def kozel_steps(self) -> Declarations:
        return [EXCHANGES.add(ask_round(_OFFER))]

    @hookimpl
    def kozel_moves(self, value: str) -> Declarations:
        one = Text("the card returned must be plain")
        verbs = [
            _giving(1, _give_one, Text("only a hand's one trump can be given alone")),
            passing(_OFFER),
            Verb(_ANSWER_ONE, "return", unseen(1), _return, (lambda deal, ask: MustPlay(_plain(deal), one),)),
        ]
        if value == "1":
            return verbs
        two = Text("a partner returns his plain cards if he has exactly two, and otherwise refuses")
        others = tuple(count for count in range(10) if count != 2)
        returns = (
            lambda deal, ask: Holds(_plain(deal), (2,), two),
            lambda deal, ask: Only(_plain(deal), two),
        )
        return [
            *verbs,
            _giving(2, _offer_two, Text("only a hand's two trumps can be given together")),
            Verb(_ANSWER_TWO, "return", unseen(2), _return, returns),
            Verb(
                _ANSWER_TWO,
                "refuse",
                NO_CARDS,
                lambda deal, ask, move: None,
                (lambda deal, ask: Holds(_plain(deal), others, two),),
            ),
        ]


PLUGINS = (LoneTrump,)
