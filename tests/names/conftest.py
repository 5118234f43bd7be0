import pytest
from checkouts import write_files


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    """Writes files into the current folder. Each header gets `#pragma once` as its first line."""
    top = tmp_path / "top"
    top.mkdir()
    monkeypatch.chdir(top)
    # With no compiler to find, a scan does not spend a second on the standard headers.
    (tmp_path / "bin").mkdir()
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))

    def write(files):
        once = {n: "#pragma once\n" + t for n, t in files.items() if n.endswith(".h")}
        return write_files(top, files | once)

    return write
