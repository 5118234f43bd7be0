"""What each include is for, and who uses a header's names."""

import pytest

from incmap_tui.c_text.purposes import Purposes
from incmap_tui.c_text.top_level import declarations_in, line_declaring
from support import DEMO, SAMPLES, needs_shared

BIG = "struct Big { int weigh(); };\nint grow(int);\n#define LIMIT 3\n"
LIBRARY = {
    "big.h": BIG,
    "wrap.h": '#include "big.h"\nint wrapped();\n',
    "all.h": '#include "big.h"\n',
    "fwd.h": "struct Big;\n",
    "maker.h": "struct Big;\nBig* make();\n",
    "print.h": '#include "big.h"\nbool operator==(const Big&, const Big&);\n',
    "spaces.h": "namespace log { struct Reader {}; }\n",
}


@pytest.mark.parametrize(
    ("includes", "code", "words", "names"),
    [
        ("big.h", "int n = grow(LIMIT);\nBig b;", "for grow, LIMIT, Big", ["grow", "LIMIT", "Big"]),
        ("big.h", "void f(Big*, const Big&);", "only pointers to Big", ["Big"]),
        ("big.h", "int f(Big* b) { return b->weigh(); }", "for Big", ["Big"]),
        ("big.h", "int grow(int n) { return n; }", "for grow", ["grow"]),
        ("big.h", "#if LIMIT > 2\n#endif", "for LIMIT", ["LIMIT"]),
        ("big.h", '// Big\nauto s = "grow(1)";', "no name seen", []),
        ("big.h", "int f(int grow) { return grow; }", "no name seen", []),
        ("big.h", "struct Own { int grow(); };\nint n = Own().grow();", "no name seen", []),
        ("big.h maker.h", "int n = make()->weigh();", "only for members: weigh", ["weigh"]),
        ("fwd.h", "Big* big;", "only pointers to Big", ["Big"]),
        ("fwd.h big.h", "Big big;", "no name seen", []),
        ("wrap.h", "Big big;", "only for what it brings: big.h", []),
        ("wrap.h big.h", "Big big;", "no name seen", []),
        ("all.h wrap.h", "Big b; int n = wrapped();", "only for what it brings: big.h", []),
        ("print.h big.h", "Big a, b;\nbool c = a == b;", "only for what it adds to Big", []),
        ("spaces.h", "log::Reader reader;", "for Reader", ["Reader"]),
        ("spaces.h", "table::Reader reader;", "no name seen", []),
        ("<vector>", "std::vector<int> v;", "for std::vector", ["std::vector"]),
        ("<vector>", "int vector;", "no name seen", []),
        ("<math.h>", "namespace log { struct Reader; }\nlog::Reader* r;", "no name seen", []),
        ("<termios.h>", "int n = tcgetwinsize(0, 0);", "for tcgetwinsize", ["tcgetwinsize"]),
        ("<math.h>", "double d = log(2);", "for log", ["log"]),
        ("<unheard/of.h>", "int n = unheard();", "its names are not known", []),
    ],
)
def test_the_first_include_is_for(checkout, incmap, answer, includes, code, words, names):
    spellings = [name if "<" in name else f'"{name}"' for name in includes.split()]
    checkout(LIBRARY | {"a.cpp": "".join(f"#include {s}\n" for s in spellings) + code})
    first = includes.split()[0]
    assert answer("deps", "a.cpp", "--names")["names"][first] == names
    line = incmap("deps", "a.cpp", "--names", "--depth", "1").out.splitlines()[1]
    assert line[3:] == f"{first}  {words}"


def test_rdeps_gives_each_includers_names_and_each_names_users(checkout, answer, incmap):
    users = {"a.cpp": '#include "big.h"\nBig a;\n', "b.cpp": '#include "wrap.h"\nBig b{grow(1)};\n'}
    checkout({"big.h": BIG, "wrap.h": LIBRARY["wrap.h"], "c.cpp": "struct Big {} c;\n"} | users)
    found = answer("rdeps", "big.h", "--names")
    assert found["names"] == {"a.cpp": ["Big"], "wrap.h": []}
    assert found["used_for"] == {"a.cpp": "names", "wrap.h": "none"}
    assert found["users"] == {"Big": ["a.cpp", "b.cpp"], "grow": ["b.cpp"], "LIMIT": []}
    assert "of the 3 files that get it use each:\n      2  Big\n" in (
        incmap("rdeps", "big.h", "--names").out
    )
    assert "names" not in answer("rdeps", "big.h")


def test_an_answer_is_kept_until_a_file_changes(checkout, answer, monkeypatch):
    users = [f"user{number}.cpp" for number in range(12)]
    checkout({"big.h": BIG} | dict.fromkeys(users, '#include "big.h"\nBig a;\n'))
    first = answer("rdeps", "big.h", "--names")
    assert first["names"]["user0.cpp"] == ["Big"]
    with monkeypatch.context() as patch:
        patch.delattr(Purposes, "of")
        patch.delattr(Purposes, "names_used")
        assert answer("rdeps", "big.h", "--names") == first
    checkout({"big.h": "int grow(int);\n"})
    assert answer("rdeps", "big.h", "--names")["names"]["user0.cpp"] == []


def test_listings_are_text_enough(answer):
    names = answer("deps", "app/main.cpp", "--docs", DEMO, "--names")["names"]
    assert names["app/options.h"] == ["parse_options"]


@needs_shared
@pytest.mark.parametrize("words", [("deps", "Threadpool.cpp", "--names"), ("cuts", "--advice")])
def test_maps_alone_have_no_names(incmap, words):
    result = incmap(*words, "--docs", SAMPLES)
    assert (result.code, result.out) == (2, "")
    assert "give the checkout with --source DIR" in result.err


HEADER = """\
namespace a::b {
class Late;
inline int twice(Late* late) { return 2; }
#define HALF(n) \\
  ((n) / 2)
template <class T> struct Box {
#ifdef WIDE
  long n;
#endif
} box;
struct Late { Late() : n{1}, m{2} {} int n, m; };
}
int after();
"""


def test_a_header_is_cut_into_its_declarations():
    found = [(d.lines.start, sorted(d.declared.names), d.scopes) for d in declarations_in(HEADER)]
    inside = ("namespace a::b {",)
    assert found == [
        (2, [], inside),
        (3, ["twice"], inside),
        (4, ["HALF"], ()),
        (6, ["Box", "box"], inside),
        (11, ["Late"], inside),
        (13, ["after"], ()),
    ]


def test_a_class_is_found_at_its_definition():
    lines = [line_declaring(HEADER, name) for name in ("Late", "HALF", "m", "nowhere")]
    assert lines == [11, 4, 11, None]


def test_a_struct_that_is_named_by_a_typedef_is_used_for_its_members(checkout, answer):
    checkout(
        {
            "forward.h": "typedef struct doc_s Doc;\n",
            "doc.h": "struct doc_s { int root; };\n",
            "lexer.h": "struct lexer { int root; };\n",
            "a.c": '#include "forward.h"\n#include "doc.h"\n#include "lexer.h"\n'
            "int f(Doc *doc, struct lexer *lexer) { return doc->root; }\n",
        }
    )
    assert answer("deps", "a.c", "--names")["names"]["doc.h"] == ["root"]
