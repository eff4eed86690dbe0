"""The player's own moves, and the commands that help to choose one."""

from collections.abc import Callable
from functools import partial
from random import Random

from kozel_plugins.engine import (
    Ambiguous,
    BadInput,
    IllegalMove,
    Meaning,
    Move,
    Typed,
    View,
    card_name,
    parse_move,
)
from kozel_plugins.text import Text

from ...language.faces import as_seen
from ...language.words import english, meant, yes_or_no
from ...study.coach.hints import Hint
from ...study.coach.unseen import unseen_lines
from ...table.events import Notice
from ...table.seat import PlayedTable
from ...turns.picking import Choice
from ...turns.quiet_round import move_in
from ...turns.turns import Turns
from ...wording import explaining
from ..line_timing import TURN
from ..session import OpenQuestion, Session
from .declaring import command


class MoveCommands:
    def __init__(self, session: Session, peer: PlayedTable, turns: Turns) -> None:
        self._session, self._peer, self._rules, self._turns = session, peer, peer.rules, turns
        self._words = {word for verb in peer.rules.words for word in verb.split()}
        self._hint: tuple[View, Move] | None = None
        self._question: OpenQuestion | None = None
        turns.on_time_up = self._withdraw_question

    @property
    def choices(self) -> tuple[Choice, ...]:
        asked = self._turns.asked
        return tuple(Choice.of(asked, move) for move in asked.legal) if asked else ()

    @property
    def hinted(self) -> Choice | None:
        return Choice.of(*self._hint) if self._hint and self._hint[0] is self._turns.asked else None

    def with_selected_cards(self, line: str) -> str:
        """A move's word that is typed alone means the cards that the player has picked on the screen."""
        word, cards = english(line), self._session.selection.cards
        takes_cards = any(choice.cards and choice.word == word for choice in self.choices)
        return " ".join([word, *map(card_name, cards)]) if takes_cards else line

    def is_legal(self, line: str) -> bool:
        """Such a line is a move even if a command has its word: a later release may add one beside any drop-in."""
        if (view := self._turns.asked) is None:
            return False
        try:
            move_in(view, self.read(line))
        except (BadInput, IllegalMove):
            return False
        return True

    def make(self, line: str) -> None:
        """A word is enough if only one set of cards can go with it.

        Raises BadInput if the line is no move at all, and IllegalMove if it is none now.
        """
        if self._turns.is_a_late_answer(line):
            self._session.emit(Notice(Text("That answer came after its turn was over, and changes nothing.")))
            return
        self._session.timing.answer(TURN)
        try:
            typed = self.read(line)
        except Ambiguous as error:
            if self._session.options.scripted:
                raise
            self._ask_which(error.meanings)
            return
        if self._stop_beforehand(typed):
            return
        view = self._asked()
        fitting = [move for move in view.legal if move.verb.word == typed.word]
        move = fitting[0] if len(fitting) == 1 and not typed.cards else move_in(view, typed)
        if breach := view.breach(move):
            warning = Text("That breaks a duty, and you may be accused: {duty}.", duty=breach)
            self._confirm(move, warning, partial(self._play, view, move))
        elif move.verb.means in (Meaning.CLAIM, Meaning.GAMBLE):
            self._confirm(move, explaining.warning_about(move.verb), partial(self._play, view, move))
        else:
            self._play(view, move)

    def read(self, line: str) -> Typed:
        hand = self._turns.asked.hand if self._turns.asked else None
        return parse_move(as_seen(line), self._rules.words, explaining.MOVES, hand)

    def _stop_beforehand(self, typed: Typed) -> bool:
        """A person in a match may call "Stop!" ahead of its round."""
        turns, is_a_stop = self._turns, typed.word == "declare" and not typed.cards and "declare" in self._words
        if turns.asked or turns.clock is None or not (is_a_stop and self._session.options.live):
            return False
        turns.stop.once = True
        turns.look_again()
        self._session.answer(Text("You will declare at the next Stop, if your hand allows it."))
        return True

    def _ask_which(self, meanings: list[str]) -> None:
        """An answer may be one of these moves, the end of one, or any other."""
        legal = [move for move in meanings if self.is_legal(move)]
        if len(legal) < 2:
            return self.make((legal or meanings)[0])  # with none, that says why not

        def answered(line: str) -> None:
            if line and yes_or_no(line) is not False:
                ends = {move.split()[-1]: move for move in legal}
                self.make(ends.get(meant(line, ends) or "", line))

        self._session.ask(Text("Which: {moves}?", moves=", ".join(legal)), answered, tuple(legal))
        self._question = self._session.question
        return None

    def _confirm(self, move: Move, warning: str, action: Callable[[], object]) -> None:
        self._turns.check(str(move))
        self._session.confirm(warning, action)
        self._question = self._session.question

    def _withdraw_question(self) -> None:
        """A question about a move goes when the time for the move is up."""
        if self._session.question and self._question and self._session.question.text == self._question.text:
            self._session.withdraw_question()

    def _asked(self) -> View:
        if self._turns.asked is None:
            raise IllegalMove(self._turns.out_of_turn)
        return self._turns.asked

    def _play(self, view: View, move: Move) -> None:
        if view is not self._asked():
            raise IllegalMove(Text("the table has moved on; choose again"))
        self._turns.play(move)

    def _ask_the_coach(self) -> View:
        if not self._peer.terms.hints:
            raise IllegalMove(Text("hints are off at this table"))
        view = self._asked()
        self._turns.has_taken_a_hint = not self._peer.is_alone
        return view

    @command("hint", Text("the best move, and why"), when=lambda self: self._peer.terms.hints)
    def hint(self, rest: str) -> None:
        view, self._hint = self._ask_the_coach(), None

        def tell(hint: Hint) -> None:
            if view is self._turns.asked:
                self._hint = view, hint.move
                self._session.answer(Text("Hint: {move}. {why}", move=str(hint.move), why=hint.why))

        self._session.in_background(partial(self._turns.hint, view), tell)

    @command(
        "unseen", Text("where the cards that you have not seen probably are"), when=lambda self: self._peer.terms.hints
    )
    def unseen(self, rest: str) -> None:
        view = self._ask_the_coach()

        def tell(lines: list[str]) -> None:
            if view is self._turns.asked:
                self._session.answer(*lines)

        self._session.in_background(partial(unseen_lines, view, Random(), self._peer.names), tell)

    @command(
        "stop always|never|ask",
        Text("answer every round of Stop in advance"),
        "stop always",
        "stop never",
        "stop ask",
        when=lambda self: "declare" in self._words,
    )
    def stop(self, rest: str) -> None:
        answer = english(rest)
        if not answer:
            return self.make("declare")
        if answer not in ("always", "never", "ask"):
            raise BadInput(Text("write it so: {usage}", usage="stop always, stop never, stop ask"))
        self._turns.stop.setting, self._turns.stop.once = answer, False
        self._turns.look_again()
        return self._session.answer(Text("From now on: stop {answer}.", answer=answer))
