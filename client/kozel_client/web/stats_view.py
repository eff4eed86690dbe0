"""A player's stats as a sheet, with a chart for each game."""

from kozel_plugins.text import Text

from ..language.translation import say
from ..language.words import named
from ..records.history import NO_MATCHES
from ..table.stats import GameStats, Stats
from ..wording import stats as words
from .pieces import Json, sends


def stats_sheet(stats: Stats) -> Json:
    notes = [words.MORE_TO_JUDGE] if stats.more_to_judge else [] if stats.games else [NO_MATCHES]
    return {
        "title": say(Text("stats")),
        "games": [_game(game) for game in stats.games],
        "lines": [{"kind": "notice", "text": say(text)} for text in notes],
        "buttons": [sends("puzzle", Text("puzzles"), "main")],
    }


def _game(game: GameStats) -> Json:
    top = words.top_of(game.chart)
    columns = [
        {"height": (each.loss or 0.0) / top, "figure": "" if each.loss is None else words.figure(each.loss)}
        for each in game.chart
    ]
    return {
        "title": say(named(game.game)),
        "counts": [(say(label), count) for label, count in words.counts(game)],
        "lines": [say(text) for text in (words.puzzles_text(game), words.loss_text(game.whole)) if text],
        "chart": None if game.whole.loss is None else {"label": say(words.sample_text(game.whole)), "columns": columns},
    }
