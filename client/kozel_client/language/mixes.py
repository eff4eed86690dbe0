"""A game's number of players and house rules, as they are typed at the prompt."""

import re
from dataclasses import replace

from kozel_plugins.engine import Catalog, Mix, Number, name_in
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
        before = changes[listed][-1] if changes[listed] and words[place - 1] == changes[listed][-1] else ""
        if word.isascii() and word.isdigit() and not _takes_a_number(catalog, before):
            mix = replace(mix, players=int(word[:3]))
        elif english(word.lstrip("-")) in changes and not _begins_a_name(catalog, words[place : place + 2]):
            listed = english(word.lstrip("-"))
        else:
            changes[listed].append(word)
    return mix.changed(catalog, [" ".join(changes["with"])], [" ".join(changes["without"])])


def _takes_a_number(catalog: Catalog, typed: str) -> bool:
    """Only one that must have it: `with stakes 3` has always meant three players."""
    plugin = catalog.plugins.get("".join(catalog.rules_in([typed])))
    values = plugin.as_rule.values if plugin else None
    return isinstance(values, Number) and (values.usual is None or not typed.isascii())


def _begins_a_name(catalog: Catalog, words: list[str]) -> bool:
    """As «без» does in «без картинок»."""
    return len(words) == 2 and catalog.rules_in([" ".join(words)])[0] in catalog.plugins
