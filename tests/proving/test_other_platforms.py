"""A patch must not break the platforms, libraries and users that no build shows."""

import pytest
from reviews import BIG, ONCE

from incmap_tui.proving.edits import UNEDITED

GLIBC = {"<stdlib.h>": "#define WIFEXITED(s) 1\nint system(const char *);\nvoid *malloc(int);"}
INTS = """#if defined ON_SOLARIS
#include <inttypes.h>
#elif defined _MSC_VER
#ifndef uint64_t
typedef unsigned __int64 uint64_t;
#endif
#else
#include <stdint.h>
#endif
"""


def test_an_attribute_hides_no_function(case):
    files = {"a.h": '#include "big.h"\n', "big.h": "[[nodiscard]] int compute(int);\n"}
    files["m.cpp"] = '#include "a.h"\n#ifdef _WIN32\nint n = compute(1);\n#endif\n'
    assert "may need big.h for compute" in case(files).objection("big.h")


@pytest.mark.parametrize("user", ["a.h", "m.cpp"])
def test_a_header_of_posix_stays_though_this_libc_has_its_names_elsewhere(case, user):
    files = {"a.h": "#include <stdlib.h>\n#include <sys/wait.h>\n", "m.cpp": '#include "a.h"\n'}
    files[user] += "int ended = WIFEXITED(system(0));\n"
    objection = case(files, system=GLIBC).objection("sys/wait.h")
    assert all(word in objection for word in (f"{user}:", "WIFEXITED", "<sys/wait.h>"))


@pytest.mark.parametrize(("code", "stays"), [("void *p = malloc(1);", True), ("int a;", False)])
def test_an_unknown_system_header_stays_if_anything_of_it_is_mentioned(case, code, stays):
    files = {"a.h": f"#include <malloc.h>\n#include <stdlib.h>\n{code}\n"}
    made = case(files, system=GLIBC | {"<malloc.h>": "void *malloc(int);"})
    assert bool(made.objection("malloc.h")) == stays


@pytest.mark.parametrize(
    ("cut", "kept", "name", "is_needed"),
    [
        ("algorithm", "vector", "fill", True),
        ("algorithm", "vector", "min", False),
        ("exception", "stdexcept", "current_exception", True),
        ("exception", "stdexcept", "exception", False),
    ],
)
def test_a_name_comes_with_another_header_only_if_it_does_in_every_library(
    case, cut, kept, name, is_needed
):
    code = f'#include "a.h"\n#include <{kept}>\nusing std::{name};\n'
    made = case({"a.h": f"#include <{cut}>\n", "m.cpp": code})
    assert bool(made.objection(cut)) == is_needed
    if is_needed:
        assert f"#include <{cut}>" in made.moved(cut)["m.cpp"]


@pytest.mark.parametrize(("kept", "is_safe"), [("<vector>", False), ("<cstdlib>", True)])
def test_a_name_had_by_chance_is_a_doubt_that_no_include_is_added_for(case, kept, is_safe):
    files = {
        "a.h": "#include <ios>\n",
        "m.cpp": f'#include "a.h"\n#include {kept}\nint a = atoi(0);',
    }
    system = dict.fromkeys(["<ios>", "<vector>", "<cstdlib>"], "int atoi(const char *);")
    assert (case(files, system=system).objection("ios", moves=True) == "") == is_safe


@pytest.mark.parametrize("lost", ["ios", "stdint.h"])
@pytest.mark.parametrize("opening", ["#ifdef _WIN32", "#if 1"])
def test_a_wrapper_that_gives_a_name_in_every_branch_is_enough(case, lost, opening):
    code = f'#include "a.h"\n#include "ints.h"\n{opening}\nuint64_t n;\n#endif\n'
    files = {"a.h": f"#include <{lost}>\n", "ints.h": INTS, "m.cpp": code}
    made = case(files, system={"<ios>": "typedef long uint64_t;"})
    assert made.moved(lost) == {"a.h": ""}


