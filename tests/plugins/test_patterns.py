"""Patterns of hands: their notation and words, the hands that fit, and the three rules that take one."""

from itertools import combinations
from random import Random

import pytest

from kozel_plugins import ALL, RANKS, SUITS, Count, Pattern, cards, singles
from kozel_plugins.engine import (
    BadInput,
    BadMix,
    Croupier,
    IllegalMove,
    Mix,
    build_rules,
    first_standing,
    if_all_pass,
    referee,
)
from kozel_plugins.families.bura import declarable
from tests.plugins.support import BUILT_IN, bura, drop_in, fingerprint, hook, written

CLUBS = SUITS[0]
KINDS = ["6", "7", "J", "Q", "K", "10", "A", "trump", "AC", "QS", "10H"]


def table(game, rules, players=None, dropped=""):
    return build_rules(BUILT_IN, Mix(game, players).changed(BUILT_IN, [rules], [dropped]))


def burkozel(hands, moves, rules):
    return referee(BUILT_IN, written("burkozel", hands, moves, add=rules, bottom="6C")).summary()


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        *((typed, "3xA+1xtrump") for typed in ("3XA+1XTRUMP", "3 x A + 1 x trump", "3хТ+1хкозырь", "3×a + 1*trumps")),
        *(
            (typed, "3xA+1xtrump")
            for typed in ("3 Х туза + 1 х Козырь", "3xaces+1xtrump", "3хА+1хtrump", "03xA, 1xtrump")
        ),
        *(
            (typed, "0xJ.Q.K")
            for typed in ("0хВ.Д.К", "0xJ, Q, K", "0xj q k", "0 x J . Q . K", "0хвалетов.дам.королей")
        ),
        *((typed, "3xA+1xtrump") for typed in ('"3xA+1xtrump"', "«3хТ и 1хкозырь»", "'3xA & 1xtrump'")),
        *((typed, "3xA/3xK") for typed in ("3xA or 3xK", "3хТ или 3хК", "3xA|3xK")),
        ("4xa.t+1xtrump", "4xA.10+1xtrump"),
        ("4хтузов.десяток", "4xA.10"),
        ("2xsixes.7 / 0 x trump", "2x6.7/0xtrump"),
        ("4х7т.Дт.Д♠.qh", "4x7C.QC.QS.QH"),
        ("1хТ♦.ТТ.КТ", "1xAD.AC.KC"),
    ],
)
def test_a_pattern_is_read_as_people_type_it(typed, meant):
    assert str(Pattern.parse(typed)) == meant
    for rule in (f"win-with={typed} forty", f"forty, Win With = {typed}", f"рука-на-выигрыш {typed} сорок"):
        assert {f"win-with={meant}", "forty"} <= set(table("burkozel", rule).names)
    assert f"win-with={meant}" in build_rules(BUILT_IN, Mix("burkozel", 2, (f"win-with={typed}",))).names


@pytest.mark.parametrize("others", ["trump-leads=later", "trumps=hearts", "козырь=пики", "to=6", "contra"])
def test_the_next_rule_is_not_taken_for_a_part_of_the_pattern(others):
    assert table("kozel", f"redeal-with=4xJ, {others}").names == table("kozel", f"{others} redeal-with=4xJ").names


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("aces", "a condition begins with a count and x, and aces does not"),
        ("xA", "begins with a count"),
        ("-1xA", "begins with a count"),
        ("3xA+", "a condition is missing"),
        ("3xA//4xK", "a condition is missing"),
        ("3x", "a rank, a card or trump is missing"),
        ("3xA..K", "a rank, a card or trump is missing"),
        ("3x5", "5 is not a rank, a card or trump"),
        ("3xAK", "ak is not a rank"),
        ("1хТК", "тк is not a rank"),
        ("0xJQK", "jqk is not a rank"),
        ("2xhearts", "hearts is not a rank"),
        ("2xQCQS", "qcqs is not a rank"),
        ("1x{0}", "is not a rank"),
        ("99xA", "no hand holds 99 cards"),
        ("9" * 5000 + "xA", "begins with a count"),
        ("/".join(f"{n}xA.K.Q" for n in range(1, 18)), "longer than 80 letters"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_pattern_gets_its_cause_and_an_example(typed, cause):
    with pytest.raises(BadInput) as refusal:
        table("burkozel", f"win-with={typed}")
    assert cause in refusal.value.text and "write it like 3xA+1xtrump" in refusal.value.text


def test_a_rule_with_no_pattern_gets_an_example():
    with pytest.raises(BadMix, match="redeal-with needs a value, such as redeal-with=3xJ"):
        table("kozel", "redeal-with")


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("3xA+1xtrump", "at least 3 aces and at least one trump card"),
        ("0xJ.Q.K/4x9", "no jacks, queens or kings, or with at least 4 nines"),
        ("2xA.QC.QS+0x7C", "at least 2 aces or cards among QC QS and no 7C"),
    ],
)
def test_a_pattern_says_itself_in_words(typed, words):
    assert Pattern.parse(typed).words == words


