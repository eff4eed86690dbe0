"""A player's stats in words, with a chart of block characters, and as JSON."""

import time
from collections.abc import Sequence

from kozel_plugins.text import Text

from ..language.cleaning import clean
from ..language.translation import speaks_russian
from ..records.history import NO_MATCHES
from ..table.stats import GameStats, Stats, Stretch

MORE_TO_JUDGE = Text("The chart grows surer each time you look, as more of your deals are judged.")
_ROWS = 4
_LEAST_TOP = 0.1
"""Or a player who loses next to nothing would see the search's own luck as tall columns."""


def day_of(seconds: int) -> str:
    return time.strftime("%Y-%m-%d", time.localtime(seconds))


def figure(loss: float) -> str:
    return f"{loss:.2f}".replace(".", "," if speaks_russian() else ".")


def top_of(chart: Sequence[Stretch]) -> float:
    return max([_LEAST_TOP, *(each.loss or 0.0 for each in chart)])


def counts(game: GameStats) -> list[tuple[str, int]]:
    return [(Text("matches"), game.matches), (Text("wins"), game.wins), (Text("times the goat"), game.goat)]


def puzzles_text(game: GameStats) -> str:
    solved = Text("Puzzles solved at the first try: {solved} of {tried}.", solved=game.solved, tried=game.puzzles)
    return solved if game.puzzles else ""


def loss_text(whole: Stretch) -> str:
    if whole.loss is None:
        return ""
    return Text("A choice costs you {loss} of a deal on average. Lower is better.", loss=figure(whole.loss))


def sample_text(whole: Stretch) -> str:
    first, last = day_of(whole.first), day_of(whole.last)
    days = Text("of {day}", day=first) if first == last else Text("from {first} to {last}", first=first, last=last)
    return Text("Deals {days}, oldest first. Judged: {n} of {deals}.", days=days, n=whole.judged, deals=whole.deals)


def stats_lines(stats: Stats) -> list[str]:
    lines = [line for game in stats.games for line in ("", *_game_lines(game))][1:]
    return [*lines, "", MORE_TO_JUDGE] if stats.more_to_judge else lines or [NO_MATCHES]


def _game_lines(game: GameStats) -> list[str]:
    results = Text(
        "{game}: matches {matches}, wins {wins}, times the goat {goat}.",
        game=game.game,
        matches=game.matches,
        wins=game.wins,
        goat=game.goat,
    )
    lines = [*filter(None, [results, puzzles_text(game), loss_text(game.whole)])]
    return lines if game.whole.loss is None else [*lines, *_chart(game.chart), sample_text(game.whole)]


def _chart(chart: Sequence[Stretch]) -> list[str]:
    """Each row has two steps. Under the columns are their figures, and a dot for one that is not judged."""
    top = top_of(chart)
    steps = [round(2 * _ROWS * (each.loss or 0.0) / top) for each in chart]
    rows = [[" ▄█"[max(0, min(2, step - 2 * row))] * 4 for step in steps] for row in reversed(range(_ROWS))]
    rows += [["────"] * len(chart), ["·" if each.loss is None else figure(each.loss) for each in chart]]
    lines = ["  " + " ".join(cell.center(4) for cell in row) for row in rows]
    return [line.rstrip() for line in lines if line.strip()]


def as_json(stats: Stats) -> list[dict[str, object]]:
    return [
        {
            "game": clean(game.game),
            "matches": game.matches,
            "wins": game.wins,
            "goat": game.goat,
            "puzzles": game.puzzles,
            "solved": game.solved,
            **_stretch_as_json(game.whole),
            "chart": [{"first": each.first, "last": each.last, **_stretch_as_json(each)} for each in game.chart],
        }
        for game in stats.games
    ]


def _stretch_as_json(stretch: Stretch) -> dict[str, object]:
    loss = None if stretch.loss is None else round(stretch.loss, 3)
    return {"deals": stretch.deals, "judged": stretch.judged, "choices": stretch.choices, "loss": loss}
