"""Each example preset opens by its name, plays its written deal, and lets bots finish a match."""

from pathlib import Path
from random import Random

import pytest

from kozel_client.bots import make_bot
from kozel_client.bots.matches import play_deal
from kozel_client.cli.main import main
from kozel_client.home.folders import Home
from kozel_client.home.presets import load_preset, save_preset
from kozel_client.language.mixes import amended
from kozel_client.language.translation import use_language
from kozel_plugins.engine import BadMix, KozelError, Mix, build_rules, check_written, example_presets, first_standing
from tests.plugins.support import BUILT_IN, CASES

DEALS: Path = CASES.parent / "yards"
every_example = pytest.mark.parametrize("name", example_presets())


def test_every_written_deal_has_its_example():
    assert sorted(path.stem for path in DEALS.iterdir()) == list(example_presets())


@every_example
def test_its_deal_comes_out_so_only_with_the_preset(name, home):
    mix, text = load_preset(Home(home), name), (DEALS / f"{name}.deal").read_text(encoding="utf-8")
    check_written(BUILT_IN, f"with: {' '.join(mix.added)}\nwithout: {' '.join(mix.dropped)}\n{text}")
    with pytest.raises(KozelError):
        check_written(BUILT_IN, text)


@every_example
def test_bots_finish_a_match(name, home):
    rules, random = build_rules(BUILT_IN, load_preset(Home(home), name)), Random(name)
    bots = [make_bot(("strong", "easy")[side], random, samples=2) for side in rules.side_of]
    standing = first_standing(rules, 0)
    for _ in range(100):
        if not standing.over:
            standing = play_deal(rules, standing, bots, random)
    assert standing.over and not rules.notes


def test_a_players_own_preset_comes_before_an_example(home):
    save_preset(Home(home), "bura-20", Mix("belka"))
    assert load_preset(Home(home), "Bura-20") == Mix("belka")


@pytest.mark.parametrize(
    ("language", "said"),
    [
        ("en", "win-with=3xA+1xtrump A hand with at least 3 aces and at least one trump card may be declared"),
        ("ru", "рука-на-выигрыш=3×Т+1×козырь Руку, в которой тузов не меньше 3 и есть козырь, можно объявить"),
    ],
)
def test_the_rule_book_says_a_presets_pattern_in_words(home, capsys, language, said):
    try:
        assert main(["rules", "--preset", "burkozel-three-aces", "--lang", language]) == 0
    finally:
        use_language("en")
    assert said in " ".join(capsys.readouterr().out.split())


@pytest.mark.parametrize(
    "typed",
    ["with win-with = 3 x A + 1 x trump 3", "3 with win with 3xA+1xtrump", "3 с рука на выигрыш 3 х Т + 1 х козырь"],
)
def test_a_patterns_counts_are_not_taken_for_the_number_of_players(typed):
    assert amended(BUILT_IN, Mix("burkozel"), typed) == Mix("burkozel", 3, ("win-with=3xA+1xtrump",))


@pytest.mark.parametrize(
    ("typed", "players", "rule"),
    [
        ("with loss 3", None, "loss=3"),
        ("with no trick 6 2", 2, "no-trick=6"),
        ("3 with pack 20", 3, "pack=20"),
        ("with save 31", None, "save=31"),
        ("with loss=3 2", 2, "loss=3"),
        ("with stakes 3", 3, "stakes"),
    ],
)
def test_a_price_or_a_pack_is_not_taken_for_the_number_of_players(typed, players, rule):
    assert amended(BUILT_IN, Mix("burkozel"), typed) == Mix("burkozel", players, (rule,))


@pytest.mark.parametrize(
    ("typed", "said"),
    [("loss=2,4,6", "such as loss=2"), ("tie=1,5", "such as tie=2"), ("win-with=3 aces", "like 3xA.1xtrump")],
)
def test_a_bad_value_in_several_words_gets_its_own_rules_example(typed, said):
    with pytest.raises(BadMix, match=said):
        build_rules(BUILT_IN, amended(BUILT_IN, Mix("burkozel"), typed))