@pytest.mark.parametrize(
    ("typed", "hand", "fits"),
    [
        ("3xA+1xtrump", "AH AS AD 7C", True),
        ("3xA+1xtrump", "AH AS AC 7D", True),
        ("3xA+1xtrump", "AH AS AD 7D", False),
        ("3xA", "AH AS AD AC", True),
        ("2xA.trump", "AC 7D 8D 9D", False),
        ("0xJ.Q.K", "AC 7D 8D KD", False),
        ("4x9/0xtrump", "AH 7D 8D KD", True),
    ],
)
def test_which_hands_fit(typed, hand, fits):
    assert Pattern.parse(typed).test(CLUBS)(cards(hand)) is fits


def test_whether_any_hand_fits_agrees_with_trying_them_all():
    random, answers = Random(1), set()
    for _ in range(300):
        counts = [Count(random.randrange(4), tuple(random.sample(KINDS, random.randint(1, 4)))) for _ in range(4)]
        pattern, size = Pattern((tuple(counts),)), random.randint(2, 5)
        among = sum(random.sample(singles(ALL & ~RANKS[2] & ~RANKS[3]), 13))
        some_fits = any(map(pattern.test(CLUBS), map(sum, combinations(singles(among), size))))
        assert pattern.is_possible(size, among, CLUBS) == some_fits, pattern
        answers.add(some_fits)
    assert answers == {True, False}


@pytest.mark.parametrize(
    ("game", "rules"),
    [
        ("burkozel", "win-with=5xA"),
        ("burkozel", "lead-with=3xA+2xK"),
        ("burkozel", "win-with=4xA+0xtrump"),
        ("burkozel", "win-with=3xA+3xtrump"),
        ("bura", "lead-with=4xA.10"),
        ("bura", "pack=20 redeal-with=1x6"),
        ("bura", "hand=12 win-with=4xA+4xK+4xQ+1xJ"),
        ("kozel", "redeal-with=1xQH+0xtrump"),
        ("kozel", "redeal-with=1xAC+0xtrump"),
        ("kozel-draw", "redeal-with=1xA+0xA"),
    ],
)
def test_a_pattern_that_no_hand_fits_is_refused(game, rules):
    with pytest.raises(BadMix, match="this pack gives no hand of"):
        table(game, rules)


@pytest.mark.parametrize(
    ("game", "rules"),
    [
        ("kozel", "redeal-with=1xA"),
        ("kozel", "redeal-with=2xJ/2xQ"),
        ("belka", "redeal-with=3xtrump"),
        ("burkozel", "redeal-with=1xtrump"),
        ("burkozel", "redeal-with=1xA"),
        ("kozel-halves", "redeal-with=0xA"),
        ("bura", "lead-with=1xA.10.K.Q"),
        ("bura", "lead-with=2xA.10.K.Q.J redeal-with=2x6.7.8.9"),
    ],
)
def test_a_pattern_that_redeals_nearly_every_deal_is_refused(game, rules):
    with pytest.raises(BadMix, match="nearly every deal would be dealt again"):
        table(game, rules)


def test_a_common_hand_may_be_declared_where_it_is_not_redealt():
    assert table("bura", "lead-with=1xA.10.K.Q", dropped="redeal-combination").has("lead-with")


