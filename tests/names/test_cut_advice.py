"""`cuts --advice`. Where there is a compiler, every row is also followed and compiled."""

import shutil
import subprocess

import pytest

from benchmarks.advice import followed
from support import DEMO

COMPILER = shutil.which("g++")
BIG = "struct Big { int weigh() const; };\nint grow(int);\n" + "// filler\n" * 96  # 99 lines
IDLE = {f"idle{n}.cpp": '#include "a.h"\nint idle = small();\n' for n in range(4)}
SMALL = "int small();\n"


def compiles(top):
    sources = [path.name for path in top.glob("*.cpp")]
    run = subprocess.run([COMPILER, "-fsyntax-only", "-I.", *sources], cwd=top, capture_output=True)
    return run.stderr.decode() if run.returncode else True


@pytest.fixture
def advise(checkout, answer):
    """Gives the row about a.h's include of big.h, or None. Four source files use neither."""

    def run(header, files=None, *flags, target="big.h", compiled=True):
        top = checkout({"big.h": BIG, "a.h": header} | IDLE | (files or {}))
        found = answer("cuts", "--advice", "--weight", "lines", *flags)
        rows = [row for row in found["cuts"] if (row["source"], row["target"]) == ("a.h", target)]
        if rows and compiled and COMPILER:
            with followed(top, rows[0]):
                assert compiles(top) is True
        return rows[0] if rows else None

    return run


def test_remove(advise):
    row = advise('#include "big.h"\n' + SMALL)
    assert row["advice"] == "remove"
    assert (row["uses"], row["declarations"], row["add_to"], row["line"]) == ([], [], [], 2)
    assert row["net_saves"] == row["saves"] == 4 * 99


def test_move(advise):
    row = advise('#include "big.h"\n' + SMALL, {"user.cpp": '#include "a.h"\nBig big;\n'})
    assert (row["advice"], row["uses"], row["add_to"]) == ("move", [], ["user.cpp"])
    assert (row["saves"], row["net_saves"]) == (5 * 99, 4 * 99)


def test_a_move_that_saves_nothing_is_not_listed(advise):
    user = '#include "a.h"\nBig big;\n'
    assert advise('#include "big.h"\n' + SMALL, dict.fromkeys(IDLE, user)) is None


def test_declare(advise):
    user = '#include "a.h"\nint n = make()->weigh();\n'
    row = advise('#include "big.h"\nBig* make();\n' + SMALL, {"user.cpp": user})
    assert (row["advice"], row["uses"], row["add_to"]) == ("declare", ["Big"], ["user.cpp"])
    assert "struct Big;" in "".join(change["added"] for change in row["changes"])


WIDGET = """\
#include "big.h"
class Widget {
 public:
  explicit Widget(Big* big) : big_(big) {}
  Big* big() const { return big_; }
  void take(const Big& other);
 private:
  Big* big_;
};
int small();
"""


@pytest.mark.parametrize(
    ("code", "add_to"),
    [
        ("bool f(Widget w) { return w.big() == nullptr; }", []),
        ("int f(Widget w) { return w.big()->weigh(); }", ["user.cpp"]),
        ("void f(Widget w) { delete w.big(); }", ["user.cpp"]),
        ("void f(Widget w) { auto copy = *w.big(); }", ["user.cpp"]),
        ("void f(Widget w) { w.take({}); }", ["user.cpp"]),
    ],
)
def test_a_pointer_needs_its_class_only_where_it_is_followed(advise, code, add_to):
    row = advise(WIDGET, {"user.cpp": f'#include "a.h"\n{code}\n'})
    assert (row["advice"], row["add_to"]) == ("declare", add_to)


def test_a_pointer_that_is_converted_needs_its_class(advise):
    files = {"base.h": "struct Base {};\n", "big.h": '#include "base.h"\nstruct Big : Base {};\n'}
    header = '#include "base.h"\n#include "big.h"\ninline Base* up(Big* big) { return big; }\n'
    assert advise(header + SMALL, files)["advice"] == "split"


def test_a_file_keeps_the_declaration_of_what_it_defines(advise):
    files = {"big.h": 'extern "C" int grow(int);\n' + "//\n" * 50}
    files["grow.cpp"] = '#include "a.h"\nint grow(int n) { return n; }\n'
    assert advise('#include "big.h"\n' + SMALL, files)["add_to"] == ["grow.cpp"]


