import os

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True, scope="session")
def private_machine(tmp_path_factory):
    """No test announces itself beyond loopback or touches the user's own files."""
    os.environ.update(KOZEL_INTERFACE="lo", KOZEL_HOME=str(tmp_path_factory.mktemp("home")), LC_ALL="C.UTF-8")
    os.environ.pop("LANGUAGE", None)


@pytest.fixture
def home(tmp_path, monkeypatch):
    """An empty home folder for one test."""
    folder = tmp_path / "home"
    monkeypatch.setenv("KOZEL_HOME", str(folder))
    return folder
