"""What other programs leave among the presets and the drop-ins."""

import pytest

from kozel_client.home.folders import Home
from kozel_client.home.presets import load_preset, save_preset
from kozel_client.wording.explaining import preset_lines
from kozel_plugins.engine import Catalog, Mix
from tests.plugins.support import BUILT_IN

COPIES = ["._{}", "{} (1)", "{}(2)", "{} (conflicted copy)", "{} (Ann's conflicted copy 2026-01-02)", "{} 2"]
COPIES += ["{}.sync-conflict-20260101-120000-ABCDEFG", "{} - Copy (2)", "{} — копия", "{} copy 2", "Copy of {}"]
RULE = """from kozel_plugins import About, hookimpl
@hookimpl
def kozel_about(): return About(name={name!r}, text={text!r})
"""


def listed(home):
    return [line.name for line in preset_lines(home, BUILT_IN)]


@pytest.mark.parametrize("copy", COPIES)
def test_a_copy_of_a_preset_is_no_game(tmp_path, copy):
    home = Home(tmp_path)
    save_preset(home, "yard", Mix("bura"))
    (home.presets / f"{copy.format('yard')}.toml").write_text('game = "belka"')
    assert listed(home) == ["yard"] and load_preset(home, "yard") == Mix("bura")


def test_a_preset_that_is_nobodys_copy_is_listed_under_a_name_of_one_word(tmp_path):
    home = Home(tmp_path)
    save_preset(home, "our", Mix("bura"))
    for name in ("Our yard", "dacha 2"):
        (home.presets / f"{name}.toml").write_text('game = "belka"')
    assert sorted(listed(home)) == ["dacha-2", "our", "our-yard"]
    assert load_preset(home, "Our yard") == load_preset(home, "our-yard") == Mix("belka")


@pytest.mark.parametrize("name", ["", "named"])
@pytest.mark.parametrize("copy", COPIES)
def test_a_copy_of_a_drop_in_does_not_take_its_place(tmp_path, copy, name):
    (tmp_path / "rule.py").write_text(RULE.format(name=name, text="The real one."))
    (tmp_path / f"{copy.format('rule')}.py").write_text(RULE.format(name=name, text="A copy."))
    catalog = Catalog.load([tmp_path])
    assert [plugin.about.text for plugin in catalog.rules if plugin.source] == ["The real one."]
    assert not catalog.problems
