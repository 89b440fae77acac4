import logging
import os
import shutil

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

import pytest
from hypothesis import settings

from enose_gui import api
from enose_gui.workers import POOL
from helpers import short_protocol
from stand_ins import ni, require
from stand_ins.terminal import LineBoard

settings.register_profile("quick", max_examples=60, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True, scope="session")
def _own_user_folder(tmp_path_factory):
    os.environ["ENOSE_HOME"] = str(tmp_path_factory.mktemp("home"))
    yield
    POOL.stop()


@pytest.fixture(autouse=True)
def _fresh_user_folder(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("ENOSE_HOME", str(tmp_path_factory.mktemp("home")))


@pytest.fixture(autouse=True)
def _no_hidden_bugs(caplog):
    """The program logs a bug and goes on. A test must not."""
    yield
    bugs = [record for record in caplog.get_records("call") if record.levelno >= logging.ERROR]
    assert not bugs, caplog.handler.format(bugs[0])


@pytest.fixture
def study(tmp_path):
    made = api.Study(tmp_path / "study")
    made.prepare_for_writing()
    return made


@pytest.fixture(scope="session")
def _simulated_original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("simulated")
    api.simulate(folder, classes=3, per_class=12, protocol=short_protocol())
    return folder


@pytest.fixture
def simulated(_simulated_original, tmp_path):
    """Basil, Clove and Ginger, twelve short cycles each."""
    return api.Study(shutil.copytree(_simulated_original, tmp_path / "simulated"))


@pytest.fixture(scope="session")
def _ni_library(tmp_path_factory):
    require("gcc", "ld")
    return ni.build(tmp_path_factory.mktemp("ni-library"))


@pytest.fixture
def fake_ni(_ni_library, tmp_path_factory, monkeypatch):
    """Seen by the processes that a test starts, such as the instrument's."""
    fake = ni.FakeNi(_ni_library, tmp_path_factory.mktemp("ni"))
    for name, value in fake.environment.items():
        monkeypatch.setenv(name, value)
    return fake


@pytest.fixture
def line_board():
    require()
    boards = []
    yield lambda *arguments: boards.append(LineBoard(*arguments)) or boards[-1]
    for board in boards:
        board.unplug()
