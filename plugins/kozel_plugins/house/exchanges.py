"""Partners exchange cards before play."""

from collections.abc import Callable

from kozel_plugins import (
    NO_CARDS,
    About,
    Ask,
    Condition,
    Deal,
    Declarations,
    HandOver,
    Holds,
    Meaning,
    Memo,
    Move,
    MustPlay,
    Only,
    Prompt,
    Rules,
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
_GIVE = Text("hand your trumps to your partner for plain cards: they are stronger together")
_RETURN = Text("give your partner plain cards in exchange for the trumps")
_REFUSE = Text("turn a request down; two trumps must be refused, unless you hold exactly two plain cards")


def _by_trumps(rules: Rules, condition: Callable[[int, int], Condition]) -> Callable[[Deal, Ask], Condition]:
    """A duty that depends only on which cards are trumps and which are plain."""
    by_suit = [condition(ranking.trumps, rules.pack & ~ranking.trumps) for ranking in rules.every_ranking]
    return lambda deal, ask: by_suit[deal.ranking.suit]


def _giving(rules: Rules, count: int, effect: Callable[[Deal, Ask, Move], None], reason: str) -> Verb:
    again = never(Text("a side has one offer a deal"))
    holds = _by_trumps(rules, lambda trumps, plain: Holds(trumps, (count,), reason))
    only_trumps = _by_trumps(rules, lambda trumps, plain: Only(trumps, reason))

    def may_offer(deal: Deal, ask: Ask) -> Condition:
        return again if deal.side(ask.seat) in deal[_OFFERED] else holds(deal, ask)

    def offer(deal: Deal, ask: Ask, move: Move) -> None:
        deal[_OFFERED] += (deal.side(ask.seat),)
        effect(deal, ask, move)

    return Verb(_OFFER, "give", unseen(count), offer, (may_offer, only_trumps), means=Meaning.WELCOME, text=_GIVE)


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
                "trump if it has none. The table sees the exchange, not the cards. One offer a side a deal."
            ),
            "2": Text(
                "A seat with exactly one trump may give it to its partner, who must return a plain card, or a "
                "trump if it has none. A seat with exactly two may give both; a partner with exactly two plain "
                "cards must return them, and any other must refuse†. The table sees the exchange, not the cards. "
                "One offer a side a deal."
            ),
        }
        return About(topic="before-play", values=texts, games=FAMILY, moves=("give", "return", "refuse"))

    @hookimpl
    def kozel_steps(self) -> Declarations:
        return [EXCHANGES.add(ask_round(_OFFER))]

    @hookimpl
    def kozel_moves(self, value: str, rules: Rules) -> Declarations:
        one = Text("the card returned must be plain")
        plain_if_any = _by_trumps(rules, lambda trumps, plain: MustPlay(plain, one))
        yield _giving(rules, 1, _give_one, Text("only a hand's one trump can be given alone"))
        yield passing(_OFFER)
        yield Verb(_ANSWER_ONE, "return", unseen(1), _return, (plain_if_any,), means=Meaning.WELCOME, text=_RETURN)
        yield Prompt(_OFFER, Text("Few trumps? Give them to your partner, who can use them better, or pass."))
        yield Prompt(_ANSWER_ONE, Text("Your partner has given you a lone trump. Return a card in exchange."))
        if value == "2":
            two = Text("a partner returns the plain cards if there are exactly two, and otherwise refuses")
            two_plain = _by_trumps(rules, lambda trumps, plain: Holds(plain, (2,), two))
            only_plain = _by_trumps(rules, lambda trumps, plain: Only(plain, two))
            not_two_plain = _by_trumps(rules, lambda trumps, plain: Holds(plain, (0, 1, *range(3, 10)), two))
            yield _giving(rules, 2, _offer_two, Text("only a hand's two trumps can be given together"))
            yield Verb(
                _ANSWER_TWO, "return", unseen(2), _return, (two_plain, only_plain), means=Meaning.WELCOME, text=_RETURN
            )
            yield Verb(_ANSWER_TWO, "refuse", NO_CARDS, lambda deal, ask, move: None, (not_two_plain,), text=_REFUSE)
            yield Prompt(
                _ANSWER_TWO, Text("Your partner offers two trumps for your plain cards, if you hold just two.")
            )


class Swap:
    """Before play each seat chooses a card to swap with its partner, unseen. The cards change hands once all have
    chosen."""

    CHOSEN = Memo[tuple[HandOver, ...]]("swap", ())

    @hookimpl
    def kozel_about(self) -> About:
        return About(topic="before-play", games=FAMILY, moves=("swap",))

    @hookimpl
    def kozel_steps(self) -> Declarations:
        def change_hands(deal: Deal) -> None:
            deal.then(*deal[self.CHOSEN])
            deal[self.CHOSEN] = ()

        return [EXCHANGES.add(ask_round("swap")), EXCHANGES.add(change_hands)]

    @hookimpl
    def kozel_moves(self) -> Declarations:
        def choose(deal: Deal, ask: Ask, move: Move) -> None:
            deal[self.CHOSEN] += (HandOver(move.slots, ask.seat, deal.partner(ask.seat)),)

        text = Text("choose the card that your partner gets, for one of theirs")
        return [
            Verb("swap", "swap", unseen(1), choose, means=Meaning.WELCOME, text=text),
            Prompt("swap", Text("Choose a card to swap with your partner.")),
        ]


PLUGINS = (LoneTrump, Swap)