def test_no_include_is_added_past_a_wrapper_that_has_a_gap(case):
    files = {"a.h": "#include <errno.h>\n", "err.h": "#ifndef WINCE\n#include <errno.h>\n#endif\n"}
    files["m.cpp"] = '#include "a.h"\n#include "err.h"\nint last = errno;\n'
    assert "m.cpp:3 may need <errno.h>" in case(files).objection("errno.h", moves=True)


def test_a_file_that_loses_a_wrapper_gets_the_wrapper(case):
    files = {"a.h": '#include "ints.h"\n', "ints.h": INTS, "t.cpp": '#include "a.h"\nuint64_t n;\n'}
    assert (
        case(files).moved("ints.h")["t.cpp"] == '#include "a.h"\n#include "ints.h"\nuint64_t n;\n'
    )


def test_a_header_of_posix_keeps_the_condition_of_the_way_to_it(case):
    files = {"a.h": "#include <unistd.h>\n", "port.h": '#ifndef _WIN32\n#include "a.h"\n#endif\n'}
    files |= {"m.cpp": '#include "port.h"\n', "t.cpp": '#include "port.h"\n\nint n = getpid();\n'}
    assert "#ifndef _WIN32\n#include <unistd.h>\n#endif" in case(files).moved("unistd.h")["t.cpp"]


def test_a_way_that_excludes_the_use_takes_nothing_away(case):
    files = {"a.h": '#include "big.h"\n', "port.h": '#ifndef _WIN32\n#include "a.h"\n#endif\n'}
    files["m.cpp"] = '#include "port.h"\n#ifdef _WIN32\nint n = grow(1);\n#endif\n'
    assert case(files).objection("big.h") == ""


@pytest.mark.parametrize(
    ("text", "gathers"),
    [
        ('#include "big.h"\n', True),
        (
            '#ifndef A_H\n#define A_H\n#define VERSION 2\n#include "big.h"\n#include <new>\n#endif',
            True,
        ),
        ('extern "C" {\n#include "big.h"\n}\nnamespace n {}\n', True),
        ('#include "big.h"\n#include <new>\n#define TWICE(x) 2 * (x)\n', False),
        ('#include "big.h"\nint a();\n', False),
        ('#include "big.h"\nnamespace fs = std::filesystem;\n', True),
        ('#include "big.h"\nusing namespace app;\nusing std::string;\n', True),
    ],
)
def test_nothing_is_cut_from_a_header_that_only_gathers(case, text, gathers):
    made = case({"a.h": text}, anchored=False)
    assert ("only gathers" in made.objection("big.h", moves=True)) == gathers


@pytest.mark.parametrize(
    ("name", "more", "is_public"),
    [
        ("include/lib/a.h", {}, True),
        ("src/a.h", {"include/api.h": '#include "../src/a.h"\n'}, True),
        ("src/a.h", {"Makefile": "PUBLIC = src/a.h\ninstall: all\n\tcp $(PUBLIC) /usr\n"}, True),
        ("src/a.h", {"src/Makefile.am": "pkginclude_HEADERS = \\\n\ta.h\n"}, True),
        ("src/a.h", {"src/Makefile.am": "noinst_HEADERS = a.h\n"}, False),
        ("tests/include/a.h", {}, False),
        ("src/a.h", {}, False),
    ],
)
def test_a_public_header_is_edited_only_if_that_is_asked_for(case, name, more, is_public):
    files = {name: ONCE + "#include <map>\nint a();\n", "m.cpp": f'#include "{name}"\n'}
    made = case(files | more)
    assert ("is a public header" in made.objection("map", name)) == is_public
    assert made.objection("map", name, UNEDITED, public=True) == ""


def test_a_source_file_in_utf_16_is_read_too(case, tmp_path):
    made = case({"a.h": '#include "big.h"\n', "big.h": BIG, "win.cpp": ""})
    (made.top / "win.cpp").write_text('#include "a.h"\nBig big;\n', encoding="utf-16")
    assert "win.cpp:2 may need big.h" in made.objection("big.h")
