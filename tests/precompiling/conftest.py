import pytest

from incmap_tui.compiling.timing import ParseTimer
from projects import seconds_by_bytes


@pytest.fixture(autouse=True)
def times_by_bytes(steady_clock, monkeypatch):
    monkeypatch.setattr(ParseTimer, "header_seconds", seconds_by_bytes)


@pytest.fixture
def advice(answer):
    return lambda project, *arguments: answer("pch", "--build", project.build, *arguments)
