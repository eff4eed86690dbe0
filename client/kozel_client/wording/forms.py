"""The picker's pages besides its list of rules. Each is rows of buttons, which every front end draws in its own way."""

from collections.abc import Iterator
from typing import NamedTuple

from ..language.translation import joined
from .house_rules import Option


class FormRow(NamedTuple):
    """The buttons of the rows that are `in_grid` stand in columns. `figure` is the row's present number."""

    label: str
    options: tuple[Option, ...]
    text: str = ""
    figure: str = ""
    in_grid: bool = False


class Form(NamedTuple):
    """`summary` says in words what has been chosen, and `caution` what is wrong with it.

    `advice` is for a player with buttons, and `how_to_type` for one without.
    A form with `actions` hides the rest of the picker until one of them closes it.
    """

    name: str
    title: str
    rows: tuple[FormRow, ...]
    summary: str
    advice: str
    how_to_type: str
    caution: str = ""
    actions: tuple[Option, ...] = ()


def form_lines(form: Form) -> Iterator[str]:
    """For a player who has no screen. Rows that are only buttons are left out."""
    yield joined([form.title, ""], ":")
    for row in form.rows:
        if row.figure or row.text:
            yield joined([row.label, row.figure or row.text], ": ")
    yield from filter(None, (form.summary, form.caution, form.how_to_type))
