"""How a player has fared over time, as plain data."""

from msgspec import Struct


class Stretch(Struct, frozen=True):
    """Some deals in a row, from the matches that started between two times.

    `loss` is what one of the `choices` that were judged has cost on average, in deals. With none it is None.
    """

    first: int
    last: int
    deals: int
    judged: int
    choices: int
    loss: float | None


class GameStats(Struct, frozen=True):
    """The `chart` cuts the `whole` history into equal stretches. `solved` puzzles were solved at the first try."""

    game: str
    matches: int
    wins: int
    goat: int
    puzzles: int
    solved: int
    whole: Stretch
    chart: tuple[Stretch, ...]


class Stats(Struct, frozen=True):
    """The game last played comes first. With `more_to_judge`, the time ran out before the charts had enough deals."""

    games: tuple[GameStats, ...]
    more_to_judge: bool
