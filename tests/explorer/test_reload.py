"""`R` gives what a restart would, and keeps what the user has set since the start."""

from checkouts import texts, write_files

from driving import User

FILES = texts({"m.c": "a.h", "a.h": "", "tests/t.c": "a.h", "tools/u.c": ""})


def reloaded(user, top, rules):
    write_files(top, {".incmap.toml": rules})
    graph = user.press("R").wait_for_load().explorer.workspace.graph
    return {graph.ids[node] for node in graph.excluded}


def test_a_reload_reads_the_projects_file_again(tmp_path):
    top = write_files(tmp_path / "top", FILES)
    user = User(top, scan=True)
    assert reloaded(user, top, 'exclude = ["tests/*"]') == {"tests/t.c"}
    assert reloaded(user, top, "exclude = [") == {"tests/t.c"}
    assert "not valid TOML" in user.explorer.message[0]
    reloaded(user, top, 'roots = ["gone/*"]')
    assert "gone/*: matches no file" in user.explorer.message[0]
    assert reloaded(user, top, "") == set()
    user.run_action("exclude").answer("tools/*")
    assert reloaded(user, top, 'exclude = ["tests/*"]\nweight = "files"') == {"tools/u.c"}
    assert user.explorer.workspace.unit.name == "files"


def test_a_flag_still_wins_after_a_reload(tmp_path):
    top = write_files(tmp_path / "top", FILES)
    user = User(top, scan=True, weight="lines")
    reloaded(user, top, 'weight = "files"')
    assert user.explorer.workspace.unit.name == "lines"
