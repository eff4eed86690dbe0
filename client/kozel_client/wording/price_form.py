"""A yard's table of prices, to fill in."""

from kozel_plugins.engine import Catalog, PriceRow, Rules, choose, defaults, price_table
from kozel_plugins.text import Text

from ..language.translation import joined
from .forms import Form, FormRow
from .house_rules import Option, adding, chosen_in, dropping, typing_in

_PRICES, _SAVES = (1, 2, 3, 4, 6, 8, 12), (20, 21, 25, 30, 31, 40, 41)
_SKIPPED, _VARIES = "-", "*"


def price_form(catalog: Catalog, rules: Rules) -> Form:
    catalog, table = catalog.plus(*rules.plugins), price_table(rules)
    summary: list[str] = [Text("A side that loses pays the first price that applies, from the top down.")]
    if any(_figure(row) == _SKIPPED for row in table):
        summary.append(Text("A line with a dash is skipped."))
    if any(row.varies for row in table):
        summary.append(Text("A star is the game's own price, which depends on the deal."))
    displaced = dict.fromkeys(name for row in table for name in catalog.rule(row.rule).as_rule.displaces)
    for chosen in filter(None, (chosen_in(rules, name) for name in displaced)):
        summary.append(Text("The rule {rule} comes before these prices: {text}", rule=str(chosen), text=chosen.text))
    return Form(
        "prices",
        Text("What a lost deal costs"),
        tuple(FormRow(row.title, _options(catalog, rules, row), figure=_figure(row), in_grid=True) for row in table),
        joined(summary, " "),
        Text("Choose your yard's number in each line, and then save these rules."),
        Text("To change a price, type its line and a number: {line} 3.", line=table[-2].title),
        caution=joined([rules.idle[row.rule] for row in table if row.rule in rules.idle], " "),
    )


def _figure(row: PriceRow) -> str:
    return _VARIES if row.varies else _SKIPPED if row.value is None else str(row.value)


def _options(catalog: Catalog, rules: Rules, row: PriceRow) -> tuple[Option, ...]:
    """What else a change does is the same for every number, so only one of them is tried."""
    numbers = _SAVES if row.rule == "save" else _PRICES
    sample = choose(catalog, f"{row.rule}={next(number for number in numbers if number != row.value)}")
    tried = adding(catalog, rules, sample)

    def number(value: int) -> Option:
        chosen = choose(catalog, f"{row.rule}={value}")
        if value == row.value:
            return Option(str(value), "prices", chosen.text, on=True)
        return tried._replace(value=str(value), line=tried.line.replace(str(sample), str(chosen)), text=chosen.text)

    other = typing_in(sample)._replace(value=Text("type it"), text="")
    return (*map(number, numbers), other, _as_usual(catalog, rules, row))


def _as_usual(catalog: Catalog, rules: Rules, row: PriceRow) -> Option:
    if customary := defaults(catalog, rules.mix).get(row.rule):
        option = adding(catalog, rules, choose(catalog, customary))
    elif chosen := chosen_in(rules, row.rule):
        option = dropping(catalog, rules, chosen)
    else:
        option = Option("", "prices", "")
    text = Text("This line goes back to what it is in the usual {game}.", game=rules.mix.game)
    return option._replace(value=Text("usual"), text=text, on=False)