def test_a_winning_hand_costs_a_bura_and_yields_to_the_named_combinations_that_win():
    rules = "win-with=3xA+1xtrump"
    assert burkozel("AH AS AD AC|", "1 declare", rules)["score"] == [0, 6]
    assert burkozel("7C 8C 9C JC|AH AS AD KC", "2 declare;1 declare", rules)["score"] == [0, 2]
    assert burkozel("AH AS AD KC|7C 8C 9C JC", "1 declare", rules + " bura=lead")["score"] == [0, 2]
    with pytest.raises(IllegalMove, match="does not outrank"):
        burkozel("AH AS AD KC|7C 8C 9C JC", "2 declare;1 declare", rules)
    with pytest.raises(IllegalMove, match="no combination"):
        burkozel("AH AS AD KH|", "1 declare", rules)


def test_a_leading_hand_ranks_below_a_molodka():
    rules = "lead-with=2xA"
    assert burkozel("7H 8H 9H JH|AH AS 7D 8D", "2 declare;1 declare", rules)["turn"] == 1
    with pytest.raises(IllegalMove, match="does not outrank"):
        burkozel("AH AS 7D 8D|7H 8H 9H JH", "2 declare;1 declare", rules)


def test_a_pattern_is_of_the_whole_hand_even_beside_a_bura_that_is_a_part():
    with pytest.raises(IllegalMove):
        burkozel("AH AS 7D 8D|", "1 declare AH AS 7D", "win-with=2xA bura-of=3")


def test_the_hands_that_can_be_declared_can_still_be_listed():
    deal = referee(BUILT_IN, bura("7H AH 9S|10H 8D JS", add="lead-with=3xK", drop="molodka")).deal
    assert [str(kind.name) for kind in declarable(deal).values()].count("a leading hand") == 4


@pytest.mark.parametrize("game", [game.name for game in BUILT_IN.games])
def test_a_hand_that_fits_may_be_shown_for_a_redeal_in_any_game(game):
    others = "|" * (table(game, "").players - 1)
    in_the_way = " ".join(name for name in ("redeal-combination", "blind-first-deal") if table(game, "").has(name))
    shown = written(game, "KH KS 10D" + others, "1 redeal", add="redeal-with=4xJ/2xK+1x10D", drop=in_the_way)
    assert referee(BUILT_IN, shown).booking.result.verdict == "redeal"
    with pytest.raises(IllegalMove):
        referee(BUILT_IN, shown, ["redeal-with=4xJ/2xK+1x10D+0xKH"])


def test_everybody_is_asked_about_a_redeal_so_that_a_pause_tells_nothing():
    rules = table("burkozel", "redeal-with=3xJ")
    deal = Croupier(rules, first_standing(rules, 3), Random(1)).deal
    asked = [(each.ask.seat, each.ask.question) for each, found in if_all_pass(deal) if found.passing]
    assert asked[:4] == [(seat, "redealing") for seat in range(4)]


def test_a_hand_that_does_not_fit_is_told_what_it_needs():
    with pytest.raises(IllegalMove, match="this redeal needs a hand with at least 3 jacks"):
        burkozel("JH JS 7D 8D|", "1 redeal", "redeal-with=3xJ")


def test_a_hand_of_twelve_plays_with_patterns():
    fingerprint(table("burkozel", "hand=12 lead-with=3xA+4xtrump win-with=4xK+2xA redeal-with=4xJ", 2), 1, deals=1)


def test_a_drop_in_takes_a_pattern_as_its_value():
    source = hook("about", "About(text='Show {value}.', values=Hands('4xK'))")
    catalog = BUILT_IN.plus(drop_in(source + "@hookimpl\ndef kozel_settings(value): return [REDEALS.add(value)]"))
    text = written("kozel-draw", "KH KS KD|", "1 redeal")
    judgement = referee(catalog, text, ["mine=3 х К"])
    assert judgement.booking.result.verdict == "redeal"
    assert "Show at least 3 kings." in [rule.text for rule in judgement.deal.rules.house]
    with pytest.raises(BadMix, match="nearly every deal"):
        build_rules(catalog, Mix("kozel", None, ("mine=1xK",)))
