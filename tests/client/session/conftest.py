import pytest

from tests.client.session.evening import Evening


@pytest.fixture
def evening(tmp_path):
    with Evening(tmp_path).seed(0) as made:
        yield made
