"""A page of the picker that is rows of buttons, with what they come to in words beneath them."""

from kozel_plugins.text import Text

from ...language.translation import unmarked
from ...language.words import spoken
from ...wording.forms import Form
from ...wording.house_rules import Option
from ..buttons import Button, Focus, Prefill
from ..canvas import Area, Span, at_most, button_width, width_of, wrapped
from ..cards import with_suits
from .reading import paged

_LINES_OF_WORDS, _LEAST_LABEL = 4, 8


def draw(area: Area, form: Form, changes: list[Span], *, may_change: bool) -> str:
    """`changes` say how the table differs from the usual game. Returns a line of advice."""
    rows = [
        [
            option_button(f"{form.name} {y} {x}", option.value, option, may_change)
            for x, option in enumerate(row.options)
        ]
        for y, row in enumerate(form.rows)
    ]
    if area.page.focus is None and rows:
        area.page.focus = rows[0][next((x for x, option in enumerate(form.rows[0].options) if option.on), -1)].key
    y = min(1 + len(rows), area.height - _LINES_OF_WORDS - 1 - bool(form.actions))
    _rows(area.part(height=y), form, rows)
    if form.actions:
        y = area.buttons(0, y, [option_button(each.line, each.value, each, may_change) for each in form.actions])
    divider(area, y, changes)
    options = [option for row in form.rows for option in row.options]
    keys = [button.key for row in rows for button in row]
    focused = dict(zip(keys, options, strict=True)).get(area.page.focus or "")
    words = meaning(focused, area.width) if focused else []
    words += wrapped([("problem", form.caution)], area.width) if form.caution else []
    words += wrapped(with_suits("dim" if focused and focused.text else "strong", unmarked(form.summary)), area.width)
    area.put_rows(y + 1, at_most(words, max(1, area.height - y - 1), area.width))
    return form.advice if may_change else Text("Only the host changes the rules.")


def divider(area: Area, y: int, spans: list[Span]) -> None:
    x = area.put(0, y, spans)
    area.put(x, y, [("dim", "─" * (area.width - x))])


def option_button(key: str, label: str, option: Option, may_change: bool) -> Button:
    if not may_change:
        return Button(key, label, Focus(key))
    return Button(key, label, Prefill(spoken(option.line)) if option.line.endswith("=") else option.line)


def meaning(option: Option, width: int) -> list[list[Span]]:
    caution = wrapped([("accent", option.caution)], width) if option.caution else []
    return caution + (wrapped(with_suits("", unmarked(option.text)), width) if option.text else [])


def _rows(area: Area, form: Form, rows: list[list[Button]]) -> None:
    grid = [buttons for row, buttons in zip(form.rows, rows, strict=True) if row.in_grid]
    cells = [max(map(button_width, column)) for column in zip(*grid, strict=True)]
    figures = max((len(row.figure) + 2 for row in form.rows if row.figure), default=0)
    labels = max((width_of([("", row.label)]) + 1 for row in form.rows), default=0)
    labels = max(_LEAST_LABEL, min(labels, area.width + 1 - figures - sum(cells)))
    for index, y in paged(area, form.title, rows):
        row, x = form.rows[index], labels + figures
        area.part(width=labels - 1).put(0, y, [("", row.label)])
        area.put(x - 1 - len(row.figure), y, [("accent", row.figure)])
        for column, (button, option) in enumerate(zip(rows[index], row.options, strict=True)):
            end = area.button(x, y, button, "chosen" if option.on else "button" if option.possible else "dim")
            x = x + cells[column] if row.in_grid else end
        area.put(x, y, with_suits("dim", unmarked(row.text)))
