"""What is round every screen: the title bar, the message or question, the prompt's sign and the bar of keys."""

from collections.abc import Sequence
from typing import NamedTuple, assert_never

from kozel_plugins.text import Text

from ...language.translation import joined, say
from ...language.words import named, spoken
from ...session.scene import Backdrop, FoyerScene, LobbyScene, PickerScene, WaitingScene
from ...table.events import Invited, Review
from ...table.summary import History
from ...wording.narrator import KEPT, Line, LineKind
from ..buttons import Button, Close, typing
from ..canvas import Area, Page, Span, at_most, width_of, wrapped
from ..console import ascii_only
from ..state import State
from ..views import LastScreen, TableView, TextView, View
from . import foyer, goats, history, invitation, lobby, picker, reading, review, table

PROMPT_COLUMN, PROGRESS_WIDTH = 3, 30
SHORTCUTS = {
    "F1": ("help", Text("help")),
    "F2": ("rules", Text("rules")),
    "F3": ("hint", Text("hint")),
    "F4": ("why", Text("why")),
}


class _Framing(NamedTuple):
    """`keys` are pairs of a key and what it does. Without a message, `task`, `advice` and `goal` share its lines."""

    title: Sequence[str]
    corner: str = ""
    advice: str = ""
    keys: Sequence[tuple[str, str]] = ()
    task: str = ""
    goal: str = ""


def compose(state: State, width: int, height: int) -> Page:
    page = _compose(state, Page(width, height, state.focus))
    if state.focus is not None and page.focused is None:  # that button has gone, so the screen chooses another
        return _compose(state, Page(width, height, None))
    return page


