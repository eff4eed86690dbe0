"""The one place that knows every phase. Each way in raises before anything has changed, or gives the next phase.

A phase is imported where it is used, so that the first screen waits for no other.
"""

from typing import assert_never

from ..evening.user import BackToLobby, Leave, NewMatch, Rejoin, TakeOver, TakeSeat
from .destinations import (
    Away,
    Browse,
    Choose,
    Destination,
    FirstScreen,
    Learn,
    NewTable,
    Practice,
    Resume,
    Search,
    Solve,
    Try,
    Visit,
)
from .phase import Phase
from .phases.foyer import Foyer
from .session import Session


def enter(session: Session, destination: Destination) -> Phase:
    match destination:
        case FirstScreen():
            return Foyer(session)
        case Choose(rules):
            from .phases.choosing import ChoosingRules

            return ChoosingRules(session, rules)
        case Search():
            from .phases.seeking import Seeking

            return Seeking(session, destination)
        case Browse(what):
            from .phases.browsing import Browsing

            return Browsing(session, what)
        case Learn() | Practice() | Try():
            return _exercise(session, destination)
        case Solve(puzzles, puzzle, repeated):
            from .phases.puzzling import FindingPuzzle, Puzzling

            return Puzzling(session, puzzles, puzzle, repeated) if puzzle else FindingPuzzle(session, puzzles)
        case NewTable() | Visit() | Resume() | NewMatch() | TakeSeat() | BackToLobby() | TakeOver() | Rejoin():
            from .table_transitions import enter_table

            return enter_table(session, destination)
        case Away() | Leave():
            return Phase(session)
        case _:
            assert_never(destination)


def is_to_play(session: Session, destination: Destination) -> bool:
    if isinstance(destination, NewMatch):
        return session.seated.credentials.member in destination.pact.roster.members
    return isinstance(destination, TakeSeat)


def _exercise(session: Session, wanted: Learn | Practice | Try) -> Phase:
    from .phases.learning import Learning
    from .phases.practising import Practising

    if isinstance(wanted, Learn):
        return Learning(session, wanted.lesson)
    return Practising.written(session, wanted) if isinstance(wanted, Practice) else Practising.reviewed(session, wanted)
