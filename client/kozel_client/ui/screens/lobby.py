"""The lobby: seats, the game and its house rules. Only the host gets the buttons that change the table."""

from collections.abc import Reversible

from kozel_plugins.text import Text

from ...language.translation import unmarked
from ...language.words import named, spoken
from ...session.scene import LobbyScene
from ...wording.labels import describe_differences
from ...wording.narrator import Line
from ...wording.terms import TableSetting, rotation, settings_of
from ..buttons import Button, Focus, Prefill, typing
from ..canvas import Area
from . import people
from .reading import draw_log, heading, paged

LEAST_TALK = 5
"""Lines beside the seats, however few those are."""


def invitation(scene: LobbyScene, width: int) -> str:
    if scene.address is None or width < 70:
        return scene.address or ""
    return Text("Friends type: kozel join {address}", address=scene.address)


def draw(area: Area, scene: LobbyScene, log: Reversible[Line]) -> str:
    """Returns the whole meaning of the rule in focus, or else what the table waits for."""
    page = area.page
    if page.focus is None:
        page.focus = "ready"
    gap = int(area.height >= 28)
    area = area.part(0, gap).inset()
    left = area.part(width=area.width * 2 // 3) if area.width >= 70 else area
    y = max(people.draw(left, scene) + gap, LEAST_TALK if left.width < area.width else 0)
    below = left if area.width >= 110 else area
    if left.width < area.width:
        talk = area.part(left.width + 2, height=area.height if below is left else y - gap)
        heading(talk, 0, Text("Talk: say TEXT") if scene.address else Text("Log"))
        draw_log(talk.part(0, 1), log)
    y = below.buttons(0, y, _actions(scene)) + gap
    y = below.buttons(0, y, [_setting_button(setting, scene.hosting) for setting in _settings(scene)]) + gap
    if scene.hosting:
        y = _games(below, y, scene) + gap
    _differences(below.part(0, y, height=area.height - y - 1), scene)
    return _advice(scene, page.focus)


def _advice(scene: LobbyScene, focus: str) -> str:
    if difference := next((each for each in scene.differences or () if focus == f"rule {each.rule}"), None):
        return unmarked(difference.text)
    if game := next((game for game in scene.games if focus == f"game {game.name}"), None):
        return unmarked(game.text)
    if setting := next((setting for setting in _settings(scene) if focus == setting.word), None):
        return setting.meaning
    return scene.advice


def _only_watches(scene: LobbyScene) -> bool:
    return scene.room.person(scene.key) in scene.room.watchers


def _actions(scene: LobbyScene) -> list[Button]:
    room, buttons = scene.room, []
    if scene.seat is not None or scene.hosting:
        buttons.append(typing("ready", Text("rematch") if room.matches else Text("ready")))
    buttons.append(typing("pick", Text("house rules")))
    if scene.hosting and None in room.chairs:
        buttons.append(typing("bot add", Text("add a bot")))
    if scene.address and None in room.chairs:
        buttons.append(typing("phones", Text("invite phones")))
    if scene.hosting:
        buttons.append(typing("draw-partners", Text("keep seats") if room.by_lot else Text("draw seats")))
    if _only_watches(scene):
        buttons.append(typing("sit", Text("ask for a seat")))
    elif scene.address and not people.is_at_the_door(scene):
        buttons.append(typing("watch", Text("only watch")))
    if room.matches and room.standings and scene.address:
        buttons.append(typing("standings", Text("standings")))
    return [*buttons, typing("leave", Text("leave"))]


def _settings(scene: LobbyScene) -> list[TableSetting]:
    """Nobody comes to a table with no network."""
    settings = settings_of(scene.room.terms)
    if scene.address is None:
        return [setting for setting in settings if setting.word != "door"]
    return [*settings, rotation(scene.room.rotate)]


def _setting_button(setting: TableSetting, hosting: bool) -> Button:
    return Button(setting.word, setting.label, f"{setting.word} {setting.next}" if hosting else Focus(setting.word))


def _games(area: Area, y: int, scene: LobbyScene) -> int:
    terms = scene.room.terms
    heading(area, y, Text("Game"))
    games = [game for game in scene.games if area.height - y >= 9 or game.name == terms.game]
    buttons = [typing(f"game {game.name}", named(game.name)) for game in games]
    if len(games) < len(scene.games):
        buttons.append(Button("games", Text("another"), Prefill(f"{spoken('game')} ")))
    y = area.buttons(0, y + 1, buttons, f"game {terms.game}")
    counts = next((sorted(game.players) for game in games if game.name == terms.game), [])
    if len(counts) < 2:
        return y
    x = area.put(0, y, [("dim", Text("Players")), ("", " ")])
    return area.buttons(x, y, [typing(f"players {n}", str(n)) for n in counts], f"players {terms.players}")


def _differences(area: Area, scene: LobbyScene) -> None:
    if scene.differences is None:
        return
    rows = [[Button(f"rule {each.rule}", named(each.label), Focus(f"rule {each.rule}"))] for each in scene.differences]
    column = min(area.width // 2, 4 + max((len(row[0].label) for row in rows), default=0))
    for index, y in paged(area, describe_differences(scene.room.terms.game, scene.differences), rows):
        difference, (button,) = scene.differences[index], rows[index]
        style = "focus" if button.key == area.page.focus else "good" if difference.added else "problem"
        x = area.put(0, y, [(style, f"{difference.sign} {button.label}")], button)
        area.put(max(x + 1, column), y, [("" if difference.added else "dim", unmarked(difference.text))])
