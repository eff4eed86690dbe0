"""What the full screen remembers between frames, and how news and the player change it. No terminal is needed."""

import time
from collections import deque
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from kozel_plugins.text import Text

from ..home.config import Config
from ..language.translation import say
from ..session.scene import Backdrop, Choice, LobbyScene, PickerScene, Scene, Selection, TableScene, WaitingScene
from ..table import events as e
from ..table.stats import Stats
from ..table.summary import History
from ..turns import picking
from ..wording.analysis import report_lines
from ..wording.events import AnyEvent
from ..wording.narrator import Line, Narrator
from ..wording.results import result_lines
from ..wording.stats import stats_lines
from ..wording.talk import Talk
from .views import LastScreen, TableView, TextView, View

LOG_LINES = 1000
LONGEST_MESSAGE = 200
"""An answer with more characters than this, or more than two lines, gets the whole screen."""


class State:
    """`message` stays above the prompt until the player acts or is asked to move. `typed` is not yet sent."""

    def __init__(self, send: Callable[[str, Selection], object], config: Config) -> None:
        self._send, self.config = send, config
        self.scene = Scene(WaitingScene(""))
        self.log: deque[Line] = deque(maxlen=LOG_LINES)
        self.message: Sequence[Line] = ()
        self.focus: str | None = None
        self.picked: tuple[int, ...] = ()
        self.typed = ""
        self.overlay: TextView | e.Review | e.Invited | None = None
        self.held_until = 0.0
        self._held: e.TrickTaken | TableView | None = None
        self._ending: LastScreen | None = None
        self._history: History | None = None
        self._table: TableScene | None = None
        self._talk = Talk()
        self._narrator = Narrator("table")

    @property
    def choices(self) -> tuple[Choice, ...]:
        return self.scene.place.choices if isinstance(self.scene.place, TableScene) else ()

    @property
    def chosen(self) -> tuple[int, ...]:
        """The cards that Enter would play."""
        return picking.only_set(self.choices) or self.picked

    @property
    def alarms(self) -> set[float]:
        """When the screen changes with no news."""
        return {self.held_until, self._talk.quiet_at}

    @property
    def must_type(self) -> bool:
        """A question has no buttons. What it asks about, such as a drop-in's source, stays until it is answered."""
        return self.scene.question is not None and not self.scene.answers

    @property
    def view(self) -> View:
        place, held = self.scene.place, self._held if time.monotonic() < self.held_until else None
        if self.overlay:
            return self.overlay
        if isinstance(held, TableView):
            chat = {name: line for name, line in self._talk.said.items() if line.kind == "chat"}
            return replace(held, said={**held.said, **chat})
        if not isinstance(place, TableScene):
            ending = self._ending and replace(self._ending, lobby=place if isinstance(place, LobbyScene) else None)
            return self._history or ending or place
        said, raised = self._talk.said, self.chosen or picking.typed_cards(self.typed)
        if held is None or place.picture is None:
            return TableView(place, said=said, raised=raised)
        picture = replace(place.picture, trick=held.piles, best=held.winner)
        caption = Text("{name} takes the trick.", name=place.names[held.winner])
        unseen_lead = bool(place.picture.trick)
        scene = replace(place, picture=picture, choices=() if unseen_lead else place.choices)
        return TableView(scene, caption, said, raised)

    def hear(self, events: Sequence[AnyEvent], scene: Scene) -> None:
        if type(scene.place) is not type(self.scene.place):
            is_inviting = isinstance(self.overlay, e.Invited) and not isinstance(scene.place, TableScene)
            self.overlay = self.overlay if is_inviting else None
            self._history, self.focus, self.message = None, None, ()
        if scene.question != self.scene.question:
            self.focus, self.overlay = None, None
        if isinstance(scene.place, TableScene):
            scene = replace(scene, place=_with_sixes(scene.place, self.config))
        self.scene = scene
        answer: list[Line] = []
        for event in events:
            self._note(event)
            for line in self._narrator.tell(event):
                if line.is_answer:
                    answer.append(line)
                if line.is_logged:
                    self.log.append(line)
                if line.is_urgent:
                    self.message = [line]
        if answer:
            self._show(answer)
        if isinstance(scene.place, TableScene):
            self._follow(scene.place)

    def submit(self, line: str) -> None:
        """The session interprets the line, in the light of what is selected here."""
        self.message = ()
        self._send(line, Selection(self.picked, self.overlay if isinstance(self.overlay, e.Review) else None))

    def close(self) -> None:
        """Put away whatever is uppermost."""
        if self.overlay:
            beneath = self.overlay.next if isinstance(self.overlay, TextView) else None
            self.overlay = self.overlay if self.must_type else beneath
        elif self.release():
            pass
        elif self.scene.answers:
            self.submit("no")
        elif isinstance(self.scene.place, PickerScene):
            self.submit("done")
        else:
            self._history = self._ending = None
            self.picked, self.message, self.focus = (), (), None
        if isinstance(self.view, Backdrop):
            self.submit("quit")

    def release(self) -> bool:
        """End the pause after a trick or a deal. True if it hid something that the player should see first."""
        view = self.view
        self.held_until = 0.0
        return isinstance(view, TableView) and bool(view.caption) and not view.scene.choices

    def toggle(self, card: int) -> None:
        """A card that cannot go with those already picked takes their place."""
        self.message = ()
        if card in self.picked:
            self.picked = tuple(other for other in self.picked if other != card)
        elif self.choices and not picking.usable(self.choices, [*self.picked, card]):
            self.picked = (card,)
        else:
            self.picked += (card,)

    def click(self, card: int) -> None:
        if not self.picked and (move := picking.move_on_click(self.choices, card)):
            self.submit(move)
        else:
            self.toggle(card)

    def enter(self, card: int | None) -> None:
        if move := picking.move_on_enter(self.choices, self.chosen, card):
            self.submit(move)
        elif card is not None:
            self.toggle(card)

    def scroll(self, down: int, hidden_rows: int) -> None:
        """Scrolling up opens the whole log, and scrolling past its end closes it."""
        reading = self.overlay
        if isinstance(reading, TextView):
            scrolled = min(reading.scrolled, hidden_rows) + (-down if reading.from_end else down)
            past_the_end = reading.from_end and down > 0 and reading.scrolled == 0
            self.overlay = None if past_the_end else replace(reading, scrolled=max(0, min(scrolled, hidden_rows)))
        elif down < 0 and reading is None:
            self.overlay = TextView(Text("The log"), tuple(self.log), from_end=True)

    def step(self, moves: int, deals: int) -> None:
        if isinstance(self.overlay, e.Review):
            self.overlay, self.message = self.overlay.stepped(moves, deals), ()

    def _follow(self, table: TableScene) -> None:
        """A new hint is made ready for Enter, and cards that have left the hand are no longer picked."""
        if (hint := table.hint) and self._table and hint != self._table.hint:
            self.picked, self.focus = picking.typed_cards(hint.text), hint.word
            self.release()
        if self._table and self._table.away and not table.away:
            self.message = ()
        if any(matter.kind == "vote" for matter in table.matters):  # what is voted on matters more than why
            self._keep_message(lambda line: line.kind not in ("waiting", "over_time"))
        if self._table and self.focus == picking.only_word(self._table.choices) != picking.only_word(table.choices):
            self.focus = None  # or a second Enter would answer the next question too
        hand = table.picture.hands[table.seat].cards if table.picture else 0
        self._table, self.picked = table, tuple(card for card in self.picked if hand >> card & 1)

    def _note(self, event: AnyEvent) -> None:
        table = self._table
        match event:
            case e.Moved(seat, move):
                self._keep_message(lambda line: not line.is_hold_up)
                if table and not table.watching and seat == table.seat and move != "pass":
                    self.picked, self.focus = (), None
                    self._keep_message(lambda line: line.kind == "time_up")
                self._talk.move(self._narrator.names[seat], move)
            case e.Acted():
                self._ending = None
                if not self.must_type and not isinstance(self.scene.place, Backdrop):
                    self.overlay, self.held_until = None, 0.0
            case e.Chat(name, text):
                self._talk.chat(name, text)
            case e.YourTurn(legal=legal, seconds=seconds):
                self._keep_message(lambda line: line.kind in ("time_up", "announcement"))
                self.focus = picking.only_word(self.choices) or self.focus
                if seconds is not None and "declare" in " ".join(legal):  # nothing may hide a window
                    self.message, self.overlay = (), self.overlay if self.must_type else None
                    self.held_until = 0.0 if isinstance(self._held, TableView) else self.held_until
            case e.TrickTaken():
                self._talk.forget_moves()
                self._hold(event, self.config.pauses.trick)
            case e.DealOver():
                if table:
                    self._hold(self._final(table, event), self.config.pauses.deal)
                self._talk.forget_moves()
                self._keep_message(lambda line: not line.is_hold_up)
                self.picked, self.focus = (), None
            case e.Started() | e.Notice(kind="undo"):
                self._talk.forget_moves()
                self._ending, self.picked, self.focus = None, (), None
                if isinstance(self.scene.place, TableScene) and self.scene.place.exercise:
                    self.overlay, self.held_until = None, 0.0
            case e.Problem(refusal=True) if table and table.exercise:
                self.picked = ()
            case e.MatchOver() if table:
                self._ending = LastScreen(event, table)
            case History():
                self._history, self.focus = event, None
            case Stats():
                self.overlay = TextView(Text("stats"), tuple(Line("notice", say(text)) for text in stats_lines(event)))
            case e.Review() | e.Invited():
                self.overlay = event
            case e.Analysed(review):
                lines = [*report_lines(review.marks), "", Text("Enter opens the review, with each choice marked.")]
                told = tuple(Line("notice", say(text)) for text in lines)
                self.overlay = TextView(Text("Analysis"), told, next=review)

    def _keep_message(self, is_current: Callable[[Line], bool]) -> None:
        self.message = list(filter(is_current, self.message))

    def _final(self, table: TableScene, over: e.DealOver) -> TableView:
        result = tuple(result_lines(over, self._narrator.seat))
        moves = {name: line for name, line in self._talk.said.items() if line.kind != "chat"}
        exercise = self.scene.place.exercise if isinstance(self.scene.place, TableScene) else None
        return TableView(replace(table.after(over), exercise=exercise), result[0], moves, result=result)

    def _hold(self, held: e.TrickTaken | TableView, seconds: float) -> None:
        self._held, self.held_until = held, time.monotonic() + seconds

    def _show(self, answer: Sequence[Line]) -> None:
        review = self.overlay.next if isinstance(self.overlay, TextView) else self.overlay
        review = review if isinstance(review, e.Review) else None
        if len(answer) > 2 or sum(len(line.text) for line in answer) > LONGEST_MESSAGE:
            self.overlay = TextView("", tuple(answer), next=review)
        else:
            self.message = answer


def _with_sixes(table: TableScene, config: Config) -> TableScene:
    fits = len(table.score) == 2 and table.target == 12
    return replace(table, sixes=True) if config.score == "sixes" and fits else table
