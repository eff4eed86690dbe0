"""Plays a real deal on three pages and saves them side by side for the manual: python -m tests.client.web.picture"""

import tempfile
from base64 import b64encode
from contextlib import closing
from pathlib import Path

from tests.client.lan.programs import Programs
from tests.client.web.browser import Page, chromium, play
from tests.client.web.phone import eventually, prepare

DOCS = Path(__file__).parents[3] / "docs"
COMPANIES = {
    "phones.jpg": ("en", "Our yard", "ready", ("Anya", "Borya", "Vera", "Gleb")),
    "phones.ru.jpg": ("ru", "Наш двор", "готов", ("Аня", "Боря", "Вера", "Глеб")),
}
STYLE = """body { margin: 0; padding: 16px; display: flex; gap: 20px; background: #f4efe3 }
img { width: 270px; border: 7px solid #1b1b1f; border-radius: 26px }"""


def shot(page):
    page.page.wait_for_timeout(500)
    return b64encode(page.page.screenshot()).decode()


def waits_as_last(page):
    """Any other move is made."""
    view = page.frame["view"]
    is_last = view.get("turn") and sum(bool(seat["pile"]) for seat in view["seats"]) == 3
    if view.get("turn") and not is_last:
        page.move()
    return is_last


def photograph(picture, locale, table, ready, names):
    with tempfile.TemporaryDirectory() as folder, closing(Programs(Path(folder))) as kozel, chromium() as browser:
        kozel.table = table
        prepare(kozel.folder / names[0])
        host = kozel.host(names[0], "belka", "--deals", 1, "--matches", 2, "--phones", "--json")
        url = host.expect("phones")["url"]
        host.play_on()
        pages = []
        for name, scheme in zip(names[1:], ("light", "light", "dark"), strict=True):
            pages.append(Page(browser, device_scale_factor=2, color_scheme=scheme, locale=locale).sit(url, name))
            pages[-1].view("lobby")
            pages[-1].command("set trick-pause 0")
        shots = [shot(pages[0])]
        for page in pages:
            page.press(ready)
        last = eventually(lambda: next((page for page in pages if waits_as_last(page)), None))
        last.touch(last.frame["cards"][last.frame["view"]["moves"][-1]["cards"][0]]["typed"])
        shots.append(shot(last))
        last.page.locator("#moves .main").tap()
        play(pages, lambda: pages[2].frame["view"]["kind"] == "ending")
        shots.append(shot(pages[2]))
        sheet = browser.new_page(viewport={"width": 924, "height": 526}, device_scale_factor=1.3)
        sheet.set_content(f"<style>{STYLE}</style>" + "".join(f'<img src="data:image/png;base64,{s}">' for s in shots))
        sheet.screenshot(path=picture, quality=85)


if __name__ == "__main__":
    for file, company in COMPANIES.items():
        photograph(DOCS / file, *company)
