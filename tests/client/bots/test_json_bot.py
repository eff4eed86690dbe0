import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).parents[3] / "docs" / "json_bot.py"


@pytest.mark.parametrize("game", ["kozel", "bura"])
def test_the_example_plays_a_match_through_json(home, game):
    command = [sys.executable, EXAMPLE, "play", game, "--level", "easy", "--deals", "1"]
    run = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (run.returncode, run.stderr) == (0, "")
    deal, match = run.stdout.splitlines()
    assert deal.startswith("deal 1: [")
    assert match == deal.replace("deal 1", "final score")
