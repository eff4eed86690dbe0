"""The ladder of prices: which step a loser pays, what follows from it, and what the rule book says."""

from random import Random

import pytest

from kozel_plugins.engine import BadMix, Mix, basics, build_rules, price_table, referee
from tests.plugins.support import BUILT_IN, CATALOG, TABLES, TIE_OF_TWO, case, drop_in, hook, playable
from tests.plugins.test_stopping import check_ceilings

EVERY_STEP = "no-trick=9 no-points=8 heavy-loss=7 dealer-loss=6 loss=5"


def table(game, rules="", players=None):
    return build_rules(BUILT_IN, Mix(game, players, (rules,)))


@pytest.mark.parametrize(
    ("name", "rules", "score"),
    [
        ("burkozel-pairs--costs-8", EVERY_STEP, [9, 0]),
        ("burkozel-pairs--costs-6", EVERY_STEP, [0, 8]),
        ("kozel--under-30", EVERY_STEP, [0, 7]),
        ("kozel-draw--counted", EVERY_STEP, [0, 5, 6]),
        ("kozel--plain", EVERY_STEP, [5, 0]),
        # The game's own price stays where none is given.
        ("burkozel-pairs--costs-8", "no-points=3 loss=1", [8, 0]),
        ("kozel--under-30", "loss=3 dealer-loss=1", [0, 4]),
        ("kozel--sweep", "no-points=6", [0, 0]),
        ("belka--sweep", "no-points=6", [0, 12]),
        ("belka--under-30", "loss=5", [2, 0]),
        # A step that the game lacks is skipped.
        ("burkozel--costs-4", "heavy-loss=5", [5, 0]),
        ("kozel-halves--counted", "heavy-loss=5", [0, 2, 2, 2]),
        # Any of these games takes a save.
        ("kozel-halves--counted", "save=29", [0, 4, 2, 4]),
        ("kozel-halves--counted", "save=23 heavy-loss=5", [0, 5, 2, 2]),
        ("burkozel--costs-2", "save=35", [4, 0]),
        ("burkozel--costs-2", "save=34", [2, 0]),
        ("burkozel--costs-4", "save=0", [2, 0]),
        ("belka--plain", "save=43 heavy-loss=5", [5, 0]),
        ("belka--under-30", "save=14 heavy-loss=5 loss=3", [3, 0]),
        # Only those who share the most points pay for a tie, even where it would be void.
        ("belka--tie", "tie=3", [3, 3]),
        ("bura-5--tie", "tie=3", [3, 3]),
        ("kozel-draw--tie", "tie=1", [1, 0, 1]),
        ("kozel-halves--tie", "tie=1", [1, 1, 0, 0]),
        ("kozel-halves--void", "tie=1", [0, 0, 0, 0]),
        ("kozel--tie", "tie=3 rubber", [0, 0]),
        # Other ends of a deal keep their prices.
        ("burkozel--bura", EVERY_STEP, [0, 2]),
        ("kozel--catch", EVERY_STEP, [0, 4]),
    ],
)
def test_a_side_pays_the_first_step_that_applies(name, rules, score):
    assert referee(BUILT_IN, case(name), [rules]).summary()["score"] == score


def test_a_doubling_applies_to_the_price_of_a_loss_and_not_to_that_of_a_tie():
    doubled = referee(BUILT_IN, 'memos: {"svara": 1}\n' + case("burkozel--costs-2"), ["loss=5"])
    tied = referee(BUILT_IN, 'memos: {"svara": 1}\n' + case("burkozel--tie"), ["tie=3"])
    assert (doubled.standing.score, tied.standing.score) == ((10, 0), (3, 3))


def test_those_behind_a_tie_pay_as_losers_and_the_others_for_the_tie():
    assert sorted(referee(BUILT_IN, TIE_OF_TWO, ["tie-losers tie=1 loss=5 heavy-loss=5"]).standing.score) == [1, 1, 5]


@pytest.mark.parametrize(("rules", "score"), [("heavy-loss=5", 4), ("loss=3", 3)])
def test_after_eggs_in_belka_a_given_price_stands(rules, score):
    text = 'memos: {"after-eggs": true}\n' + case("belka--plain")
    assert referee(BUILT_IN, text, [rules]).standing.score == (score, 0)


@pytest.mark.parametrize("mix", [mix for mix in TABLES if mix.game not in ("bura", "widow")], ids=str)
def test_the_ceiling_covers_any_prices(mix):
    random = Random(str(mix))
    for _ in range(3):
        steps = random.sample(["no-trick", "no-points", "heavy-loss", "dealer-loss", "loss", "tie"], 4)
        rules = [f"{step}={random.randint(1, 20)}" for step in steps] + [f"save={random.randrange(60)}", "to=999"]
        check_ceilings(playable(mix.changed(CATALOG, rules)), random, 2)


