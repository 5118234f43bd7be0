"""After any edit, the cache gives what a new scan gives."""

import random
from dataclasses import fields

import pytest
from checkouts import texts, write_files

from incmap_tui.model.progress import no_progress
from incmap_tui.model.settings import Settings
from incmap_tui.sources.interface import Loading
from incmap_tui.sources.scan import load as scanning

FOLDERS = ["", "inc/", "a/", "a/inc/", "b/", "b/inc/", "b/inc/sub/", "tests/", "examples/x/"]
SHARED_NAMES = ["conf.h", "string.h", "list.def", "zlib.h.in"]


@pytest.mark.parametrize(
    "edited", ['// more\n\n#include "b.h"\nint a, b;\n', '#ifdef X\n#include "b.h"\n#endif\n', ""]
)
def test_after_an_edit_the_cache_gives_what_a_new_scan_gives(top, incmap, edited):
    write_files(top, {"a.c": '#include "b.h"\nint a;\n', "b.h": "int b;\n"})
    before = incmap("export").out
    write_files(top, {"a.c": edited})
    assert before != incmap("export").out == incmap("export", "--no-cache").out


@pytest.fixture
def rescan(top, monkeypatch):
    """Check the cached scan against a new one, and tell whether it was made again."""
    follower, made = scanning.Follower, []
    monkeypatch.setattr(scanning, "Follower", lambda *given: made.append(1) or follower(*given))

    def facts(use_cache):
        settings = Settings(wants_costs=False, wants_system_headers=False, use_cache=use_cache)
        project = scanning.load_scan([str(top)], Loading([str(top)], settings, no_progress))
        graph = project.graph
        found = {each.name: getattr(graph, each.name) for each in fields(graph)}
        found |= {each.name: getattr(project, each.name) for each in fields(project)}
        found |= {"graph": list(graph.edges_with_origins()), "origins": 0, "origin_table": 0}
        return found | {"included_by": graph.included_by, "by_id": graph.by_id}

    def run():
        made.clear()
        cached, was_made_again = facts(use_cache=True), bool(made)
        assert cached == facts(use_cache=False)
        return was_made_again

    return run


@pytest.mark.parametrize("added", ['"c.h"', "<new.h>", "<zlib.h>", "<sys/uio.h>"])
def test_an_ordinary_include_is_linked_without_a_new_scan(top, rescan, added):
    write_files(top, texts({"a.c": "b.h", "b.h": "", "c.h": "", "d.c": "c.h zlib.h"}))
    assert rescan()
    write_files(top, {"a.c": f'#ifdef X\n#include {added}\n#endif\n#include "b.h"\n'})
    assert not rescan()


def test_an_include_that_shows_a_search_folder_needs_a_new_scan(top, rescan):
    files = {"m/a.c": "conf.h", "m/b.c": "", "n/c.c": "only.h", "y/only.h": ""}
    write_files(top, texts(files | {"x/conf.h": "", "y/conf.h": ""}))
    rescan()
    write_files(top, texts({"m/b.c": "only.h"}))
    assert rescan()


def random_line(rng, paths):
    parts = rng.choice(paths).split("/")
    name = "/".join(parts[-rng.randint(1, len(parts)) :])
    kind = rng.random()
    if kind < 0.02:
        return rng.choice([f'#define PICK "{name}"\n', "#include PICK\n"])
    if kind < 0.15:
        name = rng.choice(["stdio.h", "zlib.h", "lib/x.h", "lib/y.h", "a/gone.h", "pkg/" + name])
        return f"#include <{name}>\n"
    line = rng.choice([f'#include "{name}"\n', f"#include <{name}>\n"])
    return f"#ifdef X\n{line}#endif\n" if kind < 0.3 else line


@pytest.mark.parametrize("seed", range(12))
def test_random_edits(top, rescan, seed):
    rng = random.Random(seed)
    headers = [f"{rng.choice(FOLDERS)}h{number}.h" for number in range(14)]
    headers += [rng.choice(FOLDERS) + rng.choice(SHARED_NAMES) for _ in range(seed % 6)]
    paths = [*headers, *(f"{rng.choice(FOLDERS)}s{number}.c" for number in range(8))]
    files = {path: [random_line(rng, headers) for _ in range(rng.randint(0, 3))] for path in paths}
    write_files(top, {path: "".join(lines) for path, lines in files.items()})
    rescan()
    scans = 0
    for number in range(40):
        path = rng.choice(paths)
        lines = files[path]
        if lines and rng.random() < 0.5:
            lines.pop(rng.randrange(len(lines)))
        else:
            lines.insert(rng.randint(0, len(lines)), random_line(rng, headers))
        write_files(top, {path: "".join(lines) + " " * (number + 1)})
        scans += rescan()
    assert scans < 40
