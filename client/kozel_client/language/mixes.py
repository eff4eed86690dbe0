"""A game's number of players and house rules, as they are typed at the prompt."""

import re
from dataclasses import replace

from kozel_plugins.engine import PRICE_RULES, Catalog, Mix, Number, name_in
from kozel_plugins.spelling import normalise, with_whole_patterns

from .words import english, number_in

_AROUND_A_RULE = re.compile(
    r"^(?:(?:we )?play |играем |играть |игра )|(?<=\d) (?:points?|cards?|wins?|очк\w+|карт\w*|побед\w*)$"
)


def rule_with_value(catalog: Catalog, text: str) -> str | None:
    """The one rule that this text gives a value to, as «до 6», «играем до шести» and "pack 24 cards" do."""
    words = normalise(text).rstrip(".!").split()
    for tried in (words, [str(number_in(word) or word) for word in words]):
        match catalog.rules_in([_AROUND_A_RULE.sub("", " ".join(tried))]):
            case [rule] if "=" in rule and name_in(rule) in catalog.plugins:
                return rule
    return None


def amended(catalog: Catalog, mix: Mix, text: str) -> Mix:
    """A mix changed by what is typed after a game: a number of players, and rules after `with` and `without`."""
    changes: dict[str, list[str]] = {"with": [], "without": []}
    text = with_whole_patterns(re.sub(r"\s*=\s*", "=", text))
    words, listed = [word for word in text.split() if word != "--players"], "with"
    for place, word in enumerate(words):
        before = changes[listed][-2:] if changes[listed][-1:] == [words[place - 1]] else []
        if word.isascii() and word.isdigit() and not _takes_the_number(catalog, " ".join(before), word, listed):
            mix = replace(mix, players=int(word[:3]))
        elif english(word.lstrip("-")) in changes and not _is_in_a_name(catalog, words, place):
            listed = english(word.lstrip("-"))
        else:
            changes[listed].append(word)
    return mix.changed(catalog, [" ".join(changes["with"])], [" ".join(changes["without"])])


def _takes_the_number(catalog: Catalog, before: str, number: str, listed: str) -> bool:
    """`with stakes 3` has always meant three players. A price, or a number too large for a table, is a value."""
    names = catalog.rules_in([before])
    if not names or names[-1] not in catalog.plugins:
        return False
    values, is_added = catalog.rule(names[-1]).as_rule.values, listed == "with"
    if isinstance(values, Number) and (values.usual is None or not before.split()[-1].isascii()):
        return True
    is_too_large = int(number[:3]) > max(max(game.as_game.players) for game in catalog.games)
    return is_added and bool(values) and (names[-1] in PRICE_RULES or is_too_large)


def _is_in_a_name(catalog: Catalog, words: list[str], place: int) -> bool:
    """As «без» is in «без картинок», and `with` in `win with 3xA`."""
    is_before_a_pattern = place > 0 and re.match(r"\d+[xх×*]", "".join(words[place + 1 : place + 2]), re.IGNORECASE)
    name = words[place - 1 : place + 1] if is_before_a_pattern else words[place : place + 2]
    return len(name) == 2 and catalog.rules_in([" ".join(name)])[0] in catalog.plugins
