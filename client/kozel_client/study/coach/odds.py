"""The sentence that follows a reason. Its one unit is the chance of winning the deal."""

from collections.abc import Sequence
from math import sqrt

from kozel_plugins.text import Text

from .comparison import LEAST_WORLDS, Comparison, Future, share

_STEP = 5
"""A few hundred worlds cannot tell finer percentages apart."""
_WORLDS_FOR_A_FIGURE = 50
"""In fewer, a chance may be out by 15 in a hundred, and is given as a range."""


def odds(comparison: Comparison) -> Text:
    rival = str(comparison.rival)
    if comparison.worlds < LEAST_WORLDS:
        return Text('There was too little time to compare it with "{move}".', move=rival)
    ours, theirs = _percent(comparison.futures), _percent(comparison.rival_futures)
    if max(ours, theirs) <= _STEP or min(ours, theirs) >= 100 - _STEP:
        end = Text("The deal is all but lost") if ours <= _STEP else Text("The deal is all but won")
        if comparison.is_clear():
            return Text('{end} either way, but "{move}" does worse on points.', end=end, move=rival)
        return Text("{end} either way.", end=end)
    n, m = _figure(comparison.futures), _figure(comparison.rival_futures)
    if comparison.is_equal:
        return Text('Your chance to win the deal is about {n}%, and "{move}" is about equal.', n=n, move=rival)
    if not comparison.tells_them_apart():
        return Text('Your chance to win the deal is about {n}%, and "{move}" may be as good.', n=n, move=rival)
    if not comparison.is_clear():
        return Text("Your chance to win the deal is about {n}%.", n=n)
    if ours > theirs:
        return Text('Your chance to win the deal is about {n}%, and {m}% after "{move}".', n=n, m=m, move=rival)
    return Text('Your chance to win the deal is about {n}%, and "{move}" does worse on points.', n=n, move=rival)


def _percent(futures: Sequence[Future]) -> int:
    return _STEP * round(100 * share(futures, lambda future: future.is_won) / _STEP)


def _figure(futures: Sequence[Future]) -> str:
    """A percentage, or from few worlds Wilson's interval for one and a half standard errors."""
    worlds, wins, spread = len(futures), sum(future.is_won for future in futures), 1.5
    if worlds >= _WORLDS_FOR_A_FIGURE:
        return str(_percent(futures))
    middle, half = wins + spread**2 / 2, spread * sqrt(wins * (worlds - wins) / worlds + spread**2 / 4)
    ends = (100 * end / (worlds + spread**2) for end in (middle - half, middle + half))
    return "-".join(str(_STEP * round(end / _STEP)) for end in ends)
