"""Puzzles, in the order in which a player meets them: those that were missed, own mistakes, and then new ones.

Every puzzle is a choice at which somebody slipped: the player in a match, or the easy bot in a deal that bots play.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count
from random import Random
from typing import NamedTuple

from kozel_plugins.engine import (
    Act,
    BadInput,
    Catalog,
    Course,
    Croupier,
    KozelError,
    Mix,
    Move,
    RuleError,
    Rules,
    View,
    build_rules,
    first_standing,
    referee,
    write_deal,
    write_headers,
    write_pins,
    write_standing,
)
from kozel_plugins.text import Text

from ..bots import make_bot
from ..bots.effort import Effort
from ..bots.strong import honest_moves
from ..home.folders import Home
from ..records.archive import outlines
from ..table.roster import Terms
from .coach.analysis import choices_in
from .coach.comparison import Comparison
from .coach.hints import view_at_the_end
from .coach.reasons import why_better
from .notebook import Done, Missed, Notebook, Tally
from .own_deals import OwnDeal, OwnMatch
from .solving import likely_best, proven_costs

SOON, LATER = 3, 20
"""A missed puzzle comes back after so many others, and once it is solved, one last time after so many."""
MOST_OWN_DEALS, MOST_NEW_DEALS = 12, 100
"""After so many deals in a row without a puzzle, the search turns from own deals to new ones, or gives up."""
_MOVES = range(3, 9)
"""A new puzzle is more than the toss of a coin, and has few enough moves to be proven soon."""
_OPENING = 1 / 3
"""In this share of a deal little is known yet, so a clear choice is rare and takes long to prove."""
_MOST_MOVES_IN_A_DEAL = 1000
_EXPLAINING = 80, 240, 720
"""The worlds of each try at showing the gap that the proof has found."""


class Origin(NamedTuple):
    """The deal in which the player went wrong, in a match that `started` then, with these `names` by seat."""

    key: str
    started: int
    number: int
    names: tuple[str, ...]


class Puzzle(NamedTuple):
    """The written `deal` stops at the choice. `costs` are those of all moves, in deals, and 0 for the best.

    The `slip` is the wrong move that was made there. A puzzle that comes back has the note that it was `missed`.
    """

    deal: str
    course: Course
    view: View
    costs: dict[str, float]
    slip: str
    origin: Origin | None = None
    missed: Missed | None = None

    @property
    def best(self) -> list[str]:
        return [move for move, cost in self.costs.items() if not cost]

    @property
    def is_yours(self) -> bool:
        return bool(self.origin or self.missed)

    def why(self, best: str, rival: str, names: Sequence[str] = ()) -> str:
        """From too few worlds the coach would say that the rival may be as good."""
        moves, random = {str(move): move for move in self.view.legal}, Random(self.deal)
        for worlds in _EXPLAINING:
            comparison = Comparison(self.view, moves[best], moves[rival], random, Effort(0, worlds))
            if comparison.is_clear():
                break
        return why_better(comparison, names)


class Puzzles:
    """One sitting. With no `rules`, own mistakes in any game count, and new puzzles are of the game last played.

    A game's usual rules take own mistakes under any house rules. Other rules take only those under the same.
    Unless the sitting `is_noted`, the home is only read, and so a seed gives the same puzzles every time.
    """

    def __init__(
        self, home: Home, catalog: Catalog, rules: Rules | None, seed: int | None = None, *, is_noted: bool = True
    ) -> None:
        self.notebook, self._home, self._catalog, self._rules = Notebook(home), home, catalog, rules
        self._random, self._is_noted = Random(seed), is_noted
        self._wanted = "" if rules is None else self._wanted_by(rules)
        self._overdue = [note for note in self._missed() if note.is_fresh]
        self._met: set[str] = set()
        self._search = self._own_and_new()
        self.tried = self.solved = 0

    def find(self) -> Puzzle:
        while (found := self.search()) is None:
            pass
        return found

    def search(self) -> Puzzle | None:
        """Do a moment's work, and give the next puzzle if that has found it. Raises BadInput if none is to be had."""
        tried = self._tried_in_all
        for note in [*self._overdue, *(note for note in self._missed() if note.due <= tried)]:
            if note.key not in self._met:
                self._met.add(note.key)
                if puzzle := self._remembered(note):
                    return puzzle
        for found in self._search:
            return found
        raise BadInput(Text("no choice with one clearly best move was found under these rules; try other rules"))

    def note(self, puzzle: Puzzle, *, is_solved: bool) -> None:
        """The player's first try decides."""
        self.tried, self.solved = self.tried + 1, self.solved + is_solved
        self._overdue = [note for note in self._overdue if note.key != puzzle.deal]
        self._met.discard(puzzle.deal)
        rules, due = puzzle.course.rules, self._tried_in_all + 1 + (LATER if is_solved else SOON)
        tally = self.notebook.get(Tally, rules.mix.game) or Tally(rules.mix.game)
        notes: list[Tally | Done | Missed] = [Tally(tally.key, tally.tried + 1, tally.solved + is_solved)]
        if puzzle.origin:
            notes.append(Done(puzzle.origin.key))
        comes_back = not is_solved or (puzzle.missed is not None and puzzle.missed.is_fresh)
        if comes_back:
            notes.append(Missed(puzzle.deal, _table(_terms(rules)), puzzle.costs, puzzle.slip, due, not is_solved))
        self.notebook.write(*notes, erase=None if comes_back else puzzle.missed)

    @property
    def _tried_in_all(self) -> int:
        return sum(tally.tried for tally in self.notebook.every(Tally))

    def _wanted_by(self, rules: Rules) -> str:
        """How the names of the wanted tables begin."""
        table = _table(_terms(rules))
        with suppress(KozelError):
            if table == _table(_terms(build_rules(self._catalog, Mix(rules.mix.game)))):
                return f"{rules.mix.game} "
        return table

    def _missed(self) -> list[Missed]:
        notes = [note for note in self.notebook.every(Missed) if note.table.startswith(self._wanted)]
        return sorted(notes, key=lambda note: note.due)

    def _remembered(self, note: Missed) -> Puzzle | None:
        """None if the note's moves are no longer those of its deal."""
        if not (position := self._position(note.key)):
            return None
        puzzle = Puzzle(note.key, *position, note.costs, note.slip, missed=note)
        has_its_moves = set(note.costs) == set(map(str, honest_moves(puzzle.view)))
        return puzzle if has_its_moves and puzzle.best and note.costs.get(note.slip) else None

    def _own_and_new(self) -> Iterator[Puzzle | None]:
        """A record whose drop-ins are not installed is left out, since the referee could not read its puzzles."""
        matches = [
            match
            for match in (OwnMatch(*each) for each in reversed(outlines(self._home)[0]))
            if _table(match.terms).startswith(self._wanted) and all(self._catalog.pinned(*p) for p in match.terms.pins)
        ]
        deals = (deal for match in matches for deal in reversed(match.deals) if not self.notebook.get(Done, deal.key))
        yield from _while_fruitful(map(self._mistakes_in, deals), MOST_OWN_DEALS)
        rules = self._rules or self._last_rules(matches)
        yield from _while_fruitful((self._in_a_new_deal(rules) for _ in count()), MOST_NEW_DEALS)

    def _last_rules(self, matches: Sequence[OwnMatch]) -> Rules:
        with suppress(KozelError, IndexError):
            return build_rules(self._catalog, matches[0].terms.mix)
        return build_rules(self._catalog, Mix("kozel"))

    def _mistakes_in(self, deal: OwnDeal) -> Iterator[Puzzle | None]:
        """The record is the seed, so a choice is a puzzle in every sitting or in none."""
        has_any = False
        if played := deal.played(self._catalog):
            summary, course = played
            for choice in choices_in(course, deal.seat):
                made = sum(isinstance(event, Act) for event in choice.view.deal.history)
                origin = Origin(f"{deal.key} {made}", deal.match.outline.header.started, deal.number, summary.places)
                if not self.notebook.get(Done, origin.key):
                    random = Random(f"{summary.hash.hex()} {made}")
                    best = likely_best(choice.view, choice.move, random)
                    puzzle = self._proven(course.until(made), choice.view, best, choice.move, random)
                    has_any |= puzzle is not None
                    yield puzzle and puzzle._replace(origin=origin)
        if self._is_noted and not has_any:
            self.notebook.write(Done(deal.key))

    def _in_a_new_deal(self, rules: Rules) -> Iterator[Puzzle | None]:
        """One puzzle at most, since a second would have the same cards."""
        random = self._random
        croupier = Croupier(rules, first_standing(rules, random.randrange(rules.players)), random)
        easy, medium, slips = make_bot("easy", random), make_bot("medium", random), []
        for made in range(_MOST_MOVES_IN_A_DEAL):
            if (ask := croupier.deal.ask) is None:
                break
            view = croupier.view(ask.seat)
            move = view.legal[0] if len(view.moves_due()) == 1 else medium.choose(view)
            if len(honest_moves(view)) in _MOVES and (slip := easy.choose(view)) != move:
                slips.append((made, view, slip))
            croupier.play(move)
        course = Course.of(croupier.deal, croupier.faces)
        slips = [each for each in slips if each[0] >= _OPENING * len(course.moves)]
        for made, view, slip in random.sample(slips, len(slips)):
            best = likely_best(view, slip, random, is_hasty=True)
            is_easy_to_guess = 2 * len(best) > len(honest_moves(view))
            yield (puzzle := None if is_easy_to_guess else self._proven(course.until(made), view, best, slip, random))
            if puzzle:
                return

    def _proven(self, course: Course, view: View, best: Sequence[Move], slip: Move, random: Random) -> Puzzle | None:
        """The proof is of the deal as the referee reads it back, which must stop at the same choice."""
        if not best or not (position := self._position(deal := _written(course))):
            return None
        course, read = position
        moves = {str(move): move for move in read.legal}
        if (read.seat, set(moves)) != (view.seat, set(map(str, view.legal))):
            return None
        costs = proven_costs(read, [moves[str(move)] for move in best], random)
        return Puzzle(deal, course, read, costs, str(slip)) if costs else None

    def _position(self, deal: str) -> tuple[Course, View] | None:
        """None if the deal is over, or cannot be read because its drop-in has gone."""
        with suppress(KozelError):
            judgement = referee(self._catalog, deal)
            if judgement.course and judgement.deal.ask and not judgement.booking:
                return judgement.course, view_at_the_end(judgement.course, judgement.deal.ask.seat, Random(0))
        return None


def _while_fruitful(searches: Iterator[Iterator[Puzzle | None]], most_in_vain: int) -> Iterator[Puzzle | None]:
    in_vain = 0
    for search in searches:
        in_vain += 1
        with suppress(RuleError):  # a drop-in may fail in one deal, real or imagined
            for found in search:
                in_vain = 0 if found else in_vain
                yield found
        yield None
        if in_vain == most_in_vain:
            return


def _terms(rules: Rules) -> Terms:
    return Terms.of(rules, None, "easy")


def _table(terms: Terms) -> str:
    return f"{terms.game} {terms.players} ({' '.join(terms.rules)})"


def _written(course: Course) -> str:
    croupier, rules, standing = Croupier.at(course, Random(0)), course.rules, course.standing
    headers = [*write_headers(rules.mix, standing.dealer), *write_standing(standing), *write_pins(_terms(rules).pins)]
    return "".join(line + "\n" for line in (*headers, *write_deal(croupier.deal, croupier.faces)))