def test_a_default_argument_of_a_template_counts_as_a_use(advise):
    files = {"big.h": "template <class T = int> struct Box;\n" + "//\n" * 50}
    files["user.cpp"] = '#include "a.h"\nBox<> box;\n'
    header = '#include "big.h"\ntemplate <class T> struct Box {};\n' + SMALL
    assert advise(header, files) is None


def test_a_standard_name_that_the_table_lacks_is_in_doubt(advise):
    files = {"big.h": "#include <type_traits>\n" + BIG}
    files["user.cpp"] = '#include "a.h"\nauto kind = std::of_a_later_standard<int>;\n'
    assert advise('#include "big.h"\n' + SMALL, files) is None


def test_a_name_that_a_macro_makes_is_in_doubt(advise):
    big = "#define FLAG(name) extern int flag_##name\nFLAG(verbose);\n"
    user = '#include "a.h"\nint n = flag_verbose;\n'
    assert advise('#include "big.h"\n' + SMALL, {"big.h": big, "user.cpp": user}) is None


def test_a_library_that_is_not_at_hand_is_in_doubt(advise):
    assert advise("#include <lib/any.hpp>\n" + SMALL, target="<lib/any.hpp>") is None
    files = {"big.h": "#include <lib/any.hpp>\n" + BIG, "user.cpp": '#include "a.h"\nlib::any a;\n'}
    assert advise('#include "big.h"\n' + SMALL, files, compiled=False)["add_to"] == ["user.cpp"]


SPLITTABLE = """\
#include "big.h"
int small();
namespace app {
// It holds one.
struct Holder { Big big; };
inline int weigh(const Holder& holder) { return holder.big.weigh(); }
int other();
}
"""


def test_split(advise, answer, tmp_path):
    users = {
        "holds.cpp": '#include "a.h"\napp::Holder holder;\n',
        "grows.cpp": '#include "a.h"\nint n = grow(1);\n',
    }
    row = advise(SPLITTABLE, users)
    assert (row["advice"], row["uses"]) == ("split", ["Big"])
    assert row["declarations"] == ["Holder", "weigh"]
    assert row["add_to"] == ["grows.cpp", "holds.cpp"]
    assert row["net_saves"] == 4 * 99
    before = answer("top", "--weight", "lines")["total"]
    with followed(tmp_path / "top", row):
        assert "// It holds one.\nstruct Holder" in (tmp_path / "top/a_holder.h").read_text()
        saved = before - answer("top", "--weight", "lines")["total"]
    assert saved == pytest.approx(row["net_saves"], rel=0.05)


def test_a_split_gives_a_file_the_standard_header_that_it_had_by_chance(advise):
    header = "#include <random>\nstruct Dice { std::mt19937 engine; };\n" + SMALL
    files = {"rounds.cpp": '#include "a.h"\ndouble d = ceil(1.5);\n'}
    files["port.h"] = "#ifdef OLD\n#include <math.h>\n#endif\n"
    row = advise(header, files, "--weight", "files", target="<random>")
    assert (row["advice"], row["declarations"], row["add_to"]) == (
        "split",
        ["Dice"],
        ["rounds.cpp"],
    )


def test_a_split_serves_the_users_of_a_class_that_another_header_hands_out(advise):
    files = {
        "maker.h": "struct Holder;\nHolder* make();\n",
        "user.cpp": '#include "a.h"\n#include "maker.h"\nint n = make()->held;\n',
    }
    row = advise('#include "big.h"\nstruct Holder { Big big; int held; };\n' + SMALL, files)
    assert (row["advice"], row["add_to"]) == ("split", ["user.cpp"])


