"""Why a move is good, as a player would say it: what it does, what tells it from another, and then the odds."""

from collections.abc import Iterable, Sequence

from kozel_plugins.engine import Meaning, Move, View, points
from kozel_plugins.text import Text

from ...bots.strong import honest_moves
from ...language.translation import joined
from .calls import CALLS, their_trumps
from .case import PROBABLY, Case, Reason
from .comparison import Comparison
from .contrasts import CONTRASTS, LESSER_CONTRASTS
from .knowledge import Knowledge
from .merits import DECISIVE, MERITS
from .odds import odds

_ONLY = (
    Text("your only club"),
    Text("your only spade"),
    Text("your only heart"),
    Text("your only diamond"),
    Text("your only trump"),
)


def why_better(comparison: Comparison, names: Sequence[str] = ()) -> str:
    """`names` are the seats'."""
    known, move = Knowledge(comparison.view, names), comparison.move
    case = Case(known, move, comparison.rival, comparison.futures, comparison.rival_futures)
    return joined([*(reasons_for(case) or _against_any_move(known, move)), odds(comparison)], " ")


def fact_about(view: View, move: Move, names: Sequence[str] = ()) -> str | None:
    """What can be said for a move from the view alone, with no deal played out."""
    found = _against_any_move(Knowledge(view, names), move)
    return joined(found, " ") if found else None


def reasons_for(case: Case) -> list[str]:
    """At most two sentences: what the move does, and what tells it from its rival."""
    if case.rival.verb.means is Meaning.CLAIM and (count := _first(CALLS, case)):
        return [count]
    if alone := _forced(case) or (case.move.verb.plays and _first(DECISIVE, case)):
        return [alone]
    merit, contrast = _merit(case), None
    if case.move != case.rival and case.move.verb.shape.named:
        looks_costly = case.given > points(case.rival.cards) and case.loses >= PROBABLY
        needs_more = merit is None or looks_costly or _is_shared(merit, case)
        contrast = _first((*CONTRASTS, *LESSER_CONTRASTS) if needs_more else CONTRASTS, case)
    elif not case.move.verb.plays and not case.rival.verb.plays:
        contrast = their_trumps(case)
    return list(filter(None, [merit, contrast]))


def _against_any_move(known: Knowledge, move: Move) -> list[str]:
    rivals = [other for other in _sober_moves(known.view) if other != move] or [move]
    return max((reasons_for(Case(known, move, rival)) for rival in rivals), key=len)


def _merit(case: Case) -> Text | None:
    if case.move.verb.plays:
        is_blind = case.known.deal.trick and not case.known.best
        is_a_hidden_lead = not case.known.deal.trick and not case.move.verb.shape.shown
        return None if is_blind or is_a_hidden_lead else _first(MERITS, case)
    return _first(CALLS, case)


def _is_shared(merit: Text, case: Case) -> bool:
    return (theirs := _merit(case.for_the_rival)) is not None and theirs.template == merit.template


def _first(reasons: Iterable[Reason], case: Case) -> Text | None:
    return next(filter(None, (reason(case) for reason in reasons)), None)


def _sober_moves(view: View) -> list[Move]:
    return [move for move in honest_moves(view) if move.verb.means not in (Meaning.CLAIM, Meaning.GAMBLE)]


def _forced(case: Case) -> Text | None:
    """Signals and gambles may be legal too, and leave the cards no less forced."""
    known, cards = case.known, case.move.cards
    if not case.move.verb.plays or _sober_moves(known.view) != [case.move]:
        return None
    if cards == known.hand:
        return Text("You have no other cards.")
    if known.must_follow and known.best and cards == known.hand & known.suit(known.deal.trick[0].cards):
        return Text("It is {only}, and you must follow suit.", only=_ONLY[known.suit_number(cards)])
    return Text("It is your only move: {duty}.", duty=known.view.duties[0]) if known.view.duties else None
