"""Events as sentences, for every front end that shows lines of text."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Literal, NamedTuple, TypeAlias, assert_never

from kozel_plugins.engine import card_names, name_in
from kozel_plugins.text import Text

from ..evening.events import HostChanged, TimeRunsLow
from ..language.translation import joined, say
from ..language.words import spoken
from ..records.history import history_lines
from ..table import events as e
from ..table.roster import BOT_MARKS, Terms
from ..table.stats import Stats
from ..table.summary import History, Mark, Summary
from . import results
from .analysis import report_lines, sign, verdict
from .evening import PERSONAL, news
from .events import AnyEvent, worded
from .explaining import pile_text, seat_name, taken_text, trumps_text
from .speech import move_line
from .stats import stats_lines
from .terms import settings_of

MOST_LISTED = 12
KEPT = Text("The match is kept in your history.")
Layout: TypeAlias = Literal["lines", "prompt", "table"]
"""What else the player sees: nothing; a prompt that shows the hand; or a table that is drawn beside the log."""
LineKind: TypeAlias = e.NoticeKind | Literal[
    "table", "deal", "move", "trick", "turn", "result", "verified", "standings", "chat", "question", "problem",
    "refusal", "advice", "task", "mistake", "words", "deed", "qr", "",
]  # fmt: skip


class Line(NamedTuple):
    """`text` is translated and clean. `kind` chooses its style, and where a screen puts it."""

    kind: LineKind
    text: str

    @property
    def is_answer(self) -> bool:
        """It answers the player's command, so a screen shows it at once and not in the log."""
        return self.kind == "info"

    @property
    def is_logged(self) -> bool:
        return self.kind not in ("info", "refusal")

    @property
    def is_hold_up(self) -> bool:
        """It says why play has stopped, and is out of date with the next move."""
        return self.kind in ("waiting", "vote", "over_time")

    @property
    def is_urgent(self) -> bool:
        """A screen keeps it in sight until the player acts."""
        kinds = ("problem", "refusal", "time_up", "announcement", "returned", "dropped", "adjourned", "left")
        return self.is_hold_up or self.kind in kinds


