"""The weights of the rules of thumb, fitted to self-play by tests/benchmarks/strength_fit.py."""

from typing import NamedTuple

from kozel_plugins.engine.rules import Rules
from kozel_plugins.families.bura import REPLY
from kozel_plugins.families.kozel import FOLLOW


class Weights(NamedTuple):
    """What each fact about a move adds to its value, in hundredths of an ordinary deal."""

    # The trick is `held` if no opponent still to play can beat our side's cards, and otherwise `rescued` if a
    # partner still to play can beat the best so far.
    on_top: float
    held: float
    held_pot: float
    held_points: float
    held_to_come: float
    rescued: float
    rescued_points: float
    # For each card given up. `early` falls to 0 as the deal goes on; `power` is 1 for a `master`, which nothing beats.
    card: float
    early_card: float
    points: float
    ten: float
    power: float
    power_points: float
    master: float
    trump: float
    early_trump: float
    trump_points: float
    trump_power: float
    trump_share: float
    length: float
    suit_out: float
    last_of_suit: float
    top_of_suit: float
    # When QC and the top club are on opposite sides.
    catches: float
    caught: float
    saves_queen: float
    wastes_catcher: float


class Style(NamedTuple):
    lead: Weights
    reply: Weights


# fmt: off
_TABLE = {
    #                  following suit   sets of cards    single cards
    #                   lead   reply    lead   reply    lead   reply
    "held": ( 0.1, -17.7, 25.9, -2.2, 7.9, -18.3 ),
    "held_pot": ( 0.0, 7.4, 0.0, 6.2, 0.0, 6.9 ),
    "held_points": ( 3.8, 7.4, 5.4, 8.1, 7.8, 8.0 ),
    "held_to_come": ( 0.2, 15.1, 11.4, 0.8, -34.0, -13.9 ),
    "rescued": ( 8.9, -2.0, 1.2, -20.2, 0.0, 0.0 ),
    "rescued_points": ( 1.7, 4.5, 2.6, 3.8, 0.0, 0.0 ),
    "on_top": ( 0.0, 5.1, 7.0, 19.5, 0.0, 5.8 ),
    "card": ( 0.0, 0.0, 7.0, 0.0, 0.0, 0.0 ),
    "early_card": ( 0.0, 0.0, 17.7, 0.0, -0.0, -0.0 ),
    "points": ( -0.8, -2.9, -2.1, -3.3, -2.3, 0.5 ),
    "ten": ( 5.1, 2.6, -8.5, 0.4, 8.8, -15.6 ),
    "power": ( 7.5, -5.9, -6.6, -9.3, -6.9, -55.3 ),
    "power_points": ( -2.5, -4.9, -2.7, -2.3, -3.3, -8.6 ),
    "master": ( 6.4, -21.5, 10.4, 3.4, -6.0, -38.6 ),
    "trump": ( 0.3, 10.2, 30.8, -11.0, -46.3, 1.2 ),
    "trump_power": ( -12.8, -36.2, -26.4, -46.2, -6.4, 10.0 ),
    "trump_points": ( -0.8, 0.0, -0.4, -2.1, -3.8, 0.7 ),
    "trump_share": ( 38.0, -30.8, -57.1, -46.0, 27.4, 33.0 ),
    "early_trump": ( -11.5, 30.2, -26.1, -26.1, -59.6, 7.1 ),
    "length": ( -1.8, 1.4, -4.5, -9.4, -14.7, 22.1 ),
    "last_of_suit": ( 9.5, 9.7, 5.0, -7.2, -12.2, 21.1 ),
    "top_of_suit": ( 3.0, -5.7, 14.3, -7.6, 7.8, -6.4 ),
    "suit_out": ( -0.6, 0.9, -1.5, -4.6, -13.1, -1.8 ),
    "catches": ( 0.0, 162.4, 0.0, 0.0, 0.0, 0.0 ),
    "caught": ( -110.9, -55.0, 0.0, 0.0, 0.0, 0.0 ),
    "saves_queen": ( 0.0, 12.8, 0.0, 0.0, 0.0, 0.0 ),
    "wastes_catcher": ( -31.1, -92.3, 0.0, 0.0, 0.0, 0.0 ),
}
# fmt: on
_COLUMNS = [Weights(**{name: row[column] for name, row in _TABLE.items()}) for column in range(6)]
FOLLOWING, SETS, SINGLES = (Style(*_COLUMNS[column : column + 2]) for column in (0, 2, 4))


def style_of(rules: Rules) -> Style:
    return FOLLOWING if FOLLOW in rules.offers else SETS if REPLY in rules.offers else SINGLES
