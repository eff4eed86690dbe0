from contextlib import closing

import pytest

from tests.client.lan.network import Network, Unavailable
from tests.client.lan.programs import Programs


@pytest.fixture
def kozel(tmp_path):
    with closing(Programs(tmp_path)) as programs:
        yield programs


@pytest.fixture
def network():
    try:
        with closing(Network()) as made:
            yield made
    except Unavailable as reason:
        pytest.skip(str(reason))
