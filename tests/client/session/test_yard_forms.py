"""A yard's prices and special hands, chosen in the picker with no notation."""

import pytest

from kozel_client.language.hands import counts_in
from kozel_client.language.translation import tr, use_language
from kozel_client.session.destinations import FirstScreen
from kozel_client.session.scene import FoyerScene
from kozel_client.ui.screens.frame import compose
from kozel_client.wording.hand_forms import EFFECTS
from kozel_client.wording.house_rules import BUILT_BY_CHOOSING
from kozel_plugins.engine import BadInput, example_presets, price_table
from tests.client.study.pupil import Pupil
from tests.client.table.simulation import rules_of
from tests.client.test_no_latin import latin
from tests.client.ui.screens import lines_of, text_of


@pytest.fixture(autouse=True)
def english_afterwards(home):
    yield
    use_language("en")


def picking(folder, game):
    return Pupil(folder, FirstScreen()).type(f"pick {game}")


def press(pupil, label, row=""):
    """The button with these words, on the line of the screen that begins so."""
    page = compose(pupil.screen, 80, 24)
    y, line = next(
        (y, line)
        for y, line in enumerate(lines_of(pupil.screen))
        if line.strip().startswith(row) and f"[{label}]" in line
    )
    return pupil.type(page.clickable[line.index(f"[{label}]"), y].action)


def said(pupil):
    return " ".join(text_of(pupil.screen).split())


def added(pupil):
    return [each.rule for each in pupil.scene.differences if each.added]


def test_prices_and_a_hand_are_chosen_with_buttons_saved_and_played(tmp_path):
    pupil = press(picking(tmp_path, "burkozel"), "prices")
    press(press(pupil, "6", "No trick"), "1", "The dealer loses")
    assert "No trick 6 [1]" in said(pupil) and "The dealer loses 1 [1]" in said(pupil)
    press(press(pupil, "special hands"), "new hand", "Wins the deal")
    for label in ("3", "A", "one more condition", "any trump"):
        press(pupil, label)
    assert "A hand with at least 3 aces and at least one trump card may be declared" in said(pupil)
    assert "xA" not in text_of(press(pupil, "add this hand").screen)
    pupil.type("preset save Our yard").type("done")
    pupil.screen.focus = "play our-yard"
    assert "at least 3 aces" in " ".join(" ".join(line[21:] for line in lines_of(pupil.screen)).split())
    pupil.type("play our-yard")
    assert {"no-trick=6", "dealer-loss=1", "win-with=3xA+1xtrump"} <= set(pupil.loop.phase.rules.names)
    pupil.loop.close()


@pytest.mark.parametrize("game", ["kozel", "burkozel", "belka", "kozel-draw"])
def test_every_price_can_be_set_and_put_back(tmp_path, game):
    pupil = picking(tmp_path, game).type("prices")
    for n, row in enumerate(price_table(rules_of(game))):
        number = "25" if row.rule == "save" else "3"
        assert press(pupil, number, row.title).scene.form.rows[n].figure == number
        assert press(pupil, "usual", row.title).scene.differences == ()


def test_a_price_is_typed_by_its_line_and_a_bad_one_gets_its_range(tmp_path):
    use_language("ru")
    pupil = picking(tmp_path, "козёл").type("цены")
    assert "Обычный проигрыш: 2" in pupil.told
    assert added(pupil.type("обычный проигрыш 5")) == ["loss=5"] and pupil.scene.form.name == "prices"
    for bad in ("0", "много", "-1"):
        assert "число от 1 до" in pupil.type(f"обычный проигрыш {bad}").told and added(pupil) == ["loss=5"]


def test_a_game_with_no_prices_offers_none_and_says_why(tmp_path):
    pupil = picking(tmp_path, "bura")
    assert "[prices]" not in text_of(pupil.screen) and "nobody pays by card points" in pupil.type("prices").told
    assert pupil.type("game kozel").type("prices").type("game bura").scene.form is None


