import os
from pathlib import Path

import pytest

from benchmarks.synthetic import write_site
from incmap_tui.model.settings import Settings
from incmap_tui.sources.load_all import load_all
from incmap_tui.storage import cache, codec
from support import DEMO, copy_of_demo, id_edges, load


def load_cached(folder):
    """The site, and whether any page was read for it."""
    steps = []
    site = load_all([str(folder)], Settings(), lambda step, done, total: steps.append(step))
    return site, "Building the graph" in steps


def entries():
    return list(Path(cache.cache_folder()).glob("*"))


@pytest.mark.parametrize("pattern", ["*", "*.map"])
def test_cached_and_fresh_are_equal(tmp_path, pattern):
    (copy_of_demo(tmp_path, pattern) / "junk.txt").write_text("junk")
    listing = sorted(tmp_path.iterdir())
    (fresh, built), (cached, built_again) = load_cached(tmp_path), load_cached(tmp_path)
    assert (built, built_again) == (True, False)
    for name in ("folders", "drawings", "listings", "read", "notes", "has_lists"):
        assert getattr(cached, name) == getattr(fresh, name)
    for name in (*fresh.graph.__dataclass_fields__, "included_by"):
        assert getattr(cached.graph, name) == getattr(fresh.graph, name)
    assert sorted(tmp_path.iterdir()) == listing


def test_changed_added_and_deleted_files_are_noticed(tmp_path):
    page = write_site({"a.h": ["map"]}, tmp_path, maps=False) / "a_8h.html"
    load_cached(tmp_path)
    status = page.stat()
    draft = tmp_path / "draft"
    draft.write_text(page.read_text().replace("map", "set"))  # the same size and time
    os.utime(draft, ns=(status.st_atime_ns, status.st_mtime_ns))
    draft.replace(page)
    assert id_edges(load_cached(tmp_path)[0].graph) == {("a.h", "<set>")}
    write_site({"b.h": ["map"]}, tmp_path, maps=False)
    assert len(id_edges(load_cached(tmp_path)[0].graph)) == 2
    page.unlink()
    assert id_edges(load_cached(tmp_path)[0].graph) == {("b.h", "<map>")}


@pytest.mark.parametrize(
    "damage",
    [lambda d: b"", lambda d: d[: len(d) // 2], lambda d: d.replace(b"context", b"kontext")],
)
def test_a_damaged_cache_costs_only_time(damage):
    load_cached(DEMO)
    (entry,) = entries()
    entry.write_bytes(damage(entry.read_bytes()))
    site, built = load_cached(DEMO)
    assert (built, codec.encode(site)) == (True, codec.encode(load(DEMO)))
    assert load_cached(DEMO)[1] is False


def test_another_versions_cache_is_rebuilt(monkeypatch):
    load_cached(DEMO)
    monkeypatch.setattr(cache, "__version__", "99")
    assert load_cached(DEMO)[1] is True


def test_an_unwritable_cache_costs_only_time(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "file"))
    assert len(load_cached(DEMO)[0].graph.files()) == 55


def test_the_cache_is_bounded(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "MAX_ENTRIES", 2)
    for number in range(4):
        load_cached(write_site({"a.h": ["map"]}, tmp_path / str(number)))
    assert len(entries()) == 2
    monkeypatch.setattr(cache, "MAX_BYTES", 10)
    load_cached(DEMO)
    assert entries() == []


def test_no_cache_writes_nothing(incmap):
    assert (incmap("cycles", "--demo", "--no-cache").code, entries()) == (0, [])