@pytest.mark.parametrize(
    ("code", "files"),
    [
        ("struct Holder { Big big; };\n", dict.fromkeys(IDLE, '#include "a.h"\nHolder h;\n')),
        ("struct Own {};\ninline int operator+(Own, Own) { return grow(1); }\n" + SMALL, {}),
        ("template <class T> struct Of {};\ntemplate <> struct Of<int> { Big b; };\n" + SMALL, {}),
        ("struct Own { int f(); };\ninline int Own::f() { return grow(1); }\n" + SMALL, {}),
        ("#ifdef WIDE\nstruct Holder { Big big; };\n#endif\n" + SMALL, {}),
        ("struct Holder { Big big; }; int small();\nint other();\n", {}),
        ("static_assert(sizeof(Big) == 1);\n" + SMALL, {}),
        (
            "struct Holder { Big big; };\n" + SMALL,
            {"leans.h": "extern Holder h;\n", "u.cpp": '#include "a.h"\n#include "leans.h"\n'},
        ),
    ],
)
def test_no_split_where_users_are_many_or_cannot_be_told(advise, code, files):
    assert advise('#include "big.h"\n' + code, files) is None


@pytest.mark.parametrize(
    "offer",
    [
        "bool operator==(const Point&, const Point&);\n",
        "template <> struct Traits<Point> { enum { size = 2 }; };\n",
    ],
)
def test_operators_and_specialisations_count_as_uses(advise, offer):
    files = {
        "point.h": "struct Point {};\ntemplate <class T> struct Traits;\n",
        "big.h": '#include "point.h"\n' + offer + BIG,
    }
    use = "a == a" if "operator" in offer else "Traits<Point>::size"
    header = f'#include "point.h"\n#include "big.h"\ninline int f(Point a) {{ return {use}; }}\n'
    assert advise(header + SMALL, files) is None


@pytest.mark.parametrize(
    "header",
    [
        '#include "big.h"\n#include "small.h"\n',  # it only gathers
        '#include "big.h"  // IWYU pragma: keep\n' + SMALL,
        'namespace inner {\n#include "big.h"\n}\n' + SMALL,
    ],
)
def test_an_include_that_is_there_on_purpose_is_not_listed(advise, header):
    assert advise(header, {"small.h": SMALL}) is None


def test_vendored_code_is_not_listed(checkout, answer):
    files = {"big.h": BIG, "a.h": '#include "big.h"\n' + SMALL} | IDLE
    checkout({f"third_party/lib/{name}": text for name, text in files.items()})
    assert answer("cuts", "--advice")["cuts"] == []


def test_an_excluded_file_still_gets_its_include(advise):
    user = {"user.cpp": '#include "a.h"\nBig big;\n'}
    row = advise('#include "big.h"\n' + SMALL, user, "--exclude", "user.cpp")
    assert (row["advice"], row["add_to"]) == ("move", ["user.cpp"])


def test_a_public_header_is_marked(checkout, incmap):
    files = {"include/big.h": BIG, "include/a.h": '#include "big.h"\n' + SMALL} | IDLE
    checkout(files)
    text = incmap("cuts", "--advice").out
    assert "Remove include/big.h from include/a.h  (public)" in text
    assert "Read from the text" in text


@pytest.mark.parametrize(
    ("rule", "is_public"),
    [
        ('set_target_properties(a PROPERTIES PUBLIC_HEADER "${HEADERS}")', True),
        ("install(FILES ${HEADERS} DESTINATION include)", True),
        ("add_library(a ${HEADERS})", False),
    ],
)
def test_a_header_that_cmake_installs_is_public(checkout, answer, rule, is_public):
    files = {"src/big.h": BIG, "src/a.h": '#include "big.h"\n' + SMALL} | IDLE
    checkout(files | {"CMakeLists.txt": f"set(HEADERS\n  src/a.h)\n{rule}\n"})
    assert answer("cuts", "--advice")["cuts"][0]["public"] == is_public


def test_a_row_under_an_if_says_so(checkout, incmap):
    checkout({"big.h": BIG, "a.h": '#ifndef SMALL\n#include "big.h"\n#endif\n' + SMALL} | IDLE)
    assert "it saves that only under #ifndef SMALL" in incmap("cuts", "--advice").out


@pytest.mark.parametrize("is_conditional", [False, True])
def test_a_long_search_says_where_it_stops_short(checkout, answer, monkeypatch, is_conditional):
    monkeypatch.setattr("incmap_tui.advising.ranking._LONG_SEARCH", 0)
    first = '#ifndef SMALL\n#include "big.h"\n#endif' if is_conditional else '#include "big.h"'
    files = {"big.h": BIG * 30, "tiny.h": "int tiny();\n"}
    checkout(files | {"a.h": f'{first}\n#include "tiny.h"\n{SMALL}'} | IDLE)
    found = answer("cuts", "--advice")
    assert found["cut_short"] != is_conditional
    assert ("tiny.h" in [row["target"] for row in found["cuts"]]) == is_conditional


