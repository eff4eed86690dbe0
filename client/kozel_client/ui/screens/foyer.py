"""The first screen: a match to resume, the tables on the LAN, and the games."""

from kozel_netcore.lan.beacon import Sighting
from kozel_plugins.engine import cards, members
from kozel_plugins.text import Text

from ...evening.room import PROTOCOL_NUMBER
from ...language.cleaning import clean_name
from ...language.translation import unmarked
from ...language.words import named
from ...session.scene import FoyerScene
from ...study import TAUGHT
from ...wording.labels import GameLine
from ...wording.tables import is_open, table_rules, table_state
from ..buttons import Button, Focus, typing
from ..canvas import Area, button_width, clipped
from ..cards import MEDIUM, SMALL, draw_card
from .reading import WIDEST, paged

_LINES_FOR_A_GAME = 8
_FAN = [card for name in ("7C", "QC", "QS", "QH", "QD") for card in members(cards(name))]


def draw(area: Area, scene: FoyerScene) -> str:
    """Returns a line about the button in focus."""
    page = area.page
    if page.focus is None:
        page.focus = _first_focus(scene)
    games = max(_LINES_FOR_A_GAME, len(scene.games) + bool(scene.more_games))
    needed = 4 + games + max(1, len(scene.tables)) + (2 if scene.unfinished else 0)
    banner = 9 if area.height >= needed + 12 else 4 if area.height >= needed + 4 else 0
    _banner(area.part(height=banner).painted("felt"))
    area = area.part(0, banner).inset(max(1, (area.width - WIDEST) // 2))
    x = area.put(0, 0, [("accent" if scene.is_new else "dim", Text("Learn in ten minutes:")), ("", " ")])
    progress = [typing("puzzle", Text("puzzles")), typing("stats", Text("stats"))]
    area = area.part(0, area.buttons(x, 0, [*(typing(f"learn {game}", named(game)) for game in TAUGHT), *progress]))
    if scene.unfinished:
        resume = typing("resume", Text("resume"))
        area.buttons(0, 0, [resume])
        area.put(button_width(resume), 0, [("accent", Text("You have an unfinished match."))])
        area = area.part(0, 2)
    rows = 1 + max(1, min(len(scene.tables), max(area.height - games - 3, area.height // 4)))
    _tables(area.part(height=rows), scene)
    _games(area.part(0, rows + (area.height > 12)), scene)
    word, _, game = page.focus.partition(" ")
    if game in scene.more_games:
        return Text("Enter shows all the games.")
    return {
        "learn": Text("Enter starts the lessons of {game}: short deals, with one idea in each.", game=game),
        "puzzle": Text("Enter gives you positions to solve, first those where you went wrong."),
        "stats": Text("Enter shows your wins, and whether you are getting better."),
        "resume": Text("Enter takes the match up where it stopped."),
        "join": Text("Enter sits you down; the match waits until you say that you are ready."),
        "queue": Text("Enter takes you to this table, to watch until there is a seat for you."),
        "watch": Text("Enter takes you to this table, only to watch."),
        "play": Text("Enter starts {game} against bots. No need to know the rules: F3 gives a hint.", game=game),
        "host": Text("Enter opens a table of {game} for friends; bots can fill the other seats.", game=game),
        "pick": Text("Enter lists the house rules that {game} can take, to tick and to save.", game=game),
        "rules": Text("Enter shows the rules of {game}.", game=game),
    }.get(word, "")


def _first_focus(scene: FoyerScene) -> str:
    """Until the player moves the focus, it is on the most likely choice."""
    if scene.unfinished:
        return "resume"
    otherwise = "learn kozel" if scene.is_new else "play kozel"
    return next((button.key for table in scene.tables for button in _table_buttons(table)), otherwise)


def _banner(area: Area) -> None:
    size = MEDIUM if area.height > SMALL.height else SMALL
    left, top = max(1, (area.width - 74) // 2), (area.height - size.height) // 2
    for number, card in enumerate(_FAN):
        draw_card(area, left + number * (size.width - 1), top, card, size)
    words = area.part(left + len(_FAN) * size.width - 1, top + 1)
    words.put(0, 0, [("accent", Text("Bura, Burkozel and Kozel"))])
    words.put(0, 1, [("dim", Text("No server, and nobody sees your cards."))])


def _table_buttons(table: Sighting) -> list[Button]:
    """A button names its table by address, so that it means the same table when the list changes."""
    if table.beacon.protocol != PROTOCOL_NUMBER:
        return []
    address, key = "{}:{}".format(*table.address), table.beacon.key.hex()
    return [
        Button(f"{'join' if is_open(table.beacon) else 'queue'} {key} {address}", Text("join"), f"join {address}"),
        Button(f"watch {key} {address}", Text("watch"), f"watch {address}"),
    ]


def _tables(area: Area, scene: FoyerScene) -> None:
    rows = [_table_buttons(table) for table in scene.tables]
    column = max((button_width(*row) for row in rows), default=0)
    for index, y in paged(area, Text("Tables on this network"), rows):
        beacon, x = scene.tables[index].beacon, 0
        for button in rows[index]:
            x = area.button(x, y, button)
        name = clipped([("strong" if rows[index] else "dim", clean_name(beacon.name))], 24)
        x = area.put(column, y, [("dim", f"{index + 1} "), *name, ("", f"  {named(clean_name(beacon.game))}  ")])
        x = area.put(x, y, [("good" if is_open(beacon) else "dim", table_state(beacon))])
        area.put(x + 2, y, [("dim", table_rules(beacon))])
    if not rows:
        area.put(0, 1, [("dim", Text("None yet. A table appears here as soon as a friend hosts it."))])


def _games(area: Area, scene: FoyerScene) -> None:
    """The game in focus has its buttons and its whole description beside the list. A click brings the focus."""
    labels = {"play": Text("play bots"), "host": Text("host"), "pick": Text("house rules"), "rules": Text("rules")}
    rows = [[typing(f"{word} {game.name}", label) for word, label in labels.items()] for game in scene.games]
    names = [*(game.name for game in scene.games), *scene.more_games]
    column = min(20, max(len(named(name)) for name in names)) + 1
    # The first game that comes into sight takes this button's place, and its key, so that it keeps the focus.
    more = [[Button(f"play {name}", Text("more games"), "more")] for name in scene.more_games[:1]]
    focused = next((n for n, row in enumerate(rows) if any(button.key == area.page.focus for button in row)), None)
    for index, y in paged(area, Text("Games, and how many play"), rows + more):
        if index == len(rows):
            area.button(0, y, more[0][0])
            continue
        game, key = scene.games[index], rows[index][0].key
        choose, style = Button(key, game.name, Focus(key)), "accent" if index == focused else "strong"
        area.part(width=column - 1).put(0, y, [(style, named(game.name))], choose)
        least, most = min(game.players), max(game.players)
        area.put(column, y, [("", str(least or "?") if least == most else f"{least}-{most}")], choose)
    shown = focused if focused is not None else next((n for n, row in enumerate(rows) if row[0].key == "play kozel"), 0)
    _game(area.part(column + 5, 1), scene.games[shown], rows[shown])


def _game(area: Area, game: GameLine, buttons: list[Button]) -> None:
    name = named(game.name)
    x = area.put(0, 0, [("accent", name), ("", " ")]) if area.width >= button_width(*buttons) + len(name) else 0
    for button in buttons:
        x = area.button(x, 0, button)
    area.write(1, [("", unmarked(game.text))], most=area.height - 1)
