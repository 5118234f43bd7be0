"""A header may act just by being read, so a file must go on reading it, and in time."""

import pytest
from reviews import BIG, ONCE

from incmap_tui.c_text.effects import effect_of

CONFIG = "#define _FILE_OFFSET_BITS 64\n"


def on_windows(code):
    return f"#ifdef _WIN32\n{code}\n#endif\n"


@pytest.mark.parametrize(
    ("code", "effect"),
    [
        ("struct Init { Init(); };\nstatic Init init;", "defines init"),
        ("static struct Init { Init(); } init;", "defines init"),
        ("namespace { const Init init{}; }", "defines init"),
        ("static Init init(2, 2);", "defines init"),
        ("static Init init(WANTED);", "defines init"),
        ("inline const int started = start();", "defines started"),
        ("__attribute__((constructor)) static void start(void) {}", "defines start"),
        ("#ifdef BIG_IMPLEMENTATION\nBIGDEF int grow(int n) { return n; }\n#endif", "defines grow"),
        ('extern "C" int grow(int n) { return n; }', "defines grow"),
        ("int Big::size() { return 1; }", "defines size"),
        ("static int started = start();", "defines started"),
        ('static int hook __attribute__((section("list")));', "defines hook"),
        ("static const Init<> &init = Init<>();", "defines init"),
        ("static const bool ready = [] { return true; }();", "defines ready"),
        ("struct Holder { static inline Init init; };", "defines init"),
        ("__pragma(pack(1))", "calls __pragma under an #if"),
        ("int level = 1;", "defines level"),
        ("REGISTER(sockets)", "calls REGISTER under an #if"),
        ("#undef ERROR", "has #undef ERROR"),
        ("#pragma pack(1)", "has #pragma pack"),
        ("#pragma pack(pop)", "has #pragma pack"),
        ("#pragma warning(disable : 4996)", "has #pragma warning"),
        ('#pragma comment(lib, "ws2_32")', "has #pragma comment"),
        ("#pragma pack(push, 1)\nstruct Wire { int a; };\n#pragma pack(pop)", ""),
        ("static int count;\nstatic char table[] = {1, 2};", ""),
        ("const Size most = static_cast<Size>(1) << 4;", ""),
        ("BIG_CONSTEXPR Size sizes[2] = {1, 2};", ""),
        ("#define HELPER 1\n#undef HELPER", ""),
        ("static const Size most = sizeof(Big) + UINT64_C(1);\nconstexpr Big big{};", ""),
        ("extern Big big;\nstruct Other;\nenum class Kind : int;\ntypedef Big Alias;", ""),
        ("static inline int one(void) { return 1; }\nBIG_INLINE int two() { return 2; }", ""),
        ("template <class T> T twice(T t) { return t; }", ""),
        ("Big make(Size);\nBig grown(Big big, int by = 2);\nBig operator+(Big, Big);", ""),
        ("struct Wire { int a; static int count; int size() { return 1; } } PACKED;", ""),
    ],
)
def test_what_a_header_does_just_by_being_read(code, effect):
    assert effect_of(on_windows(code)) == effect


@pytest.mark.parametrize("acting", ["big.h", "inner.h"])
def test_a_header_that_acts_on_another_platform_stays(case, acting):
    files = {"a.h": '#include "big.h"\n', "big.h": BIG + '#include "inner.h"\n', "inner.h": ""}
    files[acting] += on_windows("static WinsockInit init;")
    assert "defines init" in case(files).objection("big.h", moves=True)


@pytest.mark.parametrize(
    ("name", "text", "stays"),
    [
        ("config.h", '#define VERSION "1"\n', True),
        ("config.h", "#define HAVE_ZIP 1\n", True),
        ("config.h", "struct Config { int port; };\n", False),
        ("app_config.h", "#define HAVE_ZIP 1\n/* #undef _LARGE_FILES */\n", True),
        ("app_config.h", "#define HAVE_ZIP 1\n/* #undef HAVE_TAR */\n", False),
        ("platform.h", on_windows("#define WIN32_LEAN_AND_MEAN"), True),
        ("platform.h", on_windows("#define NAME 1"), False),
    ],
)
def test_settings_that_come_through_the_cut_header_stay(case, name, text, stays):
    files = {"a.h": '#include "big.h"\n', "big.h": f'#include "{name}"\n{BIG}', name: text}
    files["m.cpp"] = '#include "a.h"\n#include <stdio.h>\n'
    assert (f"m.cpp would lose {name}" in case(files).objection("big.h", moves=True)) == stays


