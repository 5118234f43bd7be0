import json
import signal
from tempfile import mkdtemp

import pytest
from hypothesis import settings

from benchmarks.reference import unpack
from driving import OPEN_USERS
from incmap_tui.cli.main import main
from incmap_tui.compiling.processes import Runner
from projects import Project
from support import Run

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_configure():
    """Let the programs that tests start be ended by a signal, however the suite was started.

    A shell's `&` ignores SIGINT and SIGQUIT, and `nohup` ignores SIGHUP. A child inherits an
    ignored signal, but has the default action for one that its parent handles.
    """
    for number in (signal.SIGINT, signal.SIGQUIT, signal.SIGHUP, signal.SIGTERM):
        if signal.getsignal(number) == signal.SIG_IGN:
            signal.signal(number, lambda *_: None)


@pytest.fixture(autouse=True)
def own_environment(tmp_path_factory, monkeypatch):
    # `mktemp` lists all earlier folders to number the next.
    cache, state, elsewhere = (mkdtemp(dir=tmp_path_factory.getbasetemp()) for _ in range(3))
    monkeypatch.setenv("XDG_CACHE_HOME", cache)
    monkeypatch.setenv("XDG_STATE_HOME", state)
    monkeypatch.chdir(elsewhere)  # not inside the demo's checkout
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    # With no bytecode, each process that a test starts would compile the whole package.
    for name in ("NO_COLOR", "VISUAL", "EDITOR", "PYTHONDONTWRITEBYTECODE"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(autouse=True)
def close_users(own_environment):
    yield
    while OPEN_USERS:
        OPEN_USERS.pop().close()


@pytest.fixture(params=["g++", "clang++"])
def project(request, tmp_path):
    """An empty C++ project, once for each compiler."""
    return Project(tmp_path / "project", request.param)


@pytest.fixture
def gcc_project(tmp_path):
    return Project(tmp_path / "project", "g++")


@pytest.fixture(scope="session")
def reference(tmp_path_factory):
    """Unpacks a site or a matrix configuration of ../shared by name."""
    folder = tmp_path_factory.mktemp("reference")
    return lambda name: unpack(name, folder)


@pytest.fixture
def incmap(capsys):
    def run(*arguments):
        try:
            code = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            code = stop.code
        return Run(code, *capsys.readouterr())

    return run


@pytest.fixture
def answer(incmap):
    """The JSON of a command that succeeds."""

    def run(*arguments):
        result = incmap(*arguments, "--json")
        assert result.code == 0, result.err
        return json.loads(result.out)

    return run


@pytest.fixture
def steady_clock(monkeypatch):
    """A compiler takes a second: two for an object, but a tenth with a precompiled header."""
    run = Runner.run

    def run_steadily(self, jobs, *arguments, **keywords):
        for key, result in run(self, jobs, *arguments, **keywords):
            words = jobs[key].words
            seconds = 2.0 if "-c" in words and "-fsyntax-only" not in words else 1.0
            has_pch = "-include-pch" in words or "-Werror=invalid-pch" in words
            yield key, result._replace(seconds=0.1 if has_pch else seconds)

    monkeypatch.setattr(Runner, "run", run_steadily)
