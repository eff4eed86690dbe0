"""Events as JSON objects, for a seat that a program takes. Seats count from 1."""

from typing import assert_never

from kozel_plugins.engine import NO_TRUMPS, SUIT_LETTERS, card_name, members

from ..language.cleaning import clean
from ..language.translation import say
from ..records.history import history_lines
from ..table import events as e
from ..table.stats import Stats
from ..table.summary import History
from . import analysis as report
from . import results, stats
from .events import AnyEvent, worded
from .explaining import pile_text


def as_json(any_event: AnyEvent) -> dict[str, object] | None:
    """None for what concerns only a screen."""
    event = worded(any_event)
    match event:
        case e.TableOpened(name, address, terms, code):
            where = {"address": address, "code": code} if address else {}
            rules = [clean(rule) for rule in terms.rules]
            settings = {"door": terms.door, "clock": terms.clock, "hints": terms.hints}
            return {
                "event": "table",
                "name": clean(name),
                **where,
                "game": clean(terms.game),
                "rules": rules,
                **settings,
            }
        case e.Started(seat, names):
            return {"event": "start", "seat": None if seat is None else seat + 1, "players": names}
        case e.Reseated(names, text, newcomer):
            if newcomer is None:
                return {"event": "notice", "message": say(text), "players": names}
            return {"event": "seated", "seat": newcomer + 1, "name": names[newcomer], "players": names}
        case e.Standings(players):
            rows = [{"name": clean(each.name), "played": each.played, "won": each.won} for each in players]
            return {"event": "standings", "players": rows}
        case e.DealBegun(number, dealer):
            return {"event": "deal", "deal": number, "dealer": dealer + 1}
        case e.TrumpsSet(suit, turned):
            return {
                "event": "trumps",
                "suit": None if suit == NO_TRUMPS else SUIT_LETTERS[suit],
                "card": None if turned is None else card_name(turned),
            }
        case e.YourTurn(hand, legal, seconds, prompt):
            clock = {} if seconds is None else {"seconds": seconds}
            asked = {"prompt": say(prompt)} if prompt else {}
            return {"event": "turn", "hand": _names(hand), "legal": [clean(move) for move in legal], **clock, **asked}
        case e.Moved(seat, move, shown):
            return {
                "event": "move",
                "seat": seat + 1,
                "move": clean(move),
                **({"shown": _names(shown)} if shown else {}),
            }
        case e.TrickTaken(winner, piles):
            plays = [{"seat": pile.seat + 1, "cards": pile_text(pile).split()} for pile in piles]
            return {"event": "trick", "winner": winner + 1, "plays": plays}
        case e.DealOver():
            return _deal_over(event)
        case e.MatchOver(score, digest, record, winners):
            seats = [seat + 1 for seat in winners]
            return {"event": "match_over", "score": score, "hash": digest.hex(), "record": record, "winners": seats}
        case e.Review(_, deals):
            return {"event": "review", "lines": [clean(line) for deal in deals for line in deal.written]}
        case e.Analysed(review):
            return {"event": "analysis", "choices": [report.as_json(mark) for mark in review.marks]}
        case History():
            return {"event": "history", "lines": [say(line) for line in history_lines(event)]}
        case Stats():
            return {"event": "stats", "games": stats.as_json(event)}
        case e.Chat(name, text):
            return {"event": "chat", "name": name, "text": text}
        case e.Notice(text, kind):
            return {"event": kind, "message": say(text)}
        case e.Asked(text):
            return {"event": "question", "message": say(text)}
        case e.Problem(text):
            return {"event": "error", "message": say(text)}
        case e.Invited(url):
            return {"event": "phones", "url": url}
        case e.Acted():
            return None
        case _:
            assert_never(event)


def _deal_over(over: e.DealOver) -> dict[str, object]:
    deal = over.summary
    fields: dict[str, object] = {
        "event": "redeal" if deal.verdict == "redeal" else "deal_over",
        "deal": deal.number,
        "score": deal.score,
        "hash": deal.hash.hex(),
        "why": say(deal.why.text()),
        "audited": deal.audited,
        "players": deal.places,
        "winners": [seat + 1 for seat, side in enumerate(over.side_of) if side in over.winners],
        "points": deal.points,
        "change": results.changes(deal),
        "to_go": list(over.target.to_go),
    }
    if claim := over.claim:
        fields["claim"] = {"seat": claim.seat + 1, "points": claim.points, "needed": claim.needed}
    if deal.chips:
        fields["chips"], fields["pot"] = deal.chips
    if deal.offender is not None:
        fields["cheat" if over.cheated else "resigned" if over.resigned else "forfeit"] = deal.offender + 1
    return fields


def _names(cards: int) -> list[str]:
    return [card_name(card) for card in members(cards)]
