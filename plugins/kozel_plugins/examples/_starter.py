"""The side that takes the ace of diamonds gets {value} more card points."""

# The docstring above is the rule's text in `kozel rules`, and this file's name is the rule's name.
# Change what you like, and then run `kozel plugins check` on the file. docs/plugins.md lists every hook.

from kozel_plugins import About, Bonus, Deal, Declarations, Number, cards, hookimpl

PRIZE = cards("AD")


@hookimpl
def kozel_about() -> About:
    """The bare name means 10, and NAME=5 gives another value. Without `games`, any game may take the rule."""
    return About(values=Number(10), games=("kozel-family",))


@hookimpl
def kozel_scoring(value: int) -> Declarations:
    def award(deal: Deal, side: int) -> int:
        return value if deal.cards(deal.taken[side]) & PRIZE else 0

    return [Bonus(award)]
