import json
import multiprocessing
import re
import shutil
import signal

import pytest

from benchmarks.pty_run import Terminal
from driving import User, adopt
from incmap_tui.cli.main import main
from incmap_tui.model.plan import PlanEntry
from incmap_tui.storage.plans import read_plan, update_plan
from support import BIN, DEMO, ROOT, copy_of_demo, load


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
    user = User(DEMO, plan=plan).press("c v x")
    assert "555 → 379" in user.screen
    assert "555 → 338" in user.press("x").screen
    assert len(json.loads(plan.read_text())["cuts"]) == 2
    assert "555 → 379" in user.press("u K").screen
    assert [len(json.loads(plan.read_text())[name]) for name in ("cuts", "keep")] == [1, 1]
    assert "includes 4 14 was 40" in user.jump("context.h").pane("detail")
    assert "no longer reached" in user.pane("main")
    assert user.press("q").has_quit
    assert [file.name for file in tmp_path.iterdir()] == ["plan.json"]


def planned(path):
    document = json.loads(path.read_text())
    return [[(e["source"], e["target"]) for e in document[name]] for name in ("cuts", "keep")]


def test_parallel_commands_keep_every_cut(tmp_path):
    graph = load(DEMO).graph
    wanted = [(graph.ids[a], graph.ids[b]) for a, b in list(graph.edges())[:12]]
    command = ["cuts", "--demo", "--plan", str(tmp_path / "plan.json"), "--cut"]
    with multiprocessing.get_context("fork").Pool(12) as pool:
        assert pool.map(main, [[*command, *cut] for cut in wanted]) == [0] * 12
    assert sorted(planned(tmp_path / "plan.json")[0]) == sorted(wanted)
    assert [file.name for file in tmp_path.iterdir()] == ["plan.json"]


def test_the_explorer_keeps_what_others_write(tmp_path):
    plan, outside = tmp_path / "plan.json", PlanEntry("app/main.cpp", "<csignal>")
    user = User(DEMO, plan=plan).press("c x")
    update_plan(str(plan), lambda on_file: on_file.toggle_cut(outside))
    user.press("x")
    assert (len(planned(plan)[0]), outside in planned(plan)[0]) == (3, True)
    user.press("u u")
    assert planned(plan)[0] == [outside]
    update_plan(
        str(plan), lambda on_file: on_file.toggle_cut(PlanEntry("app/main.cpp", "<cstdlib>"))
    )
    assert "2 cuts" in user.press("R").wait_for_load().screen


def test_a_read_only_plan_is_not_overwritten(incmap, stored):
    stored.chmod(0o444)
    before = stored.read_text()
    code, _, err = incmap("cuts", "--demo", "--plan", stored, "--cut", "main.cpp", "<csignal>")
    assert (code, "plan.json: is read-only" in err) == (2, True)
    assert "read-only" in User(DEMO, plan=stored, size=(200, 40)).press("c x").screen
    assert stored.read_text() == before


def test_an_empty_file_is_a_new_plan_and_notes_stay_as_typed(incmap, tmp_path):
    plan = tmp_path / "plan.json"
    plan.write_text("")
    assert incmap("cuts", "--demo", "--plan", plan, "--cut", "main.cpp", "<csignal>").code == 0
    plan.write_text(plan.read_text().replace('"source"', '"note": "größer → später", "source"'))
    assert incmap("cuts", "--demo", "--plan", plan, "--cut", "main.cpp", "<cstdlib>").code == 0
    assert '"note": "größer → später"' in plan.read_text()


@pytest.mark.parametrize("ending", [signal.SIGHUP, signal.SIGKILL])
def test_unsaved_cuts_are_offered_at_the_next_start_on_that_site(ending, tmp_path):
    with Terminal([BIN / "incmap-tui", "--demo"]) as terminal:
        terminal.wait_for_text("context.h → dashboard.h")
        terminal.send("c")
        terminal.wait_for_text("Remove dashboard.h")
        terminal.send("x")
        terminal.wait_for_text("555 → 379")
        terminal.process.send_signal(ending)
        terminal.wait_for_exit()
    assert "Restore" not in User(copy_of_demo(tmp_path / "another site")).screen
    assert "1 cut: " not in User(DEMO).wait_for("left 1 cut unsaved").press("n").screen
    user = User(DEMO).wait_for("left 1 cut unsaved").press("y")
    assert "1 cut: 555 → 379" in user.screen
    assert user.press("q y").has_quit
    assert "Restore" not in User(DEMO).screen


def test_quitting_with_an_unsaved_plan_asks_first(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    user = User(DEMO).press("c x q")
    assert (user.has_quit, "not saved" in user.screen) == (False, True)
    assert not user.press("n").has_quit
    assert user.press("q s enter").has_quit
    assert (
        json.loads((tmp_path / "incmap-plan.json").read_text())["cuts"][0]["source"]
        == "core/context.h"
    )


def test_the_checklist(tmp_path, monkeypatch, stored):
    monkeypatch.chdir(tmp_path)
    User(DEMO, plan=stored).press("P").answer("incmap-plan.md")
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
    file, user = tmp_path / "incmap-plan.md", User(DEMO).press("c")
    for _ in range(2):
        user.press("x P").answer(file)
    assert file.read_text().count("- [ ]") == 2
    file.write_text(edited := file.read_text() + "my note\n")
    assert "would be lost" in user.press("x P").answer(file).screen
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


@pytest.mark.parametrize("end", ["", "\n"], ids=["as it is", "a byte longer"])
@pytest.mark.parametrize(
    ("encoding", "note"),
    [
        ("utf-8", "a→b→c→d, ©×2 ✗✗"),
        ("utf-8", "한글→頭→©"),
        ("utf-8-sig", "a→b→c→d, ©×2 ✗✗"),
        ("utf-16", "a→b→c→d, ©×2 ✗✗"),
        ("utf-32", "a→b→c→d, ©×2 ✗✗"),
        ("cp1252", "größe ±½ «§§» ©®"),
    ],
)
def test_symbols_in_a_plan_survive_a_change(tmp_path, encoding, note, end):
    plan = tmp_path / "plan.json"
    cut = {"source": f"{note}.h", "target": "b.h"}
    before = {"note": note, "format": "incmap-plan", "version": 1, "cuts": [cut], "keep": []}
    plan.write_text(json.dumps(before, ensure_ascii=False) + end, encoding)
    update_plan(str(plan), lambda on_file: on_file.toggle_cut(PlanEntry("c.h", "d.h")))
    before["cuts"].append({"source": "c.h", "target": "d.h"})
    assert json.loads(plan.read_bytes()) == before


def test_a_plan_is_read_as_it_was_written(tmp_path):
    path, cut = str(tmp_path / "plan.json"), PlanEntry("©lib.h", "a→b/a→b.h")
    update_plan(path, lambda on_file: on_file.toggle_cut(cut))
    assert list(read_plan(path).cuts) == [cut]


@pytest.mark.parametrize("version", ["1.0", '"1"'])
def test_the_version_as_other_tools_write_it(stored, version):
    before = read_plan(str(stored))
    stored.write_text(stored.read_text().replace('"version": 1', f'"version": {version}'))
    assert read_plan(str(stored)) == before
