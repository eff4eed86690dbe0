"""Events as sentences, for the log of the full screen and for plain lines."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from kozel_plugins.engine.cards import card_name, card_names
from kozel_plugins.engine.errors import Text

from ..session.explaining import SUIT_NAMES, score_text, trick_text
from ..table import events as e
from ..table.story import Summary
from ..text import joined, say

MOST_LISTED = 12


class Line(NamedTuple):
    """`text` is translated and clean. `kind` chooses its style."""

    kind: str
    text: str


class Narrator:
    def __init__(self) -> None:
        self.names: Sequence[str] = ()

    def tell(self, event: e.Event) -> list[Line]:
        kind, texts = self._tell(event)
        return [Line(kind, say(text)) for text in texts]

    def _tell(self, event: e.Event) -> tuple[str, list[str]]:
        names = self.names
        match event:
            case e.TableOpened(name, address, terms):
                rules = Text("{game} with {rules}.", game=terms.game, rules=" ".join(terms.rules) or "-")
                where = Text("Table {name}. A friend can type: kozel join {address}", name=name, address=address)
                return "table", [where, rules] if address else [rules]
            case e.Started(seat, seated):
                self.names = seated
                return "notice", [
                    Text(
                        "You are in seat {seat}. Round the table: {names}.", seat=seat + 1, names=", ".join(self.names)
                    )
                ]
            case e.DealBegun(number, dealer):
                return "deal", [Text("Deal {number}; {name} deals.", number=number, name=names[dealer])]
            case e.TrumpsSet(suit, turned):
                card = "" if turned is None else f" ({card_name(turned)})"
                return "notice", [Text("Trumps: {suit}{card}.", suit=SUIT_NAMES[suit], card=card)]
            case e.Moved(seat, move, shown):
                return "move", [] if move == "pass" else [f"{names[seat]}: {move} {card_names(shown)}".rstrip()]
            case e.TrickTaken(winner, piles):
                return "trick", [
                    Text("{name} takes the trick: {cards}.", name=names[winner], cards=trick_text(piles, names))
                ]
            case e.YourTurn(hand, legal):
                moves = ", ".join(legal[:MOST_LISTED]) + ", ..." * (len(legal) > MOST_LISTED)
                return "turn", [
                    Text("Your turn. Hand: {hand}. Moves: {moves}", hand=card_names(hand) or "-", moves=moves)
                ]
            case e.DealOver(summary, cheated):
                return "problem" if cheated else "result", [*result_lines(summary), *_assurance(summary)]
            case e.MatchOver():
                return "result", self._match_over(event)
            case e.Review(_, deals):
                return "info", [line for deal in deals for line in replay_lines(deal)]
            case e.Chat(name, text):
                return "chat", [f"<{name}> {text}"]
            case e.Notice(text, kind):
                return kind, [text]
            case e.Question(text):
                return "question", [text]
            case e.Problem(text):
                return "problem", [text]

    def _match_over(self, event: e.MatchOver) -> list[str]:
        winners, goats = (", ".join(self.names[seat] for seat in seats) for seats in (event.winners, event.goats))
        lines: list[str] = [Text("The match is over, and won by {names}.", names=winners)]
        if goats:
            titles = joined([Text("goats") if len(event.goats) > 1 else Text("the goat"), *event.titles])
            lines.append(Text("{names}: {titles}. Me-e-e-e!", names=goats, titles=titles))
        return [*lines, Text("The record is {file}.", file=event.record)]


def result_lines(summary: Summary) -> list[str]:
    why = Text("Deal {number}: {why}.", number=summary.number, why=summary.why.text())
    score = Text("Score: {score}.", score=score_text(summary.score, summary.places))
    return [why] if summary.verdict == "redeal" else [why, score]


def replay_lines(deal: Summary) -> list[str]:
    """A finished deal from its hands to its result, all cards up."""
    names = deal.places
    lines: list[str] = [Text("Deal {number}; {name} deals.", number=deal.number, name=names[deal.dealer])]
    dealt = next((picture for picture in deal.pictures if all(hand.size for hand in picture.hands)), None)
    if dealt:
        lines += [f"  {names[hand.seat]}: {card_names(hand.cards)}" for hand in dealt.hands]
        lines.append(Text("Trumps: {suit}{card}.", suit=SUIT_NAMES[dealt.trump], card=""))
    for before, after in pairwise(deal.pictures):
        if after.move:
            lines.append(f"{names[after.move[0]]}: {after.move[1]}")
        if after.last_winner is not None and after.last_trick != before.last_trick:
            cards = trick_text(after.last_trick, names)
            lines.append(Text("{name} takes the trick: {cards}.", name=names[after.last_winner], cards=cards))
    return lines + result_lines(deal)


def _assurance(summary: Summary) -> list[str]:
    verified = Text("The shuffle and the play were verified ({hash}).", hash=summary.hash.hex()[:8])
    return [verified] * (summary.audited and summary.offender is None)
