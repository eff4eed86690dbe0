"""A puzzle in words. What is said before it is solved comes from the seat's view alone."""

from collections.abc import Iterable

from kozel_plugins.engine import card_names, mask_of
from kozel_plugins.text import Text

from ..language.translation import joined
from ..study.puzzles import Puzzle
from ..table.events import Event, Moved, TrickTaken
from ..table.summary import picture
from .narrator import Narrator
from .stats import day_of


def heading(puzzle: Puzzle) -> str:
    if puzzle.missed:
        return Text("A second chance")
    return Text("Your own mistake") if puzzle.origin else Text("A new position")


def situation(puzzle: Puzzle) -> str:
    """What a player who had sat through the deal would have counted."""
    view, deal, told = puzzle.view, puzzle.view.deal, list[str]()
    if origin := puzzle.origin:
        told.append(Text("It is from your match of {day}, deal {n}.", day=day_of(origin.started), n=origin.number))
    gone, unseen = view.known(sum(deal.taken)), view.rules.pack & ~mask_of(view.faces.values())
    if deal.tricks and picture(deal, view.known).points is None:
        counted = view.counted(deal.side(view.seat))
        told.append(Text("Points that you have seen in your tricks: {points}.", points=counted))
    if 0 < unseen.bit_count() <= gone.bit_count():
        told.append(Text("You have not seen: {cards}", cards=card_names(unseen)))
    elif gone:
        told.append(Text("Gone so far: {cards}", cards=card_names(gone)))
    elif not deal.tricks:
        told.append(Text("No trick has been taken yet."))
    return joined(told, " ")


def story(events: Iterable[Event]) -> list[str]:
    """Each trick with who played what, and every move that is no part of a trick."""
    narrator = Narrator()
    told = [(event, narrator.tell(event)) for event in events]
    return [line.text for event, lines in told if _belongs_to_the_story(event) for line in lines]


def _belongs_to_the_story(event: Event) -> bool:
    if isinstance(event, Moved):
        return event.move.partition(" ")[0] not in ("play", "fold")
    return isinstance(event, TrickTaken)


def refusal(puzzle: Puzzle, move: str) -> str:
    if move not in puzzle.costs:
        return Text("{move} is no answer to a puzzle; choose another move", move=move)
    loss = f"{puzzle.costs[move]:.1f}"
    return Text("Not the best: {move} costs {loss} of a deal. Try again, or take a hint.", move=move, loss=loss)


def solution(puzzle: Puzzle, move: str, why: str) -> str:
    told: list[str] = [Text("The best move: {move}.", move=move), why]
    if equals := [other for other in puzzle.best if other != move]:
        told.append(Text("As good: {moves}.", moves=", ".join(equals)))
    if puzzle.origin:
        told.append(Text("Your move in the match: {move}.", move=puzzle.slip))
    return joined(told, " ")
