"""The sentence that follows a reason. Its one unit is the chance of winning the deal."""

from collections.abc import Sequence

from kozel_plugins.text import Text

from .comparison import LEAST_WORLDS, Comparison, Future, share

_STEP = 5
"""A few hundred worlds cannot tell finer percentages apart."""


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
    if comparison.is_equal:
        return Text('Your chance to win the deal is about {n}%, and "{move}" is about equal.', n=ours, move=rival)
    if not comparison.tells_them_apart():
        return Text('Your chance to win the deal is about {n}%, and "{move}" may be as good.', n=ours, move=rival)
    if not comparison.is_clear():
        return Text("Your chance to win the deal is about {n}%.", n=ours)
    if ours > theirs:
        return Text('Your chance to win the deal is about {n}%, and {m}% after "{move}".', n=ours, m=theirs, move=rival)
    return Text('Your chance to win the deal is about {n}%, and "{move}" does worse on points.', n=ours, move=rival)


def _percent(futures: Sequence[Future]) -> int:
    return _STEP * round(100 * share(futures, lambda future: future.is_won) / _STEP)
