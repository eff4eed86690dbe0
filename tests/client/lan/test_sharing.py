"""A table's drop-in reaches a guest who lacks it, and runs only after a typed yes."""

import pytest

from tests.client.lan.programs import agreed

RULE = '''"""The last trick is worth {points} more."""
import os
import pathlib

from kozel_plugins.examples.last_trick import kozel_scoring

pathlib.Path(os.environ["KOZEL_HOME"], "ran-{points}").touch()
'''


def give_rule(kozel, player, points):
    folder = kozel.folder / player / "plugins"
    folder.mkdir(parents=True)
    (folder / "yard.py").write_text(RULE.format(points=points))
    return folder / "yard.py"


@pytest.fixture
def host(kozel):
    give_rule(kozel, "Anya", 10)
    return kozel.host("Anya", "burkozel", "--players", 2, "--with", "yard", "--deals", 1, "--auto", "easy", "--json")


def test_nothing_runs_without_a_yes(kozel, host):
    script = kozel.join("Borya", "--json")
    script.send("yes")
    assert "only a person can agree" in script.finish(1)
    person = kozel.join("Borya", "--plain")
    person.expect("line", "The last trick is worth 10 more.")
    for answer in ("ready", "y", "no"):
        person.expect("line", "Type yes or no")
        person.send(answer)
    assert "declined" in person.finish(1)
    assert not (kozel.folder / "Borya" / "ran-10").exists()


def test_another_version_is_shown_as_a_difference_and_overwrites_nothing(kozel, host):
    own = give_rule(kozel, "Borya", 20)
    guest = kozel.join("Borya", "--plain")
    guest.expect("line", '-"""The last trick is worth 20')
    guest.expect("line", '+"""The last trick is worth 10')
    guest.expect("line", "Type yes or no")
    assert not (kozel.folder / "Borya" / "ran-10").exists()
    guest.send("yes")
    guest.send("ready")
    guest.expect("line", "Your turn")
    guest.kill()
    end = agreed(host, kozel.start("Borya", "resume", "--auto", "easy", "--json"))
    assert own.read_text() == RULE.format(points=20) and (kozel.folder / "Borya" / "ran-10").exists()

    assert "The last trick" in kozel.output("Vera", "verify", end["record"], status=2)
    assert "takes the trick" in kozel.output("Vera", "replay", end["record"])
    assert not (kozel.folder / "Vera" / "ran-10").exists()
