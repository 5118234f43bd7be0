"""Layers, exceptions and bans, on small checkouts."""

import errno
import json
import os
import tomllib

import pytest
from checkouts import commit, git, texts, write_files

LAYERS = '[check]\nlayers = ["app", "ui | net", "core"]\n'
FILES = {
    "app/main.c": "ui/window.h net/socket.h",
    "ui/window.h": "core/log.h",
    "ui/menu.h": "",
    "net/socket.h": "core/log.h",
    "core/log.h": "",
    "core/time.c": "",
}


@pytest.fixture
def project(top):
    def make(changes=None, settings=LAYERS):
        return write_files(top, texts(FILES | (changes or {})) | {".incmap.toml": settings})

    return make


@pytest.fixture
def failures(incmap):
    def run(*arguments):
        result = incmap("check", "--json", *arguments)
        assert result.code in (0, 1), result.err
        found = json.loads(result.out)["failures"]
        assert result.code == bool(found)
        return [f"{f['rule']} {f['file']}:{f['line']}" for f in found]

    return run


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, []),
        ({"core/time.c": "core/log.h ui/menu.h"}, ["layers core/time.c:2"]),
        ({"ui/menu.h": "net/socket.h"}, ["layers ui/menu.h:1"]),
        ({"net/socket.h": "ui/menu.h"}, ["layers net/socket.h:1"]),
        ({"core/time.c": "misc/m.h", "misc/m.h": "ui/menu.h"}, ["layers core/time.c:1"]),
        ({"tests/core/t.c": "ui/menu.h"}, []),
    ],
)
def test_a_layer_includes_only_those_below_it(project, failures, changes, expected):
    project(changes)
    assert failures() == expected


def test_the_most_precise_layer_has_a_file(project, failures):
    settings = '[check]\nlayers = ["*_test.c", "core/high", "ui", "core"]'
    project({"core/a_test.c": "ui/menu.h", "core/high/b.c": "ui/menu.h"}, settings)
    assert failures() == []


@pytest.mark.parametrize(
    ("check", "cause"),
    [
        ('layers = ["app", "kore"]', "layers: kore matches no file"),
        ('layers = ["app", "ui |"]', "check.layers must be"),
        ('layers = ["app", "ui | app"]', "names each layer once"),
        ('forbid = [["core", "iu/*"]]', "iu/* matches no file; for headers from outside"),
        ('no-cycles = ["files"]', "check.no-cycles must be"),
        ('allow = [["a"]]', "check.allow must be"),
    ],
)
def test_a_slip_in_a_rule_is_an_error(project, incmap, check, cause):
    project(settings=f"[check]\n{check}")
    result = incmap("check")
    assert (result.code, cause in result.err) == (2, True)


def test_folders_and_anchors_in_globs(project, failures, ask):
    project({"tests/core/t.c": "ui/menu.h"}, "")
    assert failures("--forbid", "core/*", "ui") == ["forbidden tests/core/t.c:1"]
    assert failures("--forbid", "/core/*", "ui") == failures("--forbid", "core", "ui") == []
    assert failures("--forbid", "core", "<regex>") == []
    assert ask("top", "--exclude", "/core/")["roots"] == 2
    assert ask("top", "--roots", "/core/*.c")["roots"] == 1


def test_an_anchored_key_holds_in_a_subfolder(project, ask, top):
    commit(project({"app/app/b.c": "", "app/x/c.c": ""}, 'exclude = ["/app/x/*", "/main.c"]'), {})
    assert ask("top", "--scan", top / "app")["roots"] == 2


@pytest.mark.parametrize(("folder", "path"), [("core", "time.c"), ("docs", "../core/time.c")])
def test_rules_hold_from_a_subfolder(project, incmap, top, monkeypatch, folder, path):
    commit(project({"core/time.c": "ui/menu.h"}), {"docs/a.md": ""})
    monkeypatch.chdir(top / folder)
    assert f"\n{path}:1: includes ui/menu.h\n" in incmap("check").out
    assert incmap("check", "--since", "HEAD").code == 0


