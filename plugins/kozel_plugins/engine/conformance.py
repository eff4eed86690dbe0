"""One check for any rule mix: random matches, played blind, audited, written down and refereed."""

from collections.abc import Sequence
from contextlib import suppress
from hashlib import sha256
from random import Random

from .catalog import Catalog
from .croupier import Croupier
from .deal import Deal
from .errors import HiddenCard, KozelError, RuleError, Text
from .match import Booking, book, first_standing
from .moves import Move
from .referee import referee
from .rules import Rules
from .written import write_deal, write_headers

MOST_MOVES = 3000


def check_rules(catalog: Catalog, rules: Rules, seed: int, deals: int = 4) -> str:
    """Raises RuleError at the first fault. Returns a fingerprint that must be the same in every run."""
    random, fingerprint = Random(seed), sha256()
    standing = first_standing(rules, random.randrange(rules.players))
    lines = write_headers(rules.mix, standing.dealer)
    with rules.blaming_plugins():
        for _ in range(deals):
            croupier = Croupier(rules, standing, random)
            for _ in range(MOST_MOVES):
                if croupier.deal.ask is None:
                    break
                _count_cards(croupier.deal)
                fingerprint.update(croupier.deal.digest())
                croupier.play(_pick(random, croupier.view(croupier.deal.ask.seat).legal, croupier.deal))
            else:
                raise RuleError(Text("a deal does not end within {moves} moves", moves=MOST_MOVES))
            standing = _scored(croupier).standing
            fingerprint.update(repr(standing.score).encode())
            lines += [*write_deal(croupier.deal, croupier.faces), "next"]
            if standing.over:
                break
    try:
        agreed = referee(catalog, "\n".join(lines)).standing.score == standing.score
    except KozelError as error:
        raise RuleError(Text("the referee refuses a deal that was played: {cause}", cause=error.text)) from error
    if not agreed:
        raise RuleError(Text("the same deal scores differently when it is played again"))
    return fingerprint.hexdigest()


def _pick(random: Random, legal: Sequence[Move], deal: Deal) -> Move:
    """Any move, but mostly cards: a check that claims at once would never see the end of a deal."""
    if not legal:
        assert deal.ask is not None
        raise RuleError(Text("a seat has no legal answer to the question {question}", question=deal.ask.question))
    plays = [move for move in legal if move.verb.plays]
    return random.choice(plays if plays and random.random() < 0.9 else legal)


def _count_cards(deal: Deal) -> None:
    piles = [
        *deal.hands,
        *deal.taken,
        *(play.slots for play in deal.trick),
        *(1 << slot for slot in deal.stock),
    ]
    size = deal.rules.pack.bit_count()
    if sum(pile.bit_count() for pile in piles) != size or sum(piles).bit_count() != size:
        raise RuleError(Text("a card is lost or doubled"))


def _scored(croupier: Croupier) -> Booking:
    booking = croupier.finish()
    with suppress(HiddenCard):  # scoring may read every card, and then a spectator cannot do it
        if book(croupier.deal.copy()).standing.score != booking.standing.score:
            raise RuleError(Text("the deal goes differently with its cards open: a rule reads a hidden card"))
    return booking
