"""The table: the felt and the hand on the left, the score and the log on the right."""

from collections.abc import Reversible, Sequence

from kozel_plugins.engine import card_name
from kozel_plugins.text import Text

from ...language.faces import SUIT_SIGNS
from ...language.translation import joined, say
from ...session.scene import Exercise, TableScene
from ...turns import picking
from ...wording.explaining import MOVES, SUIT_NAMES
from ...wording.narrator import Line, no_choice
from ..canvas import Area, wrapped
from ..cards import LARGE, MEDIUM, SMALL, face, with_suits
from ..views import TableView
from . import felt, hand, matters, score
from .reading import draw_log, heading

LEAST_WIDTH, LEAST_HEIGHT = 72, 19
"""With less room than this, cards are one line high."""


def draw(area: Area, view: TableView, log: Reversible[Line]) -> str:
    """Returns advice for the choice at hand."""
    if area.width < LEAST_WIDTH or area.height < LEAST_HEIGHT:
        _draw_compact(area, view, log)
    else:
        _draw_full(area, view, log)
    menu = area.page.menu
    menu[:] = [[button for row in menu for button in row]]  # at the table, up and down belong to the prompt
    return _advice(view, area.page.focus)


def trumps_and_stock(scene: TableScene) -> str:
    picture, parts = scene.picture, list[str]()
    if picture and any(pile.size for pile in (*picture.hands, *picture.trick)):
        sign = (*SUIT_SIGNS, "")[picture.trump] if picture.turned is None else face(picture.turned)[1]
        parts.append(Text("trumps: {suit} {card}", suit=SUIT_NAMES[picture.trump], card=sign))
    if picture and picture.stock:
        parts.append(Text("stock {count}", count=picture.stock))
    if scene.chips:
        parts.append(Text("pot {count}", count=scene.chips.pot))
    return joined(parts, " · ")


def _draw_full(area: Area, view: TableView, log: Reversible[Line]) -> None:
    side = max(26, min(48, area.width * 3 // 10))
    cloth = area.part(width=area.width - side).painted("felt")
    roomy = cloth.width >= 76 and cloth.height >= 27
    size = SMALL if not roomy else LARGE if cloth.height >= 32 else MEDIUM
    rail = size.height + 2 + roomy
    felt.draw(cloth.part(height=cloth.height - rail), view, size if cloth.height >= 35 or not roomy else MEDIUM)
    near = cloth.part(0, cloth.height - rail).painted("felt rail")
    if view.result:
        _draw_result(cloth, view.result, rail)
    else:
        hand.draw(near.part(height=size.height + 1).inset(), view, size)
        hand.draw_moves(near.part(0, rail - 1).inset(), view)
    panel = area.part(cloth.width).inset()
    top = score.draw(panel, view.scene)
    if (exercise := view.scene.exercise) and exercise.text:
        rows = 1 + len(wrapped(with_suits("", say(exercise.text)), panel.width))
        top = max(0, min(top, panel.height - rows))  # a long text covers the foot of the score
        _draw_lesson(panel.part(0, top).painted(""), exercise)
        return
    panel = panel.part(0, top)
    y = matters.draw(panel, view)
    heading(panel, y, Text("Log"))
    draw_log(panel.part(0, y + 1), log)


def _draw_lesson(area: Area, lesson: Exercise) -> None:
    heading(area, 0, lesson.heading)
    area.write(1, with_suits("", say(lesson.text)), most=area.height - 1)


def _draw_result(area: Area, result: Sequence[str], least: int) -> None:
    """At the foot of the area, on as many lines as it needs."""
    styled = [with_suits("" if number else "accent", say(text)) for number, text in enumerate(result)]
    rows = [row for spans in styled for row in wrapped(spans, area.width - 2, indent=2)]
    slate = area.part(0, area.height - max(least, len(rows))).painted("slate").inset()
    slate.put_rows(max(0, slate.height - len(rows)) // 2, rows)


def _draw_compact(area: Area, view: TableView, log: Reversible[Line]) -> None:
    """The hand and its moves come first; the seats, the score and the log get what is left."""
    rows = min(len(view.scene.names), max(0, area.height - 2))
    felt.draw_list(area.part(height=rows).painted("felt").inset(), view)
    if view.result:
        _draw_result(area, view.result, area.height - rows)
        return
    near = area.part(0, rows, height=2).painted("felt rail")
    hand.draw_line(near, view)
    hand.draw_moves(near.part(0, 1), view)
    rest = area.part(0, rows + 2).inset()
    if (exercise := view.scene.exercise) and exercise.text:
        _draw_lesson(rest, exercise)
        return
    rest = rest.part(0, rest.put_rows(0, score.in_rows(view.scene, view.scene.score, rest.width)))
    draw_log(rest.part(0, matters.draw(rest, view)), log)


def _advice(view: TableView, focus: str | None) -> str:
    scene = view.scene
    if scene.matters and (not scene.choices or scene.matters[0].kind in ("waiting", "vote")):
        return scene.matters[0].text
    if view.result and not scene.exercise:
        return Text("Enter goes on. Type score for the sheet, review for this deal, or analyse.")
    if not scene.choices:
        return ""
    if only := picking.only_word(scene.choices):
        return no_choice(only)
    meanings = scene.meanings or MOVES
    if meaning := meanings.get((focus or "").partition(" ")[0]) or scene.prompt:
        return meaning
    words = dict.fromkeys(choice.word.partition(" ")[0] for choice in scene.choices)
    if "play" not in words and (meaning := next((meanings[w] for w in words if w in meanings and w != "pass"), None)):
        return meaning
    if "fold" in words and picking.moves_with(scene.choices, view.raised)[1:]:
        return Text("Enter plays face up. The fold button replies face down, and gives up the trick.")
    if picking.only_set(scene.choices):
        return Text("There is no choice of cards; Enter plays them.")
    if scene.duties and not (scene.exercise and scene.exercise.text):
        return Text("Mind: {duty}.", duty=scene.duties[0])
    sizes = {choice.cards.bit_count() for choice in scene.choices if choice.cards}
    if len(sizes) > 1:
        return Text("Play one card, or pick several with Space and then press Enter.")
    if sizes and sizes != {1}:
        return Text("Cards to pick: {count}. Space or a click picks one, and Enter plays them.", count=max(sizes))
    if scene.exercise and scene.exercise.text:  # an example to type might be a wrong card
        return Text("Click a card, or choose it with the arrows and press Enter.")
    example = next((card_name(c.cards.bit_length() - 1).lower() for c in scene.choices if c.cards), None)
    return Text("Click a card, choose it with the arrows, or type it: {card}", card=example) if example else ""
