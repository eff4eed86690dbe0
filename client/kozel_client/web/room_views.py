"""Every scene but the table, as lists of rows and buttons."""

import time
from collections.abc import Iterator, Sequence

from kozel_netcore.lan.beacon import Sighting, lobby_code
from kozel_plugins.text import Text

from ..evening.room import PROTOCOL_NUMBER, Chair
from ..language.cleaning import clean_name
from ..language.translation import joined, say
from ..language.words import named
from ..records.history import NO_MATCHES, score_figures, sides_text
from ..session.scene import FoyerScene, LobbyScene
from ..study import TAUGHT
from ..table.summary import History, Results
from ..wording.explaining import side_names
from ..wording.labels import GameLine, describe_differences
from ..wording.narrator import short_name
from ..wording.results import goat_titles, match_verdict
from ..wording.tables import table_rules, table_state
from ..wording.terms import next_match_news, rotation, settings_of
from .pieces import Json, brief, choice, laptop_of, row, section, sends, shows
from .state import Ending


def room(kind: str, sections: Sequence[Json] = (), actions: Sequence[Json] = (), **texts: str) -> Json:
    return {"kind": kind, "sections": sections, "actions": actions} | {key: brief(text) for key, text in texts.items()}


def foyer_view(scene: FoyerScene) -> Json:
    def table(seen: Sighting) -> Json:
        beacon, address = seen.beacon, "{}:{}".format(*seen.address)
        ways = [sends(f"join {address}", Text("join"), "main"), sends(f"watch {address}", Text("watch"))]
        about = joined([named(clean_name(beacon.game)), table_state(beacon), table_rules(beacon)], " · ")
        return row(clean_name(beacon.name), about, buttons=ways if beacon.protocol == PROTOCOL_NUMBER else [])

    def game(each: GameLine) -> Json:
        labels = {"play": Text("play bots"), "host": Text("host"), "pick": Text("house rules"), "rules": Text("rules")}
        least, most = min(each.players), max(each.players)
        title = f"{named(each.name)} · {least or '?'}" + (f"–{most}" if most > least else "")
        gist = brief(each.text).partition(". ")[0].rstrip(".")
        return row(title, gist, buttons=[sends(f"{word} {each.name}", label) for word, label in labels.items()])

    more = [sends("more", Text("more games"))] if scene.more_games else []
    nobody = "" if scene.tables else Text("None yet. A table appears here as soon as a friend hosts it.")
    sections = [
        section(Text("Tables on this network"), nobody, rows=map(table, scene.tables)),
        section(Text("Learn in ten minutes:"), buttons=[sends(f"learn {name}", named(name)) for name in TAUGHT]),
        section(Text("Get better"), buttons=[sends("puzzle", Text("puzzles")), sends("stats", Text("stats"))]),
        section(Text("Games, and how many play"), buttons=more, rows=map(game, scene.games)),
    ]
    resume = [sends("resume", Text("resume"), "main")] if scene.unfinished else []
    text = Text("You have an unfinished match.") if scene.unfinished else ""
    return room("foyer", sections, resume, heading=Text("Bura, Burkozel and Kozel"), text=text)


def lobby_view(scene: LobbyScene, offered: set[str]) -> Json:
    chairs = [_chair(scene, seat, chair) for seat, chair in enumerate(scene.room.chairs)]
    game, changes = list(_game(scene)), list(_differences(scene))
    rules = [*game, *changes] if scene.hosting or not scene.differences else [*changes, *game]
    sections = [*_standing(scene), *rules, _terms(scene)]
    return room("lobby", sections, list(_lobby_actions(scene, offered)), text=scene.advice) | {"chairs": chairs}


def history_view(history: History) -> Json:
    def figures(label: str, results: Results) -> str:
        return joined([label, f"{results.won} / {results.lost} / {results.drawn}"], " ")

    friends = [
        row(each.name, joined([figures(Text("with:"), each.together), figures(Text("against:"), each.against)], " · "))
        for each in history.friends
    ]
    matches = [
        row(
            joined([named(match.game), match.result, score_figures(match)], " · "),
            f"{time.strftime('%Y-%m-%d %H:%M', time.localtime(match.started))} · {sides_text(match)}",
            tone="good" if match.outcome == "won" else "",
            tap=sends(f"replay {match.file}", ""),
        )
        for match in reversed(history.matches)
    ]
    sections = [section(Text("Your matches"), "" if matches else NO_MATCHES, rows=matches)]
    sections += [section(Text("You and your friends: won / lost / drawn"), rows=friends)] if friends else []
    return room("history", sections, [shows("close", Text("back"))])


def ending_view(ending: Ending, lobby: LobbyScene | None) -> Json:
    over, table = ending
    seat, goats = None if table.watching else table.seat, [table.names[seat] for seat in over.goats]
    sides = zip(side_names(table.names, len(over.score)), over.score, strict=True)
    study = [shows("score", Text("score sheet")), sends("review", Text("review the deal"))]
    study += [] if table.watching else [sends("analyse", Text("my mistakes"))]
    sections = [
        section(
            Text("Wins:") if table.high_wins else Text("Penalties:"),
            rows=[row(name, figure=points) for name, points in sides],
        ),
        section(buttons=study),
    ]
    if lobby and lobby.address and (played := [each for each in lobby.room.standings if each.played]):
        wins = ", ".join(f"{each.name} {each.won}" for each in sorted(played, key=lambda each: -each.won))
        sections.append(section(text=Text("Matches won this evening: {wins}", wins=wins)))
    plays_again = lobby is not None and lobby.seat is not None
    actions = [sends("rematch", Text("rematch"), "main")] if plays_again else []
    return room(
        "ending",
        sections,
        [*actions, shows("lobby", Text("to the lobby"))],
        heading=match_verdict(over, table.names, seat),
        bleat=Text("Me-e-e-e!"),
        titles=joined([", ".join(goats), goat_titles(over)], ": ") if goats else "",
        text=next_match_news(lobby.room, lobby.key, has_watched=table.watching) if lobby else "",
    ) | {"goats": [short_name(name) for name in goats], "won": seat in over.winners}


