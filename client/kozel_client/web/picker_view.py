"""The picker: the list of house rules, and the forms for prices, special hands and examples."""

from kozel_plugins.engine import TOPICS
from kozel_plugins.text import Text

from ..language.words import named, named_value
from ..session.scene import PickerScene
from ..wording.forms import Form, FormRow
from ..wording.house_rules import Option, RuleLine
from ..wording.labels import describe_differences, nothing_found
from .pieces import Json, brief, choice, drafts, row, section, sends
from .room_views import room


def picker_view(scene: PickerScene, offered: set[str]) -> Json:
    form = scene.form
    if form and form.actions:
        actions = [sends(each.line, each.value, "" if n else "main") for n, each in enumerate(form.actions)]
        sections = [section(form.title, form.advice, rows=[_form_row(each, scene) for each in form.rows])]
        return room("builder", sections, actions, text=form.summary, caution=form.caution)
    tabs = section(buttons=[_button(tab, tab.value) for tab in scene.tabs if len(scene.tabs) > 1])
    changes = "  ".join(f"{each.sign}{named(each.label)}" for each in scene.differences)
    return room(
        "form" if form else "picker",
        [tabs, *(_form(form, scene) if form else _list(scene))],
        _actions(scene, offered),
        text=changes or describe_differences(scene.game, ()),
        caution=form.caution if form else "",
    )


def _button(option: Option, label: str) -> Json:
    if option.line.endswith("="):
        return drafts(option.line, label) | {"name": brief(option.caution), "tone": "on" if option.on else ""}
    return choice(option.line, label, option.on)


def _list(scene: PickerScene) -> list[Json]:
    def rule(each: RuleLine) -> Json:
        tick, tone = each.tick, "" if each.tick.possible or each.tick.on else "impossible"
        listed = row(named(each.name), tick.text, tick=tick.on, tone=tone)
        values = [_button(value, named_value(each.name, value.value) or Text("plain")) for value in each.values]
        changes = {"tap": _button(tick, named(each.name)), "buttons": values, "caution": brief(tick.caution)}
        return listed | changes if scene.may_change else listed

    topics = [choice("find", Text("all"), not scene.search)]
    topics += [choice(f"find {topic}", TOPICS[topic], topic == scene.search) for topic in scene.topics]
    counts = [choice(f"players {n}", Text("for {count}", count=n), n == scene.players) for n in scene.counts]
    return [
        section(buttons=topics) | {"search": drafts("find ", Text("search the house rules"))},
        section(buttons=counts if scene.may_start and len(counts) > 1 else ()),
        section(text="" if scene.rules else nothing_found(scene.search), rows=map(rule, scene.rules)),
    ]


def _form(form: Form, scene: PickerScene) -> list[Json]:
    rows = [_form_row(each, scene) for each in form.rows]
    return [section(form.title, form.advice if scene.may_change else "", rows=rows), section(text=form.summary)]


def _form_row(each: FormRow, scene: PickerScene) -> Json:
    """A row's buttons mostly have one caution, such as a rule that any price would turn off."""
    shown = row(each.label, each.text, tone="grid" if each.in_grid else "")
    shown |= {"figure": each.figure} if each.figure else {}
    caution = next((option.caution for option in each.options if not (option.on or option.line.endswith("="))), "")
    buttons = [_button(option, option.value) for option in each.options]
    return shown | {"buttons": buttons, "caution": brief(caution)} if scene.may_change else shown


def _actions(scene: PickerScene, offered: set[str]) -> list[Json]:
    save = [sends("preset save", Text("save these rules"))] if "preset save" in offered else []
    if not scene.may_start:
        return [sends("done", Text("to the lobby"), "main"), *save]
    return [sends("play", Text("play bots"), "main"), sends("host", Text("host")), *save, sends("done", Text("back"))]