def _compose(state: State, page: Page) -> Page:
    area, view, scene = page.area, state.view, state.scene
    if scene.question is not None:
        page.focus = page.focus or ""
    message = _message(state, area.width - 2)[: max(1, area.height // 3)]
    reserved = max(1 + (area.height >= 24), len(message) if isinstance(view, TextView) else 0)
    framing = _draw(area.part(0, 1, height=area.height - 3 - reserved), view, state)
    _title_bar(area.part(height=1).painted("bar").inset(), framing)
    message = message or _advice(framing, area.width - 2, reserved + isinstance(view, LobbyScene))
    box = area.part(0, area.height - 2 - len(message), height=len(message)).painted("").inset()
    box.put_rows(0, message)
    area.put(1, area.height - 2, [("accent", "›")])
    _key_bar(area.part(0, area.height - 1).painted("bar").inset(), framing.keys)
    if scene.question is not None:  # the next line answers it, so no other button may send one
        page.menu.clear()
        page.clickable.clear()
        if scene.answers:
            box.buttons(0, len(message) - 1, [typing(answer, spoken(answer)) for answer in scene.answers])
    return page


def _draw(body: Area, view: View, state: State) -> _Framing:
    choose, go, back = ("←↑↓→", Text("choose")), ("Enter", Text("go")), ("Esc", Text("back"))
    keys: list[tuple[str, str]]
    turn = Text("It is your turn; Esc returns to the table.") if state.choices else ""
    match view:
        case FoyerScene():
            advice = foyer.draw(body, view)
            return _Framing(["Kozel"], view.name, advice, [choose, go, *_shortcuts("F1")])
        case PickerScene():
            keys = [choose, ("Enter", Text("tick")), *([] if view.form else [("PgUp PgDn", Text("scroll"))]), back]
            return _Framing([named(view.game), Text("house rules")], "", picker.draw(body, view), keys)
        case LobbyScene():
            advice = lobby.draw(body, view, state.log)
            keys = [choose, go, ("PgUp", Text("log")), *_shortcuts("F1", "F2")]
            title = [view.room.name, named(view.room.terms.game)]
            return _Framing(title, lobby.invitation(view, body.width), advice, keys)
        case TableView(scene):
            advice = table.draw(body, view, state.log)
            keys = [("←→", Text("choose")), (Text("Space"), Text("pick")), ("Enter", Text("play"))]
            if scene.watching:
                keys = [("←→", Text("choose")), go, ("PgUp", Text("log"))]
            keys += _shortcuts(*(key for key in SHORTCUTS if scene.hints or key != "F3"))
            title = [named(scene.game), Text("deal {number}", number=scene.number)]
            if scene.exercise:
                title[1] = scene.exercise.title
            task = scene.exercise.task if scene.exercise else ""
            goal = "" if scene.sheet else scene.goal  # after the first deal it is left to help
            return _Framing(title, table.trumps_and_stock(scene), advice, keys, task, goal)
        case Review():
            scene = review.draw(body, view)
            deals = [("↑↓", Text("deal"))] if len(view.deals) > 1 else []
            keys = [("←→", Text("move")), *deals, ("Home End", Text("first, last")), *_shortcuts("F4"), back]
            title = [named(view.game), review.position(view)]
            return _Framing(title, table.trumps_and_stock(scene), keys=keys, task=turn or review.advice(view))
        case LastScreen():
            goats.draw(body, view, state.log)
            title, record = [named(view.table.game), Text("the match is over")], view.over.record
            return _Framing(title, "", KEPT if record else "", [choose, go, back])
        case History():
            keys = [("↑↓ PgUp PgDn", Text("choose")), go, back]
            return _Framing(["Kozel", Text("history")], "", history.draw(body, view), keys)
        case TextView():
            position = reading.draw(body, view)
            return _Framing([view.title or "Kozel"], position, turn, [("↑↓ PgUp PgDn", Text("scroll")), back])
        case Backdrop():
            return _Framing(["Kozel"], keys=[back])
        case WaitingScene(text):
            body.centre(body.height // 2, [("dim", text)])
            return _Framing(["Kozel"], keys=[("Ctrl-C", Text("quit"))])
        case Invited():
            invitation.draw(body, view, has_blocks=not ascii_only(state.config))
            return _Framing(["Kozel", Text("phones")], advice=view.url, keys=[back])
        case _:
            assert_never(view)


def _message(state: State, width: int) -> list[list[Span]]:
    """A question comes last, with a free line under it if it has buttons."""
    rows = reading.rows_of(state.message, width)
    if progress := state.scene.progress:
        done = progress[0] * PROGRESS_WIDTH // progress[1]
        rows.append([("accent", Text("Working")), ("accent", " " + "■" * done), ("dim", "░" * (PROGRESS_WIDTH - done))])
    if state.scene.question is not None:
        rows += wrapped([("accent", state.scene.question)], width)
        if state.scene.answers:
            rows.append([])
    return rows


def _advice(framing: _Framing, width: int, most: int) -> list[list[Span]]:
    """The first line, a task or else the goal, has the advice under it if both fit. Only the goal yields to it."""
    above = _rows("task", framing.task, width) or _rows("advice", framing.goal, width)
    advice = _rows("advice", framing.advice, width)
    if len(above) + len(advice) <= most:
        return above + advice
    return at_most(above if framing.task else advice or above, most, width)


def _rows(kind: LineKind, text: str, width: int) -> list[list[Span]]:
    return reading.rows_of([Line(kind, say(text))], width) if text else []


def _shortcuts(*keys: str) -> list[tuple[str, str]]:
    return [(key, SHORTCUTS[key][1]) for key in keys]


def _title_bar(bar: Area, framing: _Framing) -> None:
    first, *rest = framing.title
    end = bar.part(bar.width // 4).right(0, [("", framing.corner)]) + bar.width // 4
    bar.part(width=end).put(0, 0, [("accent", first), ("", joined(["", *rest], " · "))])


def _key_bar(bar: Area, keys: Sequence[tuple[str, str]]) -> None:
    hints = {key: [("strong", key), ("", " "), ("dim", text), ("", "  ")] for key, text in keys}
    for key in ("F4", "F2", *hints):  # the least needed go first, where not all fit
        if key not in ("F1", "Esc") and sum(map(width_of, hints.values())) > bar.width + 2:
            hints.pop(key, None)
    x = 0
    for key, spans in hints.items():
        action = SHORTCUTS[key][0] if key in SHORTCUTS else Close() if key == "Esc" else None
        x = bar.put(x, 0, spans[:-1], Button(key, key, action) if action else None) + 2