class Narrator:
    """Give it every event in order. It leaves out what its `layout` shows already. A watcher has no `seat`."""

    def __init__(self, layout: Layout = "lines") -> None:
        self.seat: int | None = None
        self.names: Sequence[str] = ()
        self._layout, self._is_drawn = layout, layout == "table"
        self._terms: Terms | None = None
        self._last_move = ""

    def tell(self, any_event: AnyEvent) -> list[Line]:
        event, names, is_drawn = worded(any_event), self.names, self._is_drawn
        if is_drawn and isinstance(any_event, TimeRunsLow):
            return []
        if is_drawn and isinstance(any_event, (*PERSONAL, HostChanged)):
            return _lines("announcement" if isinstance(any_event, PERSONAL) else "notice", news(any_event)[1])
        match event:
            case e.TableOpened():
                return self._table_opened(event)
            case e.Started(seat, seated):
                self.seat, self.names = seat, [seat_name(name) for name in seated]
                return [] if is_drawn else _lines("notice", _greeting(seat, ", ".join(self.names)))
            case e.Reseated(seated, text):
                self.names = [seat_name(name) for name in seated]
                return _lines("notice", text)
            case e.Standings(players, asked):
                tallies = [
                    Text("{name}: played {played}, won {won}", name=p.name, played=p.played, won=p.won) for p in players
                ]
                return (
                    []
                    if is_drawn and not asked
                    else _lines("info" if asked else "standings", Text("The evening so far:"), *tallies)
                )
            case e.DealBegun(number, dealer):
                return _lines("deal", _deal_begun(number, names[dealer]))
            case e.TrumpsSet(suit, turned):
                return _lines("notice", trumps_text(suit, turned))
            case e.Moved(seat, move, shown):
                after, self._last_move = self._last_move, move
                is_silent = move == "pass" or (is_drawn and move.partition(" ")[0] in ("play", "fold"))
                return [] if is_silent else _lines("move", move_line(names[seat], move, card_names(shown), after))
            case e.TrickTaken():
                return self._trick_taken(event)
            case e.YourTurn():
                return [] if is_drawn else self._your_turn(event)
            case e.DealOver():
                return self._deal_over(event)
            case e.MatchOver():
                return self._match_over(event)
            case e.Review(_, deals, marks):
                return [] if is_drawn else _lines("info", *(line for d in deals for line in replay_lines(d, marks)))
            case e.Analysed(review):
                advice = Text("Type review to see each choice marked.")
                return [] if is_drawn else _lines("info", *report_lines(review.marks), advice)
            case History():
                return [] if is_drawn else _lines("info", *history_lines(event))
            case Stats():
                return [] if is_drawn else _lines("info", *stats_lines(event))
            case e.Invited(url, _, lines):
                return [] if is_drawn else _lines("notice", *lines, url)
            case e.Chat(name, text):
                return _lines("chat", f"<{name}> {text}")
            case e.Notice(text, kind):
                is_in_the_scene = is_drawn and kind in (
                    "foyer",
                    "lobby",
                    "listing",
                    "goal",
                    "lesson",
                    "puzzle",
                    "solved",
                )
                return [] if is_in_the_scene else _lines(kind, text)
            case e.Asked(text):
                return [] if is_drawn else _lines("question", text)
            case e.Problem(text, refusal):
                return _lines("refusal" if refusal else "problem", text)
            case e.Acted():
                return []
            case _:
                assert_never(event)

    def _table_opened(self, table: e.TableOpened) -> list[Line]:
        before, terms = self._terms, table.terms
        self._terms = terms
        if self._is_drawn:
            return _lines("notice", *_changes(before, terms)) if before else []
        rules = Text("{game} with {rules}.", game=terms.game, rules=" ".join(terms.rules) or "-")
        if not table.address:
            return _lines("table", rules)
        where = Text(
            "Table {name} ({code}). A friend can type: kozel join {address}",
            name=table.name,
            code=table.code,
            address=table.address,
        )
        customs = Text("At this table: {settings}.", settings=joined([each.label for each in settings_of(terms)]))
        return _lines("table", where, rules, customs)

    def _trick_taken(self, trick: e.TrickTaken) -> list[Line]:
        """Where the count is not open, a prompt gets a line to keep and one with the cards, which it must let go."""
        name = self.names[trick.winner]
        bare, whole = Text("{name} takes the trick.", name=name), taken_text(trick.winner, trick.piles, self.names)
        if self._is_drawn:
            cards = " ".join(map(pile_text, trick.piles))
            return _lines("trick", Text("{name} takes {cards}", name=name, cards=cards) if trick.open_count else bare)
        return (
            _lines("trick", bare, whole)
            if self._layout == "prompt" and not trick.open_count
            else _lines("trick", whole)
        )

    def _your_turn(self, turn: e.YourTurn) -> list[Line]:
        moves = ", ".join(map(spoken, turn.legal[:MOST_LISTED])) + (", ..." if len(turn.legal) > MOST_LISTED else "")
        choice: str = Text("Your turn. Hand: {hand}. Moves: {moves}", hand=card_names(turn.hand) or "-", moves=moves)
        if self._layout == "prompt":
            choice = no_choice(turn.only_word) if turn.only_word else Text("Moves: {moves}", moves=moves)
        clock = None if turn.seconds is None else Text("Seconds for this turn: {count}.", count=turn.seconds)
        return _lines("turn", *filter(None, [clock, turn.prompt, choice]))

    def _deal_over(self, over: e.DealOver) -> list[Line]:
        deal = over.summary
        assurance = Text("The shuffle and the play were verified.")
        verified = [assurance] if deal.audited and deal.offender is None else []
        if not self._is_drawn:
            return _lines("problem" if over.cheated else "result", *results.result_lines(over, self.seat), *verified)
        return [
            *_lines("result", results.verdict_text(over, self.seat)),
            *_lines("problem" if over.cheated else "notice", *results.account_lines(over)),
            *_lines("verified", *verified),
        ]

    def _match_over(self, over: e.MatchOver) -> list[Line]:
        winners, goats = (", ".join(self.names[seat] for seat in seats) for seats in (over.winners, over.goats))
        won = Text("The match is over, and won by {names}.", names=winners)
        texts: list[str] = [won if winners else Text("The match ends in a draw.")]
        if goats and not self._is_drawn:
            texts.append(Text("{names}: {titles}. Me-e-e-e!", names=goats, titles=results.goat_titles(over)))
        if over.record and not self._is_drawn:
            texts.append(KEPT)
        return _lines("result", *texts)