def test_flags_hold_from_a_subfolder(project, failures, top, monkeypatch):
    (commit(project({"core/time.c": "ui/menu.h"}), {}) / ".incmap.toml").unlink()
    monkeypatch.chdir(top / "core")
    assert failures("--forbid", "/core/*", "ui") == ["forbidden core/time.c:1"]


def test_allow_excepts_one_include_from_every_rule(project, failures):
    settings = LAYERS + 'no-cycles = ["file", "folder"]\nforbid = [["core", "ui"]]\n'
    changes = {"core/log.h": "ui/window.h"}
    project(changes, settings)
    assert {found.split()[0] for found in failures()} == {"cycle", "forbidden", "layers"}
    settings += 'allow = [["core/log.h", "ui/window.h"]]'
    project(changes, settings)
    assert failures() == []
    project({"core/log.h": "ui/window.h ui/menu.h"}, settings)
    assert "layers core/log.h:2" in failures()


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ('"core/log.h", "ui/menu.h"', "there is no such include"),
        ('"core/gone.h", "ui/menu.h"', "there is no such include"),
        ('"ui/window.h", "core/log.h"', "breaks no rule"),
    ],
)
def test_an_entry_that_is_not_needed_fails_by_name(project, incmap, failures, entry, cause):
    commit(project(settings=f"{LAYERS}allow = [\n  [{entry}],\n]"), {})
    assert failures() == failures("--since", "HEAD") == ["allow .incmap.toml:4"]
    out = incmap("check").out
    assert (entry.replace('"', "").replace(",", " →") in out, cause in out) == (True, True)


def test_flags_do_not_make_an_entry_unneeded(project, failures):
    settings = '[check]\nforbid = [["core", "ui"]]\nallow = [["core/time.c", "ui/menu.h"]]'
    project({"core/time.c": "ui/menu.h"}, settings)
    assert failures("--forbid", "net", "app") == failures("--exclude", "time.c") == []


def test_an_allowed_include_is_no_growth_and_does_not_fail_later(project, failures, top):
    settings = "weight = 'files'\n[check]\nmax-growth = 0\n"
    commit(project(settings=settings), {})
    project({"core/time.c": "ui/window.h"}, settings)
    assert failures("--since", "HEAD") == ["growth core/time.c:1"]
    project({"core/time.c": "ui/window.h"}, settings + 'allow = [["core/time.c", "ui/window.h"]]')
    assert failures("--since", "HEAD") == []
    commit(top, {})
    assert failures("--since", "HEAD") == []


OLD = {"core/time.c": "ui/window.h misc/m.h", "misc/m.h": "ui/window.h", "misc/n.h": "ui/menu.h"}


@pytest.mark.parametrize("settings", [LAYERS, '[check]\nforbid = [["core", "ui"]]'])
@pytest.mark.parametrize(
    ("changes", "places"),
    [
        ({}, []),
        ({"ui/window.h": "core/log.h ui/menu.h"}, []),
        ({"core/time.c": "ui/window.h misc/m.h ui/menu.h"}, ["core/time.c:3"]),
        ({"core/time.c": "ui/window.h misc/m.h misc/n.h"}, ["core/time.c:3"]),
        ({"misc/m.h": "ui/window.h ui/menu.h"}, ["misc/m.h:2"]),
        ({"core/new.c": "misc/new.h", "misc/new.h": "ui/menu.h"}, ["core/new.c:1"]),
    ],
)
def test_only_new_violations_fail(project, failures, settings, changes, places):
    commit(project(OLD, settings), {})
    project(OLD | changes, settings)
    assert [found.split()[1] for found in failures("--since", "HEAD")] == places


