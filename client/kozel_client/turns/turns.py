"""Asks the player, or sets a bot to work, whenever a seat of this machine is to move."""

import math
from collections.abc import Callable
from functools import partial
from random import Random

from kozel_plugins.engine import Move, RuleError, View, is_a_pass
from kozel_plugins.text import Text

from ..bots import make_bot
from ..bots.effort import Effort
from ..bots.simple import safe_move
from ..language.words import spoken
from ..study.coach.hints import Hint, hint_for
from ..table.clock import Clock
from ..table.events import DealOver, Event, Moved, Notice, Problem, TrickTaken, YourTurn
from ..table.peer import Peer, Turn
from ..table.seat import PlayedTable
from .player import Player
from .quiet_round import parts_of
from .round_answers import PlannedMove, RoundAnswers
from .unasked import StopAnswers, unasked_move, visibly_forced

AUTO_THINK_MS = 100
"""With --auto a match should pass without pauses."""
LEAST_THINK_MS = 100
"""Longer than any bot needs that does not search."""


class Turns:
    """Where others could time this machine, nothing is answered sooner because a hand leaves no choice."""

    out_of_turn = Text("it is not your turn; wait for it")

    def __init__(self, player: Player, peer: PlayedTable, clock: Clock | None = None) -> None:
        self._player, self._peer = player, peer
        self.stop = StopAnswers(player.config.stop)
        self.clock, self.has_taken_a_hint = clock, False
        self._rounds: RoundAnswers | None = None
        if clock and isinstance(peer, Peer):
            self._rounds = RoundAnswers(player, peer, clock, self.stop, self._set_thinking)
        self._asked: View | None = None
        self.on_time_up: Callable[[], object] = lambda: None
        self._turn: Turn | None = None
        self._planned: PlannedMove | None = None
        self._has_moved = False
        self._pause = self._not_before = 0.0

    @property
    def asked(self) -> View | None:
        """The player's view while a move is awaited from the player."""
        return self._asked or (self._rounds.asked or self._rounds.next_turn if self._rounds else None)

    def heard(self, event: Event) -> None:
        """A bot lets a person read what has happened before it moves."""
        pauses = self._player.config.pauses
        if isinstance(event, Moved) and event.move != "pass":
            self._pause = max(self._pause, pauses.move)
        elif isinstance(event, TrickTaken):
            self._pause = max(self._pause, pauses.trick)
        elif isinstance(event, DealOver):
            self._pause = max(self._pause, pauses.deal)
            self.stop.once = False
            self._announce_hints()

    def reconsider(self) -> None:
        self._forget_the_turn()
        self.look_again()

    def look_again(self) -> None:
        """The player has answered "Stop!" beforehand. No bot begins to think afresh, which would take longer."""
        if self._asked:
            self._forget_the_turn()
        if self._rounds:
            self._rounds.reconsider()

    def tick(self, now: float) -> float:
        """When to be called again; at once if a move has been given to the peer."""
        options, rounds = self._player.options, self._rounds
        if self._pause and options.live and not options.auto:
            self._not_before = max(self._not_before, now + self._pause)
        self._pause = 0.0
        wake = self.clock.tick(now, self._not_before) if self.clock else math.inf
        if rounds:
            wake = min(wake, rounds.follow(now, self._not_before))
        if (turn := self._peer.turn) != self._turn:
            self._forget_the_turn()
            self._turn = turn
            if turn:
                self._begin(turn, now)
        if turn is None or self._has_moved:
            return wake
        is_in_a_round = rounds is not None and rounds.has_the_turn
        is_hurried = self.clock and self.clock.has_run_out and not (rounds and is_in_a_round and rounds.is_timed)
        if self.asked and is_hurried and self._move_in_time(self.asked):
            return now
        planned = rounds.answer_now(now) if rounds and is_in_a_round else self._planned
        if planned is None:
            return wake
        is_shown = planned.move is not None and not is_a_pass(planned.move.verb)
        if now < (due := max(planned.due, self._not_before if is_shown and planned.due else 0.0)):
            return min(wake, due)
        if planned.move is None:
            return wake
        self._make(planned.move)
        return now

    def play(self, move: Move) -> None:
        """The player's answer to what is `asked`."""
        if self._asked is None and self._rounds:
            self._rounds.answer(move)
            self._player.wake()
        else:
            self._make(move)
            self._not_before = 0.0  # a player who moves has finished reading

    def is_a_late_answer(self, line: str) -> bool:
        return self._rounds is not None and self._rounds.late_answers.takes(line, self.asked)

    def check(self, move: str) -> None:
        """A lesson raises IllegalMove for a move that is not the one that it teaches."""

    def unasked(self, view: View) -> Move | None:
        autoplay = self._player.config.autoplay
        spared = visibly_forced(view, autoplay) if self._is_observed else unasked_move(view, "ask", autoplay)
        return self.stop.answer(view) or spared

    def hint(self, view: View) -> Hint:
        """Runs on a worker's thread."""
        effort = Effort(self._player.options.think or self._player.config.think)
        parts = [part for part in parts_of(view) if len(part.legal) > 1] or [parts_of(view)[-1]]
        hints = [hint_for(part, Random(), effort.share(1 / len(parts)), names=self._peer.names) for part in parts]
        return next((hint for hint in hints if not is_a_pass(hint.move.verb)), hints[0])

    def think(self, level: str, view: View) -> Move:
        """Runs on a worker's thread."""
        return make_bot(level, think_ms=self._think_ms).choose(view)

    @property
    def _think_ms(self) -> int:
        options, usual = self._player.options, self._player.config.think
        return options.think or (min(usual, AUTO_THINK_MS) if options.auto else usual)

    @property
    def _is_observed(self) -> bool:
        return self._rounds is not None and self._rounds.is_observed

    def _forget_the_turn(self) -> None:
        self._turn, self._asked, self._planned, self._has_moved = None, None, None, False

    def _begin(self, turn: Turn, now: float) -> None:
        peer, rounds = self._peer, self._rounds
        view = peer.view(turn.seat)
        assert view is not None
        try:
            legal = view.moves_due()
            prompt = view.prompt
            if rounds and rounds.has_the_turn:
                return
            self._planned, self._asked = rounds.take_next() if rounds else (None, None)
            if self._planned or self._asked:
                return
            if self._player.options.auto or turn.seat != peer.seat or peer.is_leaving:
                self._planned = self._set_thinking(view, now, math.inf)
            elif move := self.unasked(view):
                self._make(move)
                self._player.wake()
            else:
                self._asked = view
                seconds = self.clock.seconds if self.clock else None
                self._player.emit(YourTurn(view.hand, tuple(map(str, legal)), seconds, prompt))
        except RuleError as error:
            peer.halt(error.text)

    def _make(self, move: Move) -> None:
        assert self._turn is not None
        if self._turn.seat == self._peer.seat:
            if self._rounds:
                self._rounds.moved(move)
            if not is_a_pass(move.verb):
                self._announce_hints()
        self._peer.play(self._turn, move)
        self._asked, self._planned, self._has_moved = None, None, True

    def _announce_hints(self) -> None:
        """This never goes with a pass, since only a hand that had a choice could have taken a hint."""
        if self.has_taken_a_hint:
            self.has_taken_a_hint = False
            self._peer.mention("hint")

    def _set_thinking(self, view: View, now: float, most_ms: float) -> PlannedMove:
        """Where others could time it, a bot takes all its time, unless everybody can see that it had no choice."""
        auto = self._player.options.auto if view.seat == self._peer.seat else None
        level, planned = auto or self._peer.level_of(view.seat), PlannedMove(now)
        if self._is_observed and visibly_forced(view, autoplay=True) is None:
            planned.due += max(LEAST_THINK_MS, self._think_ms if level == "strong" else 0) / 1000
        if len(view.legal) == 1:
            planned.move = view.legal[0]
        else:
            work = partial(self._think_safely, level, view, most_ms)
            self._player.in_background(work, partial(self._take_move, planned))
        return planned

    def _move_in_time(self, view: View) -> bool:
        """False if every move is one that only the player may make."""
        player, move = self._player, safe_move(view)
        if move is None:
            return False
        self.on_time_up()
        player.emit(
            Notice(Text("Your time is up, and the move is made for you: {move}", move=spoken(str(move))), "time_up")
        )
        self.play(move)
        return True

    def _think_safely(self, level: str, view: View, most_ms: float) -> tuple[Move, str | None]:
        """A plugin that fails only in a bot's imagination does not stop the table."""
        try:
            if most_ms < self._think_ms:
                return make_bot(level, think_ms=int(most_ms)).choose(view), None
            return self.think(level, view), None
        except RuleError as error:
            return view.legal[0], error.text

    def _take_move(self, planned: PlannedMove, outcome: tuple[Move, str | None]) -> None:
        planned.move, fault = outcome
        if fault:
            self._player.emit(Problem(fault))