@pytest.mark.parametrize(
    ("typed", "pattern"),
    [
        ("3 aces and a trump", "3xA+1xtrump"),
        ("Три туза и козырь.", "3xA+1xtrump"),
        ("four aces and tens and 1 trump", "4xA.10+1xtrump"),
        ("4 туза или десятки + хотя бы один козырь", "4xA.10+1xtrump"),
        ("no jacks, queens or kings", "0xJ.Q.K"),
        ("без валетов, дам и королей", "0xJ.Q.K"),
        ("the queen of clubs and the queen of spades", "1xQC+1xQS"),
        ("дама треф и 7 треф", "1xQC+1x7C"),
        ("4 7c qc qs qh", "4x7C.QC.QS.QH"),
        ("an ace", "1xA"),
        ("2 10", "2x10"),
        *((typed, "3xA+1xtrump") for typed in ("three aces, one trump", "3 туза, козырь", "три туза с козырем")),
        *((typed, "3xA+1xtrump") for typed in ("3 aces, and a trump", "3 aces with a trump", "3хТ + 1 х козырь")),
        ("4 aces and tens, one of them a trump", "4xA.10+1xtrump"),
        ("four aces and tens with a trump among them", "4xA.10+1xtrump"),
        ("4 туза или десятки, один из них козырь", "4xA.10+1xtrump"),
        ("4 7c, qc, qs, qh", "4x7C.QC.QS.QH"),
        ("2 6, 7 or 8", "2x6.7.8"),
        ("a queen or a king", "1xQ.K"),
        ("a 7 of clubs", "1x7C"),
        ("A or K", "1xA.K"),
        ("A A A", "3xA"),
        ("10 10 10", "3x10"),
        ("без картинок", "0xJ.Q.K"),
    ],
)
def test_a_hand_is_described_in_words(typed, pattern):
    assert "+".join(map(str, counts_in(typed))) == pattern


@pytest.mark.parametrize("typed", ["3 aces or 3 kings", "три туза или три короля", "3xA / 3xK"])
def test_two_hands_in_one_line_are_not_run_together(typed):
    with pytest.raises(BadInput, match="two hands"):
        counts_in(typed)


@pytest.mark.parametrize("typed", ["No trick = 7", "no trick: 7", "no trick : 7", "no trick =7", "with no trick 7"])
def test_a_price_may_follow_its_line_after_any_sign(tmp_path, typed):
    assert added(picking(tmp_path, "burkozel").type("prices").type(typed)) == ["no-trick=7"]


@pytest.mark.parametrize("typed", ["3 bananas", "3 aces and", "туз и +", "3 A/K", "no"])
def test_words_that_are_no_hand_get_an_example(typed):
    with pytest.raises(BadInput, match="3 aces and a trump"):
        counts_in(typed)


@pytest.mark.parametrize(
    ("game", "lines", "cause"),
    [
        ("burkozel", ["hands win 3 aces and 3 kings"], "this pack gives no hand of 4"),
        ("burkozel", ["hands win 3 aces", "hands add", "hands win 2 aces and no aces"], "this pack gives no hand"),
        ("kozel", ["hands redeal", "a trump"], "nearly every deal would be dealt again"),
    ],
)
def test_a_hand_that_cannot_be_played_says_why_and_stays_to_be_mended(tmp_path, game, lines, cause):
    pupil = picking(tmp_path, game)
    for line in lines:
        pupil.type(line)
    before = added(pupil)
    assert cause in said(pupil) and cause in pupil.told
    assert cause in pupil.type("add this hand").told and "-with" not in pupil.told
    assert added(pupil) == before and pupil.scene.form.name == "draft"


def test_hands_are_added_beside_each_other_and_removed_one_by_one(tmp_path):
    pupil = picking(tmp_path, "burkozel")
    for line in ("wins the deal 3 aces", "hands add", "hands win 4 kings", "hands add", "gets a redeal 4 sixes"):
        pupil.type(line)
    assert added(pupil.type("hands add")) == ["redeal-with=4x6", "win-with=3xA/4xK"]
    assert added(press(pupil, "remove", "1.")) == ["redeal-with=4x6", "win-with=4xK"]
    assert added(pupil.type("hands win 4 queens").type("hands add").type("hands remove 2"))[1] == "win-with=4xK"
    assert "no such hand" in pupil.type("hands remove 3").told
    assert added(press(press(pupil, "remove", "1."), "remove", "1.")) == []


def test_a_tick_a_condition_and_a_whole_hand_can_be_taken_back(tmp_path):
    pupil = press(picking(tmp_path, "kozel").type("redeal-with"), "new hand")
    assert "choose the cards first" in press(pupil, "add this hand").told
    for label in ("4", "J", "K", "K", "one more condition", "not one", "Q♣"):
        press(pupil, label)
    assert "at least 4 jacks and no QC" in pupil.scene.form.summary
    assert "at least 4 jacks may" in press(pupil, "drop a condition").scene.form.summary
    assert "from 0 to 8" in pupil.type("hands count 9").told
    assert press(pupil, "cancel").scene.form.name == "hands" and added(pupil) == []


@pytest.mark.parametrize("line", ["play bots", "preset save ours"])
def test_a_hand_that_is_being_built_is_not_left_out_unnoticed(tmp_path, line):
    pupil = picking(tmp_path, "kozel").type("hands redeal 4 jacks")
    assert "not added yet" in pupil.type(line).told and pupil.scene.form.name == "draft"


