"""What the games with a turned trump and a stock have in common."""

from kozel_plugins import Deal, Moment, Rules, Text, members, suit_of

TRUMP_TURNED = Moment("a turned trump")


def trumps_from(deal: Deal, slot: int) -> None:
    """Show a slot, and make its printed suit trumps."""
    deal.turned = slot
    deal.show(1 << slot)
    deal.then(_read_trump, *deal.rules[TRUMP_TURNED])


def turn_trump(deal: Deal) -> None:
    """A step that turns up the bottom card of the stock."""
    trumps_from(deal, deal.stock[-1])


def draw_up(deal: Deal) -> None:
    """A step that fills the hands, the leader's first."""
    if deal.stock:
        deal.fill(deal.leader, deal.rules.hand)


def needs_a_stock(rules: Rules) -> str | None:
    if rules.pack.bit_count() <= rules.hand * rules.players:
        return Text("the pack is too small to deal to {players} players and turn a trump", players=rules.players)
    return None


def _read_trump(deal: Deal) -> None:
    assert deal.turned is not None
    deal.set_trumps(suit_of(members(deal.cards(1 << deal.turned))[0]))