def test_a_move_fails_only_if_it_makes_a_violation(project, failures, top):
    commit(project({"core/time.c": "ui/menu.h", "ui/draw.c": "ui/menu.h"}), {})
    git(top, "mv", "core/time.c", "net/time.c")
    assert failures("--since", "HEAD") == []
    git(top, "mv", "ui/draw.c", "core/draw.c")
    assert failures("--since", "HEAD") == ["layers core/draw.c:1"]


def test_a_glob_needs_to_fit_on_one_side_only(top, incmap):
    commit(top, texts({"old/m.c": "a.h", "a.h": "", "lib/b.c": "", "lib/c.c": ""}))
    git(top, "mv", "old", "src")
    write_files(top, {".incmap.toml": 'roots = ["src/*.c"]\n[check]\nmax-growth = 0'})
    assert incmap("check", "--since", "HEAD", "--forbid", "src", "a.h").code == 0
    write_files(top, texts({"src/m.c": "a.h lib/b.c"}))
    result = incmap("check", "--since", "HEAD", "--forbid", "old", "lib")
    assert "old matches no file any more" in result.err
    assert ("old must not" in result.out, "the total grew" in result.out) == (True, True)


def test_an_unread_file_is_an_error_only_in_a_rules_reach(project, incmap, top):
    project({"core/time.c": "misc/m.h"}, "")
    write_files(top, {"misc/m.h": b"\0", "app/data.c": b"\0"})
    result = incmap("check", "--forbid", "core", "ui")
    assert (result.code, "--exclude" in result.err) == (2, True)
    assert "not read:\n  misc/m.h: a binary file\nMend" in result.err
    assert incmap("check", "--no-cycles").code == 2
    assert incmap("check", "--forbid", "core", "ui", "--direct").code == 0
    assert incmap("check", "--no-cycles", "--exclude", "misc/").code == 0


def test_the_comment_lists_new_violations(project, incmap):
    commit(project({"core/time.c": "ui/menu.h"}), {})
    project({"core/time.c": "ui/menu.h net/socket.h"})
    comment = incmap("diff", "HEAD", "--markdown").out.partition("New violations")[2]
    assert "`core/time.c:2` includes `net/socket.h`" in comment
    assert "menu.h" not in comment
    project(settings='[check]\nlayers = ["kore"]')
    assert "The rules were not checked" in incmap("diff", "HEAD", "--markdown").out


def test_the_suggested_file_passes_and_keeps_other_keys(project, incmap, failures, top):
    odd = {"top.c": "a|b/x.h", "a|b/x.h": "[c]/y.h", "[c]/y.h": "a|b/x.h", "gen/g.c": "ui/menu.h"}
    project({"core/log.h": "ui/window.h"} | odd, "commits = 7")
    text = incmap("check", "--suggest", "--exclude", "gen/").out
    saved = tomllib.loads(text)
    assert (saved["commits"], saved["exclude"]) == (7, ["gen/"])
    assert (len(saved["check"]["layers"]), len(saved["check"]["allow"])) == (7, 2)
    write_files(top, {".incmap.toml": text})
    assert failures() == []
    assert incmap("check", "--suggest").out == text
    write_files(top, texts({"ui/menu.h": "top.c"}))
    assert failures() == ["layers ui/menu.h:1"]


def test_a_folder_that_cannot_be_listed_is_an_error(project, incmap, top, monkeypatch):
    """The refusal is simulated, because file modes do not stop root."""
    project({"core/closed/a.c": "ui/menu.h"})
    scandir, access = os.scandir, os.access

    def refusing_scandir(path):
        if str(path).endswith("closed"):
            raise PermissionError(errno.EACCES, "Permission denied")
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refusing_scandir)
    monkeypatch.setattr(os, "access", lambda p, mode: "closed" not in str(p) and access(p, mode))
    result = incmap("check")
    assert (result.code, "not read:\n  core/closed" in result.err) == (2, True)
    assert incmap("check", "--exclude", "closed/").code == 0