def test_the_list_of_rules_and_the_builder_agree_on_the_rules_of_hands():
    assert {effect.rule: word for word, effect in EFFECTS.items()} == BUILT_BY_CHOOSING


@pytest.mark.parametrize("language", ["en", "ru"])
def test_every_example_is_a_starting_point(tmp_path, language):
    use_language(language)
    pupil = picking(tmp_path, "belka").type("examples")
    for n, name in enumerate(example_presets()):
        label = pupil.scene.form.rows[n].label
        assert label.isascii() == (language == "en")
        press(pupil, tr(pupil.scene.form.rows[n].options[0].value), label)
        assert [row.label for row in pupil.scene.form.rows if row.options[0].on] == [label]
        assert name.startswith(pupil.scene.game) and added(pupil)
        assert pupil.session.rules_from(label).names == pupil.loop.phase.rules.names


def test_rules_that_are_not_saved_are_left_only_after_a_question(tmp_path):
    pupil = picking(tmp_path, "kozel")
    pupil.session.options = type(pupil.session.options)(**vars(pupil.session.options) | {"live": True})

    def asks(line):
        pupil.loop.send(line)
        pupil.loop.turn_over(0)
        return pupil.session.question and pupil.session.question.text

    assert not asks("tie 2 ") and not asks("loss 3") and "not saved" in asks("done")
    assert not asks("no") and "What do you call" in asks("preset save")
    assert not asks("ours") and not asks("done") and isinstance(pupil.loop.draw().place, FoyerScene)


def test_a_host_changes_prices_in_the_lobby_and_a_guest_only_reads_them(evening):
    host, guest = evening.seat(rules_of("kozel"), "Anya", "Borya")
    for line in ("prices", "no card points 8", "hands redeal 4 jacks", "hands add"):
        host.type(line)
    evening.run(lambda: guest.loop.phase.rules.has("redeal-with"))
    guest.type("prices")
    scene = guest.loop.draw().place
    assert scene.form.rows[1].figure == "8" and [tab.line for tab in scene.tabs] == ["find", "prices"]
    guest.type("hands win")
    assert "only the host" in guest.events[-1].text


@pytest.mark.parametrize("game", ["bura", "burkozel", "belka", "kozel-halves"])
def test_every_form_is_whole_on_a_small_screen_and_has_no_latin(tmp_path, game):
    use_language("ru")
    pupil = picking(tmp_path, game)
    for line in (*(tab.line for tab in pupil.scene.tabs[1:]), "hands redeal 4 дамы и без козырей"):
        form, shown = pupil.type(line).scene.form, text_of(pupil.screen)
        assert latin(f"{shown} {pupil.told}") == []
        assert shown.count("[") >= sum(len(row.options) for row in form.rows)
        assert all(tr(row.label) in shown for row in form.rows) and "…]" not in shown
        for size in ((45, 16), (20, 8)):
            assert len(lines_of(pupil.screen, *size)) == size[1]


def test_a_preset_is_played_by_its_name_as_it_was_typed(tmp_path):
    pupil = picking(tmp_path, "burkozel with loss=3").type("preset save Наш двор").type("preset save burkozel 2")
    assert (added(pupil.type("game наш двор 3")), pupil.scene.players) == (["loss=3"], 3)
    assert (added(pupil.type("game burkozel 2")), pupil.scene.players) == ([], 2)
    assert added(pupil.type("game burkozel 246")) == ["no-trick=6"]


@pytest.mark.parametrize("typed", ["tie 2,5", "loss -1", "loss=lots", "проигрыш много"])
def test_a_rules_name_with_a_bad_number_is_no_search_among_the_prices(tmp_path, typed):
    pupil = picking(tmp_path, "kozel").type("prices").type(typed)
    assert "takes a number from" in pupil.told and pupil.scene.form.name == "prices"


def test_the_prices_name_a_rule_that_comes_before_them(tmp_path):
    pupil = picking(tmp_path, "kozel").type("prices")
    assert "The rule merged comes before these prices" in pupil.told
    assert "merged" not in pupil.type("no trick 6").scene.form.summary


def test_one_who_closes_a_hand_without_adding_it_is_told_so(tmp_path):
    use_language("ru")
    pupil = picking(tmp_path, "буркозёл").type("руки выигрыш 3 туза и козырь").type("руки назад")
    assert "козырь" not in pupil.scene.form.summary
    assert "Новая рука не добавлена" in pupil.type("готово").told and added(pupil) == []
