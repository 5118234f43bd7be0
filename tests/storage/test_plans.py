import json
import re
import shutil

import pytest

from driving import User, adopt
from support import DEMO, ROOT, load


@pytest.fixture
def stored(tmp_path):
    return shutil.copy(ROOT / "tests/stored/plan-v1.json", tmp_path / "plan.json")


def test_a_version_1_plan_applies_and_loses_nothing(incmap, stored):
    before = json.loads(stored.read_text())
    code, out, err = incmap(
        "cuts", "--demo", "--plan", stored, "--cut", "main.cpp", "<csignal>", "--json"
    )
    result = json.loads(out)
    assert (code, result["total_before"], result["total"]) == (0, 555, 378)
    assert result["unmatched"] == [["gone.h", "<map>"]]
    assert "gone.h" in err
    assert "util/ring_buffer.h" not in [
        c["target"] for c in result["cuts"] if c["source"] == "core/context.h"
    ]
    before["cuts"].append({"source": "app/main.cpp", "target": "<csignal>"})
    assert json.loads(stored.read_text()) == before


@pytest.mark.parametrize(
    "text",
    [
        "{",
        "[]",
        "",
        '{"format": "incmap-plan", "version": 2}',
        '{"format": "incmap-plan", "version": 1, "cuts": [1]}',
    ],
)
def test_an_unreadable_plan_is_never_overwritten(incmap, tmp_path, text):
    (tmp_path / "plan").write_text(text)
    code, _, err = incmap(
        "cuts", "--demo", "--plan", tmp_path / "plan", "--cut", "main.cpp", "<csignal>"
    )
    assert (code, bool(re.search("plan: (not an? (incmap )?plan|a plan of version 2)", err))) == (
        2,
        True,
    )
    user = User(DEMO).press("c x P").answer(tmp_path / "plan")
    assert user.explorer.planner.unsaved
    assert (tmp_path / "plan").read_text() == text


def test_cuts_stack_undo_and_reach_the_file_at_once(tmp_path):
    plan = tmp_path / "plan.json"
    user = User(DEMO, plan=plan).press("c x")
    assert "555 → 379" in user.screen
    assert "555 → 338" in user.press("x").screen
    assert len(json.loads(plan.read_text())["cuts"]) == 2
    assert "555 → 379" in user.press("u K").screen
    assert [len(json.loads(plan.read_text())[name]) for name in ("cuts", "keep")] == [1, 1]
    assert "includes 4 14 was 40" in user.jump("context.h").pane("detail")
    assert "no longer reached" in user.pane("main")
    assert user.press("q").has_quit
    assert [file.name for file in tmp_path.iterdir()] == ["plan.json"]


def test_a_plan_changed_by_another_instance_is_not_overwritten(stored):
    first, second = User(DEMO, plan=stored), User(DEMO, plan=stored)
    first.press("c x")
    written = stored.read_text()
    assert "Not saved" in second.press("c K").screen
    assert stored.read_text() == written


def test_quitting_with_an_unsaved_plan_asks_first(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    user = User(DEMO).press("c x q")
    assert (user.has_quit, "not saved" in user.screen) == (False, True)
    assert not user.press("n").has_quit
    assert User(DEMO).press("c x q y").has_quit
    assert user.press("q s enter").has_quit
    assert (
        json.loads((tmp_path / "incmap-plan.json").read_text())["cuts"][0]["source"]
        == "core/context.h"
    )


def test_the_checklist(tmp_path, monkeypatch, stored):
    monkeypatch.chdir(tmp_path)
    User(DEMO, plan=stored).press("M enter")
    text = (tmp_path / "incmap-plan.md").read_text()
    assert (
        "- [ ] In `core/context.h`, remove the include of `report/dashboard.h`: "
        "saves 176 file reads; also reached through" in text
    )
    assert "## Not in this site\n\n- `gone.h` includes `<map>`" in text


def test_notes_in_a_plan_survive_an_undo(stored):
    before = json.loads(stored.read_text())
    User(DEMO, plan=stored).press("c g x u")
    assert json.loads(stored.read_text()) == before


def test_an_edited_checklist_is_not_overwritten(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    file, user = tmp_path / "incmap-plan.md", User(DEMO).press("c x M enter x M enter")
    assert file.read_text().count("- [ ]") == 2
    file.write_text(edited := file.read_text() + "my note\n")
    assert "would be lost" in user.press("x M enter").screen
    assert file.read_text() == edited


def test_a_must_keep_include_cannot_be_cut(incmap, stored):
    code, _, err = incmap("cuts", "--demo", "--plan", stored, "--cut", "context.h", "ring_buffer.h")
    assert (code, "util/ring_buffer.h is marked must keep" in err) == (2, True)
    assert "must keep" in User(DEMO).jump("context.h").press("j K x").pane("main")


def test_a_cut_holds_when_a_loose_files_path_becomes_known():
    maps = DEMO / "main_8cpp__incl.map", DEMO / "archive_8h__incl.map"
    user = User(maps[0]).select("archive").press("x")
    adopt(user.explorer, load(*maps))
    user.refresh()
    assert len(user.explorer.workspace.plan.cuts) == 1
    assert not user.press("x").explorer.planner.plan
