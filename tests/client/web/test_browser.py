"""The page in real Chromium, by touch, on a phone's screen."""

import re

import pytest

from kozel_plugins.engine import Catalog
from tests.client.web.browser import CHROMIUM, SIDEWAYS, Page, chromium, play
from tests.client.web.phone import eventually, hand_in, home_of, prepare

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="the browser tests need chromium on the PATH")
MARKUP = "<img src=x onerror=x=1>"
_OFF_THE_SCREEN = """() => [...document.querySelectorAll(".held, .plate, #moves button")].filter((element) => {
  const {left, right, top} = element.getBoundingClientRect();
  return left < 0 || right > innerWidth || top < 0 || top > innerHeight - 40;
}).map((element) => element.outerHTML.slice(0, 100))"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


@pytest.fixture
def new_page(browser):
    pages = []
    yield lambda *size, **options: pages.append(Page(browser, *size, **options)) or pages[-1]
    for page in pages:
        page.context.close()
    assert [error for page in pages for error in page.errors] == []


def own_page(kozel, page, config=""):
    prepare(kozel.folder / "Anya", f'name = "Anya"\ntrick-pause = 0\nlevel = "easy"\n{config}')
    page.page.goto(kozel.start("Anya", "web", "--json").expect("web")["url"])
    page.view("foyer")
    return page


def test_three_pages_and_a_terminal_play_a_match_to_a_verified_record(laptop, kozel, new_page):
    anya = laptop("belka", "--deals", 1, "--matches", 2)
    anya.program.play_on()
    names = ["Borya", "Вера", MARKUP]
    pages = [new_page(), new_page(SIDEWAYS, locale="ru-RU"), new_page(color_scheme="dark")]
    for page, name in zip(pages, names, strict=True):
        page.sit(anya.url, name).view("lobby")
        page.command("set trick-pause 0")
    borya, vera, third = pages
    third.page.locator("#bar .chat").tap()
    third.press("Well played!")
    third.command(f"say {MARKUP}")
    borya.page.locator("#bar .chat").tap()
    borya.page.locator(".log").get_by_text(f"<{MARKUP}> {MARKUP}").wait_for()
    assert borya.page.locator("img[src=x]").count() == 0
    borya.press("close")
    for page in pages:
        page.see(lambda frame: not any(chair["free"] for chair in frame["view"]["chairs"]))
        page.page.locator("#room footer .main").tap()
    assert [page.view("table")["lang"] for page in pages] == ["en", "ru", "en"]

    play(pages, lambda: anya.program.of_kind("trick"))
    hand = hand_in(vera.frame)
    vera.page.reload()
    assert set(hand_in(vera.view("table"))) <= set(hand)
    play(pages, lambda: anya.program.of_kind("match_over"))
    assert borya.page.evaluate("buzzes") >= 5

    for page in pages:
        page.see(lambda frame: frame["view"]["kind"] == "ending" and len(frame["view"]["actions"]) == 2)
    borya.press("review the deal")
    borya.press("last move")
    assert "Card points" in borya.see(lambda frame: frame["view"].get("advice"))["view"]["advice"]
    borya.press("back")
    for page in pages:
        page.view("ending")
        page.page.locator("#room footer .main").tap()
    borya.view("table")
    (over,) = anya.program.of_kind("match_over")
    for name in names:
        record = min((home_of(anya.home, name) / "records").iterdir(), key=lambda path: path.stat().st_mtime)
        assert over["hash"][:8] in kozel.output("Anya", "verify", record, "--json")


@pytest.mark.parametrize("game", [plugin.name for plugin in Catalog.built_in().games])
def test_a_deal_of_every_game(kozel, new_page, game):
    page = own_page(kozel, new_page(), 'stop = "never"\n')
    page.command(f"play {game}")
    deal = page.see(lambda frame: frame["view"].get("turn"))["subtitle"]
    assert page.page.evaluate(_OFF_THE_SCREEN) == []
    assert play([page], lambda: page.frame["subtitle"] != deal)
    assert any(line["kind"] == "verified" for line in page.frame["log"])


def test_a_guest_answers_a_drop_ins_own_questions(laptop, kozel, new_page):
    kozel.output("Anya", "plugins", "add", "widow")
    anya = laptop("widow", "--deals", 1)
    anya.program.play_on()
    pages = [new_page().sit(anya.url, "Borya"), new_page(SIDEWAYS).sit(anya.url, "Vera")]
    for page in pages:
        page.see(lambda frame: "Not ready yet" in frame["view"].get("text", ""))
        page.command("set trick-pause 0")
        page.press("ready")
    asked = eventually(lambda: [page for page in pages if page.frame["view"].get("turn")])[0]
    asked.page.get_by_text("Bid for the widow, or pass.").wait_for()
    asked.press("bid hearts")
    asked.see(lambda frame: len(hand_in(frame)) == 12 and frame["view"]["turn"])
    asked.page.get_by_text("Lay three cards aside.").wait_for()
    assert asked.page.evaluate(_OFF_THE_SCREEN) == []
    assert play(pages, lambda: anya.program.of_kind("match_over")) == {"discard", "play"}


def test_one_tap_only_raises_a_card_and_a_hidden_page_comes_back(kozel, new_page):
    page = own_page(kozel, new_page())
    page.command("play belka")
    frame = page.see(lambda frame: frame["view"].get("turn"))
    card = frame["cards"][frame["view"]["moves"][0]["cards"][0]]
    posts = []
    page.page.on("request", lambda request: "/tap" in request.url and posts.append(request.post_data_json["line"]))
    page.touch(card["typed"])
    page.page.get_by_role("button", name=card["name"], pressed=True).wait_for()
    for hidden in ("true", "false"):
        page.page.evaluate(
            f"""lastFrame = null;
            Object.defineProperty(document, "hidden", {{value: {hidden}, configurable: true}});
            document.dispatchEvent(new Event("visibilitychange"))"""
        )
    assert (page.view("table")["view"], posts) == (frame["view"], [])
    page.touch(card["typed"])
    page.see(lambda later: len(hand_in(later)) < len(hand_in(frame)))
    assert posts == [f"play {card['typed']}"]
    assert page.page.get_by_role("button", name=re.compile(r"\w")).count() > 0
    assert page.page.get_by_role("button", name=re.compile(r"^\W*$")).count() == 0, "a button has no name"


def test_the_owner_picks_a_house_rule_and_the_warning_is_explained(kozel, new_page):
    page = own_page(kozel, new_page())
    page.command("pick kozel")
    page.page.get_by_role("checkbox", name="must-trump").first.tap()
    page.see(lambda frame: "+must-trump" in frame["view"].get("text", ""))
    page.press("host")
    page.press("invite phones")
    url = page.page.locator(".url").inner_text()
    wary = new_page(ignore_https_errors=False)
    wary.page.goto(url)
    wary.page.get_by_text("Proceed to 127.0.0.1").wait_for()
    way = wary.page.get_by_role("link", name="To the table").get_attribute("href")
    assert way.startswith("https://127.0.0.1:") and way.partition("#")[2] == url.partition("#")[2]


def test_a_yard_s_prices_and_hand_are_chosen_by_touch_and_saved(kozel, new_page):
    page = own_page(kozel, new_page())
    page.command("pick burkozel")
    page.view("picker")
    page.press("prices")
    page.view("form")
    page.press("6", ".row >> nth=0")
    page.see(lambda frame: frame["view"]["text"] == "+no-trick=6")
    page.press("special hands")
    page.press("new hand")
    page.view("builder")
    for label in ("3", "A", "one more condition", "any trump"):
        page.press(label)
    page.page.locator("footer").get_by_text("at least 3 aces and at least one trump").wait_for()
    assert page.page.evaluate("[...document.querySelectorAll('.row')].every((row) => row.scrollWidth <= innerWidth)")
    page.press("add this hand")
    page.view("form")
    page.press("save these rules")
    page.page.locator("#question input").fill("our yard")
    page.page.keyboard.press("Enter")
    preset = kozel.folder / "Anya" / "presets" / "our-yard.toml"
    assert '["no-trick=6", "win-with=3xa+1xtrump"]' in eventually(lambda: preset.exists() and preset.read_text())
