"""The example presets, as starting points for a yard's own rules."""

from kozel_plugins.engine import Rules, example_presets
from kozel_plugins.text import Text

from ..home.folders import Home
from ..home.presets import load_preset
from ..language.words import named
from .forms import Form, FormRow
from .house_rules import Option


def example_form(home: Home, rules: Rules) -> Form:
    rows, mix = [], rules.mix
    for name, example in example_presets().items():
        its = load_preset(home, str(example.path))
        is_on = (its.game, its.added, its.dropped) == (mix.game, mix.added, mix.dropped)
        rows.append(
            FormRow(named(name), (Option(Text("take"), f"game {name}", example.title, on=is_on),), example.title)
        )
    return Form(
        "examples",
        Text("How other yards play"),
        tuple(rows),
        "",
        Text("An example replaces the game and its rules. Then change what you like, and save it."),
        Text("Type the name of an example to start from it."),
    )