def _is_at_the_door(scene: LobbyScene) -> bool:
    return scene.seat is None and scene.room.person(scene.key) is None


def _only_watches(scene: LobbyScene) -> bool:
    return scene.room.person(scene.key) in scene.room.watchers


def _chair(scene: LobbyScene, seat: int, chair: Chair | None) -> Json:
    """One who has no seat may take only a free one, or a bot's. A swap of seats makes partners too."""
    lobby, marks, buttons = scene.room, list[str](), []
    if chair and chair.is_bot:
        marks.append(named(chair.level or lobby.terms.level))
    if chair and chair.transport_key == lobby.host and scene.address:
        marks.append(Text("(host)"))
    if chair and lobby.matches:
        wins = next((tally.won for tally in lobby.standings if tally.name == chair.name), chair.wins)
        marks.append(Text("won {wins}", wins=wins))
    if seat != scene.seat and not _is_at_the_door(scene):
        if scene.seat is not None or chair is None or chair.is_bot:
            name = say(Text("take seat {seat}", seat=seat + 1))
            buttons.append(sends(f"sit {seat + 1}", Text("sit")) | {"name": name})
        if scene.hosting and chair:
            name = say(Text("remove {name}", name=chair.name))
            buttons.append(sends(f"kick {chair.name}", "✕") | {"name": name})
    return {
        "name": short_name(chair.name) if chair else say(Text("free")),
        "free": chair is None,
        "bot": chair is not None and chair.is_bot,
        "you": seat == scene.seat,
        "side": seat % 2 if lobby.teams else seat,
        "ready": say(Text("ready")) if chair and chair.ready and not chair.is_bot else "",
        "away": say(Text("away")) if chair and chair.device.away else "",
        "note": laptop_of(chair.device if chair else None),
        "marks": " ".join(map(say, marks)),
        "buttons": buttons,
    }


def _standing(scene: LobbyScene) -> Iterator[Json]:
    def person(chair: Chair) -> Json:
        notes = [Text("(you)") if chair.transport_key == scene.key else "", laptop_of(chair.device)]
        return row(chair.name, " ".join(map(say, [*notes, Text("(away)") if chair.device.away else ""])).strip())

    for name in scene.room.at_the_door:
        answers = [sends(f"admit {name}", Text("admit"), "main"), sends(f"kick {name}", Text("kick"))]
        yield section(rows=[row(Text("{name} is at the door", name=name), buttons=answers if scene.hosting else [])])
    for title, people in ((Text("Bench:"), scene.room.bench), (Text("Watching:"), scene.room.watchers)):
        if people:
            yield section(title, rows=map(person, people))


def _game(scene: LobbyScene) -> Iterator[Json]:
    terms = scene.room.terms
    chosen = next((game for game in scene.games if game.name == terms.game), None)
    about = section(named(terms.game), chosen.text if chosen else "")
    if not scene.hosting:
        yield about
        return
    games = [choice(f"game {game.name}", named(game.name), game is chosen) for game in scene.games]
    yield section(Text("Game"), buttons=games)
    if chosen and len(chosen.players) > 1:
        counts = [choice(f"players {n}", str(n), n == terms.players) for n in sorted(chosen.players)]
        yield section(Text("Players"), buttons=counts)
    yield about


def _differences(scene: LobbyScene) -> Iterator[Json]:
    lobby = scene.room
    if scene.differences is not None:
        changes = [
            row(f"{each.sign} {named(each.label)}", each.text, tone="good" if each.added else "bad")
            for each in scene.differences
        ]
        more = [sends("rules", Text("rules")), sends("pick", Text("house rules"))]
        yield section(describe_differences(lobby.terms.game, scene.differences), buttons=more, rows=changes)


def _terms(scene: LobbyScene) -> Json:
    lobby = scene.room
    settings = [each for each in settings_of(lobby.terms) if scene.address or each.word != "door"]
    settings += [rotation(lobby.rotate)] if scene.address else []
    rows = [
        row(each.label, each.meaning, tap=sends(f"{each.word} {each.next}", "") if scene.hosting else None)
        for each in settings
    ]
    lot = [sends("draw-partners", Text("keep seats") if lobby.by_lot else Text("draw seats"))] if scene.hosting else []
    notes: list[str] = [Text("Seats, to be drawn by lot")] if lobby.by_lot else []
    notes += [Text("code {code}", code=lobby_code(lobby.lobby)), scene.address] if scene.address else []
    return section(Text("This table"), joined(notes, " · "), lot, rows)


def _lobby_actions(scene: LobbyScene, offered: set[str]) -> Iterator[Json]:
    lobby, me = scene.room, scene.room.person(scene.key)
    if (scene.seat is not None or scene.hosting) and not (me and me.ready):
        yield sends("ready", Text("rematch") if lobby.matches else Text("ready"), "main")
    if scene.hosting and None in lobby.chairs:
        yield sends("bot add", Text("add a bot"))
    if "phones" in offered:
        yield sends("phones", Text("invite phones"))
    if _only_watches(scene):
        yield sends("sit", Text("ask for a seat"))
    if scene.seat is None and "learn" in offered:
        yield sends("learn", Text("take a lesson"))