@pytest.mark.parametrize(
    ("rules", "moves", "score"),
    [("no-trick=9", "1 resigns", [9, 0]), ("tie=7", "1 resigns", [7, 0]), ("dealer-loss=8", "1 resigns", [2, 0])],
)
def test_resigning_costs_the_dearest_step_that_is_still_open(rules, moves, score):
    text = case("kozel-draw--reached-60")
    assert referee(BUILT_IN, text[: text.index("\n1 ")] + "\n" + moves, [rules]).summary()["score"] == score


@pytest.mark.parametrize(
    ("game", "rules", "said", "unsaid"),
    [
        (
            "burkozel",
            "no-trick=6",
            "6 with no trick; 4 with under 31 points; otherwise 2. A winning bura",
            "even share",
        ),
        ("kozel", "loss=3 dealer-loss=1", "4 with under 30 points; 1 if it dealt; otherwise 3.", "scores 2"),
        ("kozel", "tie=2", "each side that shares them scores 2", "scores nothing"),
        ("bura-5", "tie=1 loss=3", "loses on card points scores 3.", "tie is void"),
        ("kozel-halves", "tie=1", "shares them scores 1", "tie is void"),
        ("belka", "no-points=6", "12 with no trick; 6 with no card points; the game's own price with", "other side 12"),
        ("kozel", "rubber loss=3", "loss has no effect: a rubber counts wins", "otherwise 3"),
        ("bura-5", "heavy-loss=5", "heavy-loss has no effect: it needs save", "under"),
    ],
)
def test_the_rule_book_says_the_prices_of_the_table(game, rules, said, unsaid):
    game_text, _, *facts = basics(table(game, rules))
    text = " ".join([game_text, *facts])
    assert said in text and unsaid not in text


def test_the_save_does_not_name_prices_that_the_table_has_changed():
    (save,) = [rule for rule in table("kozel", "heavy-loss=6").house if rule.plugin.name == "save"]
    assert save.text == "A loss with fewer than 30 points is a heavy one."


def test_the_table_of_prices_has_the_games_own_beside_this_tables():
    rows = {row.rule: (row.value, row.own) for row in price_table(table("kozel", "save=31 tie=1"))}
    skipped = dict.fromkeys(("no-trick", "no-points", "dealer-loss"), (None, None))
    assert rows == {**skipped, "heavy-loss": (4, 4), "save": (31, 30), "loss": (2, 2), "tie": (1, None)}
    assert [row.value for row in price_table(table("burkozel", players=3)) if row.rule == "save"] == [21]
    assert [row.rule for row in price_table(table("belka", "loss=2")) if row.varies] == ["heavy-loss"]
    assert price_table(table("bura")) == ()


@pytest.mark.parametrize("rule", ["loss=0", "loss=-1", "loss=two", "loss=1.5", "loss=", "loss=1001"])
def test_a_bad_number_gets_its_range_and_an_example(rule):
    with pytest.raises(BadMix, match="loss takes a number from 1 to 1000; write loss=N, such as loss=2"):
        table("kozel", rule)


def test_a_price_is_refused_where_no_ladder_would_read_it():
    catalog = CATALOG.plus(drop_in(hook("scoring", "[Price(COUNTED, lambda deal: won(deal, 0, 1, 'mine'))]")))
    for mix in (Mix("widow", None, ("loss=3",)), Mix("burkozel", None, ("mine", "loss=3"))):
        with pytest.raises(BadMix, match="the game lacks the price of a loss"):
            build_rules(catalog, mix)
    with pytest.raises(BadMix, match="its losers pay for a claim"):
        table("bura", "loss=3")


def test_a_drop_in_gives_a_ladder_which_a_yard_may_change():
    catalog = BUILT_IN.plus(drop_in(hook("scoring", "[Ladder(loss=7, heavy_loss=9, save=34)]")))
    scores = [referee(catalog, case("burkozel--costs-2"), [rules]).standing.score for rules in ("mine", "mine save=35")]
    assert scores == [(7, 0), (9, 0)]


@pytest.mark.parametrize(
    ("game", "rules", "saves"),
    [
        *((game, "", True) for game in ("kozel", "burkozel", "belka")),
        *(("kozel", rules, False) for rules in ("loss=4", "heavy-loss=1", "dealer-loss=5", "save=0")),
        ("belka", "loss=9", False),
        ("kozel-draw", "", False),
        ("kozel-draw", "save=20", True),
    ],
)
def test_a_save_is_worth_reaching_only_where_it_makes_a_loss_cheaper(game, rules, saves):
    assert build_rules(BUILT_IN, Mix(game, None, (rules,))).ladder.saves is saves