@pytest.mark.parametrize(
    ("files", "flags", "is_listed"),
    [({}, [], False), ({}, ["-DEXTRA"], True), ({"config.h": "#define EXTRA\n"}, [], True)],
)
def test_no_row_is_under_a_macro_that_nothing_defines(checkout, answer, files, flags, is_listed):
    header = '#ifdef EXTRA\n#include "big.h"\n#endif\n' + SMALL
    checkout({"big.h": BIG, "a.h": header} | IDLE | files)
    assert bool(answer("cuts", "--advice", *flags)["cuts"]) == is_listed


def test_no_row_edits_a_generated_file(checkout, answer):
    header = '// This file is automatically generated by make.\n#include "big.h"\n' + SMALL
    checkout({"big.h": BIG, "a.h": header} | IDLE)
    assert answer("cuts", "--advice")["cuts"] == []


@pytest.mark.parametrize(("name", "is_listed"), [("acme.h", False), ("other.h", True)])
def test_an_umbrella_header_may_declare_a_little(checkout, answer, name, is_listed):
    parts = {f"acme/part{n}.h": f"struct Part{n} {{}};\n" for n in range(5)}
    header = "".join(f'#include "part{n}.h"\n' for n in range(5)) + "int run();\n"
    checkout(parts | {f"acme/{name}": header, "a.cpp": f'#include "acme/{name}"\nint n = run();\n'})
    assert bool(answer("cuts", "--advice")["cuts"]) == is_listed


def test_rows_are_judged_with_the_plan_made(checkout, answer):
    ways = {name: f'#include "big.h"\nint {name[0]}();\n' for name in ("a.h", "b.h")}
    both = '#include "a.h"\n#include "b.h"\nint n = a() + b();\n'
    checkout({"big.h": BIG, "idle.cpp": both, "user.cpp": both + "Big big;\n"} | ways)
    assert answer("cuts", "--advice")["cuts"] == []
    (row,) = answer("cuts", "--advice", "--cut", "a.h", "big.h")["cuts"]
    assert (row["source"], row["advice"], row["add_to"]) == ("b.h", "move", ["user.cpp"])
    assert (
        answer("cuts", "--advice", "--cut", "a.h", "big.h", "--keep", "b.h", "big.h")["cuts"] == []
    )


def test_a_limit_gives_the_best_rows_and_the_cache_the_same(answer):
    rows = answer("cuts", "--advice", "--docs", DEMO, "--limit", "0")["cuts"]
    savings = [row["net_saves"] for row in rows]
    assert savings == sorted(savings, reverse=True)
    assert (rows[0]["source"], rows[0]["advice"]) == ("core/context.h", "remove")
    for _ in range(2):
        assert answer("cuts", "--advice", "--docs", DEMO, "--limit", "3")["cuts"] == rows[:3]


def test_an_edit_changes_the_advice(advise, checkout):
    header = '#include "big.h"\n' + SMALL
    assert advise(header)["advice"] == "remove"
    assert advise(header, {"idle0.cpp": '#include "a.h"\nBig big;\n'})["advice"] == "move"


def test_an_unpacked_release_is_vendored(checkout, answer):
    files = {"a.c": '#include "big.h"\nint a;\n', "big.h": "int big();\n"}
    checkout(
        {f"{top}/{name}": text for top in ("src", "lib/zlib-1.3.1") for name, text in files.items()}
    )
    assert [row["source"] for row in answer("cuts", "--advice")["cuts"]] == ["src/a.c"]


def test_a_stream_that_is_held_by_value_gets_no_declaration(checkout, answer):
    code = '#include "b.h"\n#include <fstream>\nstd::stringstream text = make();\n'
    checkout({"a.cpp": code, "b.h": "#include <sstream>\nstd::stringstream make();\n"})
    rows = answer("cuts", "--advice", "--weight", "files")["cuts"]
    assert [row["advice"] for row in rows if row["target"] == "<fstream>"] == ["remove"]
