"""What `strong` folds under a lead that it cannot beat."""

from random import Random

from kozel_client.bots.effort import Effort
from kozel_client.bots.strong import Strong
from kozel_plugins.engine import Croupier, referee
from tests.client.bots.support import CATALOG
from tests.plugins.support import bura


def answers(hands, lead, worlds):
    view = Croupier.at(referee(CATALOG, bura(hands, f"1 {lead}", top="6S")).course, Random(0)).view(1)
    return [str(Strong(Random(seed), Effort(0, worlds=worlds)).think(view)) for seed in range(20)]


def test_a_ten_is_seldom_thrown_on_the_luck_of_a_few_worlds():
    assert answers("7D 8C JC|10S 9H KH", "7D", 60).count("fold 10S") <= 3


def test_a_ten_is_thrown_when_it_clearly_pays():
    assert answers("AC 8S 7D|JC 10C 10D", "AC", 300).count("fold 10D") >= 15
