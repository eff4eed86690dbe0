"""The house rules of a game, by topic, with the whole meaning of the one in focus and what ticking it would do."""

from functools import partial

from kozel_plugins.engine import TOPICS
from kozel_plugins.text import Text

from ...language.translation import unmarked
from ...language.words import named, named_value
from ...session.scene import PickerScene
from ...wording.house_rules import Option, RuleLine
from ...wording.labels import describe_differences, nothing_found
from ..buttons import Button, typing
from ..canvas import Area, Span, at_most, width_of
from . import form
from .reading import WIDEST, paged

LEAST_LISTED = 5


def draw(area: Area, scene: PickerScene) -> str:
    """Returns a line of advice."""
    area = area.inset(max(1, (area.width - WIDEST) // 2))
    if scene.form and scene.form.actions:
        return form.draw(area, scene.form, [], may_change=scene.may_change)
    y = area.buttons(0, 0, _actions(scene), f"players {scene.players}")
    tabs = [Button(f"tab {tab.line}", tab.value, tab.line) for tab in scene.tabs]
    y = area.buttons(0, y, tabs, next((f"tab {tab.line}" for tab in scene.tabs if tab.on), None))
    if scene.form:
        return form.draw(area.part(0, y), scene.form, _summary(scene), may_change=scene.may_change)
    return _rules(area.part(0, area.buttons(0, y, _topics(scene), f"topic {scene.search}")), scene)


def _rules(area: Area, scene: PickerScene) -> str:
    page = area.page
    if page.focus is None:
        page.focus = f"rule {scene.rules[0].name}" if scene.rules else "topic "
    rows = [_buttons(rule, scene.may_change) for rule in scene.rules]
    options = [option for rule in scene.rules for option in (rule.tick, *rule.values)]
    meanings = {
        button.key: form.meaning(option, area.width)
        for button, option in zip((button for row in rows for button in row), options, strict=True)
    }
    tallest = min(max(map(len, meanings.values()), default=0), area.height - LEAST_LISTED - 2)
    _list(area.part(height=area.height - tallest - 1), scene, rows)
    form.divider(area, area.height - tallest - 1, _summary(scene))
    area.put_rows(area.height - tallest, at_most(meanings.get(page.focus, []), max(1, tallest), area.width))
    if not scene.rules:
        return nothing_found(scene.search)
    if scene.may_change:
        return Text("Enter ticks a rule or chooses its value. Type any words to search.")
    return Text("Only the host changes the rules. Type any words to search.")


def _actions(scene: PickerScene) -> list[Button]:
    buttons = [typing("play", Text("play bots")), typing("host", Text("host"))] if scene.may_start else []
    buttons.append(typing("preset save", Text("save these rules")))
    buttons.append(typing("done", Text("back") if scene.may_start else Text("to the lobby")))
    if scene.may_start and len(scene.counts) > 1:
        buttons += [typing(f"players {count}", Text("for {count}", count=count)) for count in scene.counts]
    return buttons


def _topics(scene: PickerScene) -> list[Button]:
    topics = [Button(f"topic {topic}", TOPICS[topic], f"find {topic}") for topic in scene.topics]
    return [Button("topic ", Text("all"), "find"), *topics]


def _summary(scene: PickerScene) -> list[Span]:
    if not scene.differences:
        return [("dim", describe_differences(scene.game, ())), ("", " ")]
    return [("good" if each.added else "problem", f"{each.sign}{named(each.label)}  ") for each in scene.differences]


def _buttons(rule: RuleLine, may_change: bool) -> list[Button]:
    button = partial(form.option_button, may_change=may_change)
    values = [
        button(f"value {rule.name} {number}", named_value(rule.name, option.value) or Text("plain"), option)
        for number, option in enumerate(rule.values)
    ]
    return [button(f"rule {rule.name}", named(rule.name), rule.tick), *values]


def _list(area: Area, scene: PickerScene, rows: list[list[Button]]) -> None:
    title = TOPICS.get(scene.search) or (Text("found: {words}", words=scene.search) if scene.search else Text("all"))
    column = 5 + max((width_of([("", row[0].label)]) for row in rows), default=0)
    for index, y in paged(area, title, rows):
        rule, (tick, *values) = scene.rules[index], rows[index]
        style = "focus" if tick.key == area.page.focus else _style(rule.tick)
        area.put(0, y, [(style, "[√] " if rule.tick.on else "[ ] "), (style, tick.label)], tick)
        x = column
        for button, option in zip(values, rule.values, strict=True):
            x = area.button(x, y, button, "chosen" if option.on else "button")
        area.put(x, y, [("dim", unmarked(rule.tick.text))])


def _style(option: Option) -> str:
    if option.on:
        return "strong"
    return "" if option.possible else "dim"
