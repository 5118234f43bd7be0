import json
import shutil

import pytest
from checkouts import write_files


@pytest.fixture(autouse=True)
def no_compiler(request, tmp_path_factory, monkeypatch):
    """Only git is on the path, so costs are in lines, unless a test asks for `compiler`."""
    if "compiler" not in request.fixturenames:
        folder = tmp_path_factory.mktemp("bin")
        if git := shutil.which("git"):
            (folder / "git").symlink_to(git)
        monkeypatch.setenv("PATH", str(folder))


@pytest.fixture
def compiler():
    if not shutil.which("c++"):
        pytest.skip("no C++ compiler is installed")


@pytest.fixture
def top(tmp_path, monkeypatch):
    """An empty folder, which is the current one."""
    (tmp_path / "top").mkdir()
    monkeypatch.chdir(tmp_path / "top")
    return tmp_path / "top"


@pytest.fixture
def ask(incmap):
    def run(*arguments):
        result = incmap(*arguments, "--json")
        assert result.out, result.err
        return json.loads(result.out)

    return run


@pytest.fixture
def edges(top, incmap):
    """The fields of each include, once these files are written."""

    def run(files, *arguments):
        write_files(top, files)
        result = incmap("export", *arguments)
        assert result.code == 0, result.err
        return {(e.pop("source"), e.pop("target")): e for e in json.loads(result.out)["edges"]}

    return run
