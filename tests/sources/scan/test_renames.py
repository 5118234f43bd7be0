"""A renamed file keeps its old violations, and an unrelated one inherits none."""

import pytest
from checkouts import commit, git, write_files

LAYERS = {".incmap.toml": '[check]\nlayers = ["ui", "core"]\n', "ui/u.h": "int u;\n"}


def licence(word):
    return "/*\n" + "".join(f" * Clause {n} of the {word} licence.\n" for n in range(40)) + " */\n"


def code(word, count=6, start=0):
    return "".join(f"int {word}_{n}(int {word}_arg{n});\n" for n in range(start, start + count))


def upward(body, head=""):
    return f'{head}#pragma once\n#include "ui/u.h"\n{body}'


MIT, ZLIB = licence("MIT"), licence("zlib")
HALF = code("tick", 3) + code("other", 3)


@pytest.fixture(params=["unstaged", "staged", "committed"])
def replaced(request, top, ask):
    """It replaces one file that breaks a rule by another, and lists the files that then fail."""

    def run(old, new, *, is_included=False):
        def with_includer(path, text):
            return {path: text, "core/user.c": f'#include "{path}"\n' if is_included else ""}

        commit(top, LAYERS | with_includer(*old) | {"core/x/stays.h": ""})
        start = git(top, "rev-parse", "HEAD")
        (top / old[0]).unlink()
        write_files(top, with_includer(*new))
        flags = ["--since", start]
        if request.param == "staged":
            git(top, "add", "-A")
            flags = ["--staged"]
        elif request.param == "committed":
            commit(top, {})
        return [failure["file"] for failure in ask("check", *flags)["failures"]]

    return run


@pytest.mark.parametrize(
    ("path", "text", "is_included"),
    [
        ("core/timer.h", upward(code("tick"), ZLIB), False),
        ("core/timer.c", upward(code("Tick").replace("(", "(\n    ")), False),
        ("core/y/tick_clock.hpp", upward(HALF), False),
        ("core/timer.h", upward(HALF), True),
        ("core/y/tick_clock.h", upward(code("other")), True),
    ],
    ids=["new licence", "new style", "its name", "its includers", "its name and includers"],
)
def test_a_rename_that_git_does_not_see_is_followed(replaced, path, text, is_included):
    old = "core/x/TickClock.h", upward(code("tick"), MIT)
    assert replaced(old, (path, text), is_included=is_included) == []


def test_a_rename_of_the_file_and_of_all_its_names_is_followed(replaced):
    old, new = ((f"core/{word}.h", upward(code(word), MIT)) for word in ("tick", "timer"))
    assert replaced(old, new) == []


@pytest.mark.parametrize(
    ("path", "text", "is_included"),
    [
        ("core/mixer.h", upward(code("sound"), MIT), False),
        ("core/mixer.h", upward(code("sound"), MIT), True),
        ("core/y/clock.h", upward(code("sound")), False),
        ("core/y/core/x/clock.h", upward(code("sound")), False),
        ("core/mixer.h", upward(HALF), False),
    ],
    ids=["its licence", "its licence and includers", "its name", "its path", "some of its code"],
)
def test_a_new_file_is_not_excused_by_what_it_shares_with_a_removed_one(
    replaced, path, text, is_included
):
    old = "core/x/clock.h", upward(code("tick"), MIT)
    assert replaced(old, (path, text), is_included=is_included) == [path]


def test_two_short_programs_are_not_one(replaced):
    old = "core/a.c", upward("int main() { return 0; }\n", MIT)
    assert replaced(old, ("core/b.c", upward("int main() { return 1; }\n"))) == ["core/b.c"]


def test_a_renamed_file_still_fails_on_what_it_adds(top, ask):
    git(commit(top, LAYERS | {"core/a.h": upward(code("a"), MIT), "ui/v.h": ""}), "rm", "core/a.h")
    write_files(top, {"core/b.h": upward('#include "ui/v.h"\n' + code("a"))})
    failures = ask("check", "--since", "HEAD")["failures"]
    assert [failure["include"] for failure in failures] == [["core/b.h", "ui/v.h"]]


def test_of_two_copies_only_the_nearer_is_the_old_file(top, ask):
    git(commit(top, LAYERS | {"core/a.h": upward(code("a", 20), MIT)}), "rm", "core/a.h")
    write_files(top, {"core/b.h": upward(code("a", 20, 2)), "core/c.h": upward(code("a", 20))})
    assert [f["file"] for f in ask("check", "--since", "HEAD")["failures"]] == ["core/b.h"]


def test_a_move_of_one_file_does_not_carry_an_unrelated_namesake(top, ask):
    files = {"core/x/a.h": code("a"), "core/x/util.h": upward(code("x")), "core/x/stays.h": ""}
    git(commit(top, LAYERS | files), "rm", "core/x/a.h", "core/x/util.h")
    write_files(top, {"core/y/a.h": code("a"), "core/y/util.h": upward(code("y"))})
    assert [f["file"] for f in ask("check", "--since", "HEAD")["failures"]] == ["core/y/util.h"]


def test_headers_with_no_code_are_followed_from_their_includers(top, ask):
    def files(a, b):
        includes = {"m.c": a, a: b, b: a}
        return {path: f'#include "{name}"\n' for path, name in includes.items()}

    git(commit(top, files("a.h", "b.h")), "rm", "a.h", "b.h")
    write_files(top, files("y.h", "x.h"))
    assert ask("diff", "HEAD")["renamed_files"] == [["a.h", "y.h"], ["b.h", "x.h"]]
    assert ask("check", "--since", "HEAD")["ok"]