def review_lines(review: e.Review) -> list[Line]:
    """The log beside a review's table: the moves up to the one that it stands at, and at the end the result."""
    deal = review.deals[review.deal]
    names = [seat_name(name) for name in deal.places]
    lines = _lines("deal", _deal_begun(deal.number, names[deal.dealer]))
    for number, picture in enumerate(deal.pictures[: review.move + 1]):
        if picture.move:
            text, mark = _pictured_move(deal, number, names), review.mark_at(number)
            lines.append(Line("mistake" if mark and mark.mistake else "move", f"{text} {sign(mark)}" if mark else text))
    return lines + _lines("result", *results.recorded_lines(deal)) if review.is_at_the_end else lines


def no_choice(move: str) -> str:
    return Text("Enter says {move}. You have no choice, but the others must not know that.", move=spoken(move))


def short_name(name: str) -> str:
    return next((name.removesuffix(mark) for mark in BOT_MARKS if name.endswith(mark)), name)


def replay_lines(deal: Summary, marks: Sequence[Mark] = ()) -> list[str]:
    """A finished deal from its hands to its result, all cards up."""
    names = [seat_name(name) for name in deal.places]
    lines: list[str] = [_deal_begun(deal.number, names[deal.dealer])]
    dealt = next((picture for picture in deal.pictures if all(hand.size for hand in picture.hands)), None)
    if dealt:
        lines += [joined([f"  {names[hand.seat]}", card_names(hand.cards)], ": ") for hand in dealt.hands]
        lines.append(trumps_text(dealt.trump, None))
    marked = {mark.picture: mark for mark in marks if mark.attempt == deal.attempt}
    for number, (before, after) in enumerate(pairwise(deal.pictures), 1):
        if after.move:
            lines.append(f"{number}. {_pictured_move(deal, number, names)}")
        if mark := marked.get(number):
            lines.append(joined([f"  {sign(mark)}", verdict(mark)], " "))
        if after.last_winner is not None and after.last_trick != before.last_trick:
            lines.append(taken_text(after.last_winner, after.last_trick, names))
    return lines + results.recorded_lines(deal)


def _pictured_move(deal: Summary, number: int, names: Sequence[str]) -> str:
    made, before = deal.pictures[number].move, deal.pictures[number - 1].move if number else None
    assert made is not None
    return move_line(names[made[0]], made[1], after=before[1] if before else "")


def _changes(before: Terms, after: Terms) -> list[str]:
    if before.game != after.game:
        return [Text("The game is now {game}.", game=after.game)]
    added = [Text("Now with {rule}.", rule=rule) for rule in after.rules if rule not in before.rules]
    kept = set(map(name_in, after.rules))
    dropped = [Text("Now without {rule}.", rule=rule) for rule in before.rules if name_in(rule) not in kept]
    return [*added, *dropped, *(each.label for each in settings_of(after) if each not in settings_of(before))]


def _greeting(seat: int | None, names: str) -> str:
    if seat is None:
        return Text("You are watching. Round the table: {names}.", names=names)
    return Text("You are in seat {seat}. Round the table: {names}.", seat=seat + 1, names=names)


def _deal_begun(number: int, dealer: str) -> str:
    return Text("Deal {number}; {name} deals.", number=number, name=dealer)


def _lines(kind: LineKind, *texts: str) -> list[Line]:
    return [Line(kind, say(text)) for text in texts]