def test_so_do_those_that_this_build_has_not_made(case):
    files = {"a.h": '#include "big.h"\n', "config.h.in": "#undef const\n"}
    files["big.h"] = f'#ifdef HAVE_CONFIG_H\n#include "config.h"\n#endif\n{BIG}'
    assert "would lose config.h" in case(files).objection("big.h")


@pytest.mark.parametrize(
    ("order", "objection"),
    [
        ('"config.h" "a.h" <stdio.h>', ""),
        ('"a.h" "b.h" <stdio.h>', ""),
        ('"a.h" <stdio.h> "b.h"', "m.cpp would read <stdio.h> before config.h"),
    ],
)
def test_settings_must_come_as_early_as_before(case, order, objection):
    files = {"a.h": '#include "big.h"\n', "b.h": '#include "config.h"\n', "config.h": CONFIG}
    files["big.h"] = f'#include "config.h"\n{BIG}'
    files["m.cpp"] = "".join(f"#include {each}\n" for each in order.split())
    assert case(files).objection("big.h").partition(",")[0] == objection


@pytest.mark.parametrize(
    ("code", "stays"),
    [
        ("#ifdef __FreeBSD__\n#include <sys/sysctl.h>\n#endif", True),
        ("#ifdef __FreeBSD__\n#include <libutil.h>\n#endif\n#include <sys/types.h>", True),
        ("#include <netinet/tcp.h>", True),
        ("#ifdef __FreeBSD__\n#include <sys/types.h>\n#include <sys/sysctl.h>\n#endif", False),
        ("#include <unistd.h>", False),
    ],
)
def test_a_system_header_stays_ahead_of_those_that_may_lean_on_it(case, code, stays):
    made = case({"a.h": "#include <sys/types.h>\n", "m.cpp": f'#include "a.h"\n{code}\n'})
    assert ("may need <sys/types.h> before it" in made.objection("sys/types.h")) == stays


def test_a_library_that_is_asked_for_its_code_stays(case):
    files = {"m.cpp": on_windows("#define STB_IMPLEMENTATION") + "#include <stb.h>\n"}
    made = case(files, system={"<stb.h>": "int stb_load();"})
    assert "STB_IMPLEMENTATION" in made.objection("stb.h", "m.cpp")


@pytest.mark.parametrize(
    "setting",
    [
        "#define _USE_MATH_DEFINES\n",
        on_windows("#define _USE_MATH_DEFINES"),
        '#include "config.h"\n',
        '#include "priv.h"\n',
    ],
)
def test_an_include_is_added_below_what_sets_it_up(case, setting):
    files = {"a.h": "#include <math.h>\n", "config.h": CONFIG, "priv.h": '#include "config.h"\n'}
    files["t.cpp"] = f'#include <assert.h>\n{setting}#include "a.h"\ndouble pi = M_PI;\n'
    text = case(files).moved("math.h")["t.cpp"]
    assert text.index("<math.h>") > text.index(setting)


@pytest.mark.parametrize(("macro", "is_below"), [("BIG_WIDE", True), ("OTHER", False)])
def test_so_it_is_where_the_cut_header_had_set_it_up(case, macro, is_below):
    files = {"z.h": f'#define {macro} 1\n#include "big.h"\nint z();\n'}
    files["big.h"] = f"{ONCE}#ifdef BIG_WIDE\n#endif\nstruct Big {{}};\n"
    files |= {"m.cpp": '#include "z.h"\n', "t.cpp": '#include "z.h"\nBig big;\n'}
    text = case(files).moved("big.h", "z.h")["t.cpp"]
    assert (text.index('"big.h"') > text.index('"z.h"')) == is_below
