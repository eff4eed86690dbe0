"""Written deals whose results were computed by a separate model of the rule book."""

import json
from pathlib import Path

import pytest

from kozel_plugins.engine.catalog import Catalog
from kozel_plugins.engine.errors import IllegalMove
from kozel_plugins.engine.referee import referee

CATALOG = Catalog.built_in()


@pytest.mark.parametrize("path", sorted(Path(__file__).parent.glob("cases/*.deal")), ids=lambda path: path.stem)
def test_case(path):
    text = path.read_text(encoding="utf-8")
    expected = json.loads(text.rpartition("# expect:")[2])
    if "illegal_line" in expected:
        with pytest.raises(IllegalMove, match=f"^line {expected['illegal_line']}: "):
            referee(CATALOG, text)
    else:
        summary = referee(CATALOG, text).summary()
        assert {field: summary[field] for field in expected} == expected
