"""Each source file's search path, in the kinds of tree that have several."""

import shutil

import pytest
from checkouts import commit, write_files

needs_git = pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")


def includes(*names):
    return "".join(f"#include {name}\n" for name in names)


def empty(*paths):
    return dict.fromkeys(paths, "")


BOARDS = {
    "hal/hal.h": includes('"hal_conf.h"'),
    **empty("boards/alpha/inc/hal_conf.h", "boards/beta/inc/hal_conf.h"),
    "boards/alpha/src/main.c": includes('"hal.h"'),
    "boards/beta/src/main.c": includes('"hal.h"'),
}


def test_each_board_gets_its_own_header_through_a_shared_one(top, ask, incmap):
    write_files(top, BOARDS)
    for board in ("alpha", "beta"):
        header, source = f"boards/{board}/inc/hal_conf.h", f"boards/{board}/src/main.c"
        assert ask("deps", source)["all"] == [header, "hal/hal.h"]
        assert ask("rdeps", header)["roots"] == [source]
    assert incmap("check", "--forbid", "boards/alpha/*", "boards/beta/*").code == 0
    assert incmap("why", "boards/alpha/src/main.c", "boards/beta/inc/hal_conf.h").code == 1


def test_each_board_gets_what_its_own_macro_names(top, ask):
    files = BOARDS | {"hal/hal.h": includes('"hal_conf.h"', "PINS")}
    for board in ("alpha", "beta"):
        files[f"boards/{board}/inc/hal_conf.h"] = f'#define PINS "{board}.h"\n'
        files[f"pins/{board}.h"] = ""
    write_files(top, files)
    assert ask("rdeps", "pins/beta.h")["roots"] == ["boards/beta/src/main.c"]


def test_costs_follow_each_board_and_survive_an_export(top, tmp_path, ask, incmap):
    write_files(top, BOARDS | {"boards/alpha/inc/hal_conf.h": "int a;\n" * 10})
    (tmp_path / "graph.json").write_text(incmap("export").out)
    for source in ((), ("--docs", tmp_path / "graph.json")):
        found = ask("cuts", "--weight", "lines", *source)
        savings = {(cut["source"], cut["target"]): cut["saves"] for cut in found["cuts"]}
        assert found["total"] == 14
        assert savings["hal/hal.h", "boards/alpha/inc/hal_conf.h"] == 10
        assert savings["boards/beta/src/main.c", "hal/hal.h"] == 1


ARCHITECTURES = {
    **empty("lib/arm/asm/io.h", "lib/arm/gic.h", "lib/x86/asm/io.h", "lib/x86/apic.h"),
    "lib/io.h": includes("<asm/io.h>"),
    "lib/alloc.c": includes('"io.h"'),
    "first/a.c": includes("<gic.h>"),
    "first/b.c": includes("<asm/io.h>"),
    "second/a.c": includes("<apic.h>", "<asm/io.h>"),
}


def test_a_folder_is_searched_if_a_neighbour_finds_a_name_only_there(top, ask):
    write_files(top, ARCHITECTURES)
    found = ask("deps", "first/b.c")
    assert (found["all"], found["complete"]) == (["lib/arm/asm/io.h"], True)
    assert ask("deps", "second/a.c")["all"] == ["lib/x86/apic.h", "lib/x86/asm/io.h"]


def test_an_open_choice_is_named_with_its_remedy_for_winner_and_loser(top, ask, incmap):
    write_files(top, ARCHITECTURES)
    assert ask("deps", "lib/alloc.c")["all"] == ["lib/io.h", "lib/x86/asm/io.h"]
    for question in ("deps", "lib/alloc.c"), ("rdeps", "lib/arm/asm/io.h"):
        assert ask(*question)["complete"] is False
        assert "lib/io.h:1 is taken to mean lib/x86/asm/io.h" in incmap(*question).out
    write_files(top, {"second/b.c": includes('"../lib/io.h"')})
    assert ask("deps", "second/b.c")["complete"] is True
    write_files(top, {".incmap.toml": 'include-for = [["lib", "lib/arm"]]'})
    found = ask("deps", "lib/alloc.c")
    assert (found["all"], found["complete"]) == (["lib/arm/asm/io.h", "lib/io.h"], True)
    assert "lib/x86/asm/io.h" in ask("deps", "second/a.c")["all"]


def test_an_export_remembers_its_open_choices(top, tmp_path, ask, incmap):
    (tmp_path / "graph.json").write_text(
        incmap("export", "--scan", write_files(top, ARCHITECTURES)).out
    )
    assert ask("rdeps", "lib/arm/asm/io.h", "--docs", tmp_path / "graph.json")["complete"] is False


def test_a_generic_folder_comes_after_a_platforms_own(top, ask):
    files = empty("arch/generic/bits/a.h", "arch/generic/bits/b.h", "arch/x86/bits/b.h")
    files |= empty("arch/generic/bits/c.h", "arch/mips/bits/c.h")
    write_files(top, files | {"src/a.c": includes("<bits/a.h>", "<bits/b.h>", "<bits/c.h>")})
    found = ask("deps", "a.c")["all"]
    assert found == ["arch/generic/bits/a.h", "arch/generic/bits/c.h", "arch/x86/bits/b.h"]


KERNEL = {
    **empty("libc/include/string.h", "libc/include/stdio.h", "libc/include/rand.h"),
    **empty("libm/include/math.h", "sdk/include/chip/rand.h", "sdk/include/chip/math.h"),
    "kernel/main.c": includes("<rand.h>"),
    "drivers/uart.c": includes("<string.h>", "<math.h>", "<stddef.h>"),
}


def test_all_of_a_kernel_uses_its_own_c_library(top, ask):
    write_files(top, KERNEL)
    found = ask("deps", "uart.c")["all"]
    assert set(found) == {"libc/include/string.h", "libm/include/math.h", "<stddef.h>"}


def test_a_bundled_c_library_serves_only_itself(top, ask):
    files = empty("ext/libc/include/string.h", "ext/libc/include/stdio.h", "ext/libc/include/own.h")
    files["ext/libc/src/a.c"] = includes("<own.h>", "<string.h>")
    write_files(top, files | {"src/b.c": includes("<string.h>", '"stdio.h"')})
    assert "ext/libc/include/string.h" in ask("deps", "a.c")["all"]
    assert set(ask("deps", "b.c")["all"]) == {"<stdio.h>", "<string.h>"}


def test_a_header_that_wraps_its_namesake_is_found_first(top, ask):
    files = empty("include/string.h", "include/stdio.h", "include/own.h")
    files["src/include/string.h"] = includes('"../../include/string.h"')
    write_files(top, files | {"src/a.c": includes("<own.h>", "<string.h>")})
    assert ask("deps", "a.c")["direct"] == ["include/own.h", "src/include/string.h"]


def test_the_systems_name_wins_over_another_letter_case(top, ask):
    write_files(
        top, {"src/a.cpp": includes('"string.h"', "<rcu>"), "src/String.h": "", "x/rcu": ""}
    )
    assert set(ask("deps", "a.cpp")["all"]) == {"<string.h>", "<rcu>"}


def test_a_fake_serves_only_the_tests(top, ask):
    files = {"src/net.c": includes("<libusb.h>"), "tests/t.c": includes("<libusb.h>")}
    write_files(top, files | empty("tests/fakes/libusb.h"))
    assert ask("rdeps", "fakes/libusb.h")["all"] == ["tests/t.c"]


def test_a_test_that_may_fake_the_products_include_is_incomplete(top, ask):
    files = empty("hw/hw.h", "tests/hw.h") | {"src/drv.h": includes('"hw.h"')}
    write_files(top, files | dict.fromkeys(["src/drv.c", "tests/t.c"], includes('"drv.h"')))
    answers = [ask("deps", source) for source in ("drv.c", "t.c")]
    assert [found["all"] for found in answers] == [["hw/hw.h", "src/drv.h"]] * 2
    assert [found["complete"] for found in answers] == [True, False]


def test_each_example_configures_the_library_for_itself(top, ask):
    files = {"src/lib.h": includes('"lib_conf.h"'), "src/lib.c": includes('"lib.h"')}
    for name in "ab":
        files |= {f"examples/{name}/lib_conf.h": "", f"examples/{name}/m.c": includes('"lib.h"')}
    write_files(top, files)
    assert ask("rdeps", "examples/a/lib_conf.h")["roots"] == ["examples/a/m.c"]
    assert ask("deps", "lib.c")["all"] == ["src/lib.h", "<lib_conf.h>"]


@pytest.mark.parametrize(
    "others",
    [
        ("cmake/config.h.in", "other/include/config.h"),
        ("third_party/z/config.h",),
        ("win32/config.h",),
    ],
)
def test_a_generated_header_is_not_taken_for_a_far_namesake(top, ask, others):
    write_files(top, empty(*others) | {"src/a.c": includes('"config.h"')})
    assert ask("deps", "a.c")["all"] == ["<config.h>"]


def test_a_name_that_some_systems_have_is_the_projects_only_nearby(top, ask):
    files = dict.fromkeys(["a/m.c", "b/m.c"], includes("<error.h>"))
    write_files(top, files | empty("b/include/error.h"))
    assert ask("rdeps", "b/include/error.h")["all"] == ["b/m.c"]


def test_a_neighbours_quoted_include_does_not_hide_a_system_header(top, ask):
    files = {"src/a.c": includes("<math.h>"), "src/b.c": includes('"log.h"')}
    write_files(top, files | empty("src/util/math.h", "src/util/log.h"))
    assert ask("deps", "a.c")["all"] == ["<math.h>"]


def test_a_kernels_tools_use_the_systems_library(top, ask):
    write_files(top, KERNEL | {"tools/mkfs.c": includes("<string.h>")})
    assert ask("deps", "mkfs.c")["all"] == ["<string.h>"]


def test_a_cycle_must_lie_within_one_view(top, ask):
    files = {"hal/hal.h": includes('"conf.h"'), "hal/os.h": includes('"port.h"')}
    files |= {"a/conf.h": includes('"os.h"'), "b/port.h": includes('"hal.h"')}
    files |= dict.fromkeys(["a/m.c", "b/m.c"], includes('"hal.h"', '"os.h"'))
    write_files(top, files | empty("a/port.h", "b/conf.h"))
    assert ask("cycles")["cycles"] == []
    write_files(top, {"a/port.h": includes('"hal.h"')})
    (cycle,) = ask("cycles")["cycles"]
    assert cycle["files"] == ["a/conf.h", "a/port.h", "hal/hal.h", "hal/os.h"]


def test_the_nearer_file_wins_in_any_letter_case(top, ask):
    files = empty("editor/StdAfx.h", "viewer/stdafx.h")
    files |= {"editor/a.cpp": includes('"stdafx.h"'), "editor/view/b.cpp": includes("<stdafx.h>")}
    write_files(top, files)
    assert ask("deps", "a.cpp")["all"] == ["editor/StdAfx.h"]
    assert ask("deps", "b.cpp", "-I", "editor")["all"] == ["editor/StdAfx.h"]


PREFIXED = {
    **empty("lib/src/api.h", "lib/src/log.h", "lib/src/ssl.h"),
    "app/main.cc": includes("<acme/api.h>", "<acme/log.h>"),
    "app/tls.cc": includes("<openssl/ssl.h>", "<openssl/evp.h>"),
}


def test_a_prefix_is_dropped_only_if_most_names_under_it_fit(top, ask):
    write_files(top, PREFIXED)
    found = ask("deps", "main.cc")
    assert (found["all"], found["likely"]) == (["lib/src/api.h", "lib/src/log.h"], True)
    assert ask("rdeps", "ssl.h")["all"] == []


def test_generated_names_do_not_count_against_a_prefix(top, ask):
    write_files(top, PREFIXED | {"app/b.cc": includes('"acme/m.pb.h"', '"acme/n.pb.h"')})
    assert ask("rdeps", "api.h")["all"] == ["app/main.cc"]


def test_common_names_do_not_capture_a_library_but_have_lost_a_choice(top, ask):
    text = includes("<tls/error.h>", "<tls/debug.h>", "<tls/ssl.h>")
    write_files(top, empty("src/log/error.h", "src/log/debug.h") | {"src/a.c": text})
    found = ask("rdeps", "log/error.h")
    assert (found["all"], found["complete"]) == ([], False)
    assert "prefixes in .incmap.toml" in found["gaps"][0]


def test_the_project_file_overrules_a_guess_at_a_prefix(top, ask):
    write_files(
        top, PREFIXED | {".incmap.toml": 'prefixes = [["acme", ""], ["openssl", "lib/src"]]'}
    )
    assert ask("deps", "main.cc")["all"] == ["<acme/api.h>", "<acme/log.h>"]
    assert ask("rdeps", "ssl.h")["all"] == ["app/tls.cc"]


@needs_git
def test_one_new_include_leaves_untouched_files_alone(top, ask):
    files = empty("one/include/cfg.h", "two/include/cfg.h", "two/include/extra.h")
    commit(top, files | dict.fromkeys(["one/src/a.c", "two/src/a.c"], includes('"cfg.h"')))
    write_files(top, {"one/src/new.c": includes('"extra.h"')})
    found = ask("diff", "--since", "HEAD")
    assert found["added_includes"] == [["one/src/new.c", "two/include/extra.h"]]
    assert found["removed_includes"] == []


def test_a_quoted_name_is_looked_for_beside_the_symlink(top, ask):
    files = empty("src/cfg.h", "include/cfg.h") | {"src/api.h": includes('"cfg.h"')}
    write_files(top, files | {"a.c": includes('"include/api.h"')})
    (top / "include/api.h").symlink_to("../src/api.h")
    assert ask("deps", "a.c")["all"] == ["include/cfg.h", "src/api.h"]


def test_a_header_with_two_symlinks_serves_each_folder_apart(top, ask):
    files = empty("a/conf.h", "b/conf.h") | {"common/x.h": includes('"conf.h"')}
    write_files(top, files | dict.fromkeys(["a/m.c", "b/m.c"], includes('"x.h"')))
    for folder in "ab":
        (top / folder / "x.h").symlink_to("../common/x.h")
    assert ask("deps", "b/m.c")["all"] == ["b/conf.h", "common/x.h"]


def test_a_header_can_include_itself_by_its_path(top, ask):
    write_files(top, dict.fromkeys(["include/pkg/a.h", "src/a.c"], includes("<pkg/a.h>")))
    assert [cycle["files"] for cycle in ask("cycles")["cycles"]] == [["include/pkg/a.h"]]


def test_brackets_prefer_a_searched_folder_above_to_the_source_files_own(edges):
    files = dict.fromkeys(["src/protocol.h", "src/rpc/protocol.h"], "")
    files["src/rpc/a.cpp"] = "#include <protocol.h>\n#include <rpc/protocol.h>\n"
    assert ("src/rpc/a.cpp", "src/protocol.h") in edges(files)


def test_the_library_may_be_built_with_an_examples_configuration(top, ask):
    files = {"src/lib.c": includes('"lib.h"'), "src/lib.h": includes('"lib_config.h"')}
    write_files(top, files | empty("examples/a/lib_config.h", "ports/rtos/lib_config.h"))
    assert not ask("deps", "lib.c")["complete"]
    assert not ask("rdeps", "examples/a/lib_config.h")["complete"]


def test_an_examples_namesake_does_not_rival_the_librarys_own_header(top, ask):
    write_files(top, {"src/lib.c": includes('"util.h"')} | empty("include/util.h", "demo/util.h"))
    found = ask("deps", "lib.c")
    assert (found["all"], found["complete"]) == (["include/util.h"], True)


@pytest.mark.parametrize(("folder", "is_given"), [("examples/midi_test", True), ("tests/a", False)])
def test_only_an_example_gives_the_library_its_header(top, ask, folder, is_given):
    files = {f"{folder}/main.c": includes('"lib.h"'), "src/lib.h": includes('"board.h"')}
    write_files(top, files | empty(f"{folder}/board.h"))
    found = ask("deps", "main.c")
    assert (f"{folder}/board.h" in found["all"], found["complete"]) == (is_given, is_given)


@pytest.mark.parametrize("name", ["sys/file.h", "sys/param.h", "linux/types.h"])
def test_a_shim_for_a_header_of_some_systems_shows_no_folder(top, ask, name):
    shims = empty(f"include/nonunix/{name}", "include/nonunix/unistd.h")
    users = {"lib/pager.c": includes(f"<{name}>"), "lib/data.c": includes("<unistd.h>")}
    write_files(top, shims | users)
    assert ask("deps", "data.c")["all"] == ["<unistd.h>"]
    answer = ask("deps", "pager.c")
    assert (answer["all"], answer["complete"]) == ([f"<{name}>"], False)


def test_such_a_header_in_the_projects_own_include_folder_is_meant(top, ask):
    write_files(top, {"include/sys/queue.h": "", "src/a.c": includes("<sys/queue.h>")})
    assert ask("deps", "a.c")["all"] == ["include/sys/queue.h"]


def test_each_platforms_version_of_a_default_header_leaves_the_choice_open(top, ask):
    defaults = empty("libc/include/machine/fenv.h", "libc/include/only_here.h")
    user = includes("<only_here.h>", "<machine/fenv.h>")
    write_files(top, defaults | {"libm/a.c": user, "libc/machine/arm/b.c": user})
    assert ask("deps", "a.c")["complete"]
    write_files(top, empty(*(f"libc/machine/{cpu}/machine/fenv.h" for cpu in ("arm", "x86"))))
    assert "may mean libc/machine/x86/machine/fenv.h" in ask("deps", "a.c")["gaps"][0]
    assert "libc/machine/arm/machine/fenv.h" in ask("deps", "b.c")["all"]


STUBS = "unit-test-coverage/stubs/inc/"


def test_stubs_for_unit_tests_are_no_c_library_but_a_test_may_get_them(top, ask):
    stubs = {STUBS + name: "" for name in ("stdio.h", "stdlib.h", "string.h", "symLib.h")}
    product = {"os/vx.h": "#include <symLib.h>\n", "os/a.c": "#include <stdio.h>\n"}
    write_files(top, stubs | product | {"unit-test-coverage/vx/t.c": '#include "vx.h"\n'})
    assert ask("deps", "a.c")["all"] == ["<stdio.h>"]
    assert f"may mean {STUBS}symLib.h" in ask("deps", "t.c")["gaps"][0]


def test_a_header_that_includes_a_shorter_name_does_not_wrap_its_own(edges):
    files = {"inc/sys/time.h": "#include <time.h>\n", "inc/own.h": ""}
    found = edges(files | {"a.c": "#include <own.h>\n#include <sys/time.h>\n"})
    assert ("a.c", "inc/sys/time.h") in found


def test_a_configured_library_does_not_get_another_parts_config_h(edges):
    include = '#ifdef HAVE_CONFIG_H\n#include "config.h"\n#endif\n'
    found = edges({"opus/a.c": include, "lcc/cpp/b.c": include, "lcc/src/config.h": ""})
    assert list(found) == [("lcc/cpp/b.c", "lcc/src/config.h"), ("opus/a.c", "<config.h>")]


def test_an_examples_symlink_to_the_product_is_no_rival(top, ask):
    write_files(top, {"lib/core/a.c": '#include "roles.h"\n', "lib/roles/roles.h": ""})
    (top / "examples/one").mkdir(parents=True)
    (top / "examples/one/top").symlink_to("../..")
    assert ask("deps", "lib/core/a.c")["complete"]


def test_a_fake_c_library_is_an_open_choice_in_its_own_tests_and_none_in_others(top, ask):
    stubs = {STUBS + name: "" for name in ("stdio.h", "stdlib.h", "string.h", "symLib.h")}
    tests = {"unit-test-coverage/t.c": "#include <symLib.h>\n#include <stdio.h>\n"}
    others = {"tests/vx/v.c": "#include <symLib.h>\n", "tests/queue/q.c": "#include <stdio.h>\n"}
    write_files(top, stubs | tests | others)
    assert ask("deps", "q.c")["all"] == ["<stdio.h>"]
    assert "may mean <stdio.h>" in ask("deps", "t.c")["gaps"][0]


@pytest.mark.parametrize(
    ("flags", "is_complete"),
    [
        ("TOP = .\nOWN := $(TOP)/custom\nCFLAGS = -I$(OWN)/core -Icore/src", False),
        ("CFLAGS = -Icustom/core", False),
        ("CFLAGS = -Icore/src -Icustom/core", True),
        ("CFLAGS = -I$(BOARD)/include", True),
    ],
)
def test_a_folder_that_a_build_file_names_first_is_a_rival(top, ask, flags, is_complete):
    headers = ["core/src/api/types.h", "core/src/plugin/plugin.h", "custom/core/plugin/plugin.h"]
    source = '#include "api/types.h"\n#include "plugin/plugin.h"\n'
    write_files(top, dict.fromkeys(headers, "") | {"core/src/dev/a.c": source, "Makefile": flags})
    assert ask("deps", "a.c")["complete"] == is_complete
    assert ask("rdeps", "custom/core/plugin/plugin.h")["complete"] == is_complete


def test_a_configuration_that_nothing_would_get_is_a_rival(top, ask):
    headers = dict.fromkeys(["third_party/gsm/inc/config.h", "third_party/own/gsm/config.h"], "")
    write_files(top, headers | {"third_party/gsm/src/a.c": '#include "config.h"\n'})
    assert "may mean third_party/own/gsm/config.h" in ask("deps", "a.c")["gaps"][0]


def test_a_vendored_librarys_quoted_name_is_its_own_unless_it_is_a_standard_one(edges):
    headers = dict.fromkeys(["deps/srtp/crypto/include/err.h", "deps/srtp/x/include/time.h"], "")
    found = edges(headers | {"deps/srtp/glue/a.c": '#include "err.h"\n#include "time.h"\n'})
    assert [target for _, target in found] == ["deps/srtp/crypto/include/err.h", "<time.h>"]


def test_a_tests_idle_configuration_is_no_rival_to_an_examples(top, ask):
    configurations = dict.fromkeys(
        ["examples/a/src/usb_config.h", "test/fuzz/x/y/usb_config.h"], ""
    )
    library = {"src/usb.h": '#include "usb_config.h"\n'}
    write_files(top, configurations | library | {"examples/a/src/main.c": '#include "usb.h"\n'})
    assert ask("deps", "main.c")["complete"]


@pytest.mark.parametrize(
    ("build_file", "flags", "meant"),
    [
        ("Makefile", "CFLAGS += -I$(srcdir)/custom \\\n  -Icore/src", "custom"),
        ("CMakeLists.txt", "include_directories(${CMAKE_SOURCE_DIR}/custom core/src)", "custom"),
        ("Makefile", "CFLAGS += -I$(PART)/src -Icore/$(DIR) -Icustom", "core/src"),
        ("Makefile", "other.o: CFLAGS += -Icustom", "core/src"),
        ("Makefile", "ifdef OWN\n  CFLAGS += -Icustom\nendif", "core/src"),
        ("CMakeLists.txt", "target_include_directories(other PRIVATE custom)", "core/src"),
    ],
)
def test_a_folder_that_all_of_a_build_searches_first_is_taken(top, ask, build_file, flags, meant):
    headers = empty("core/src/plugin/plugin.h", "custom/plugin/plugin.h")
    write_files(top, headers | {"core/src/dev/a.c": '#include "plugin/plugin.h"\n'})
    write_files(top, {build_file: flags})
    assert ask("deps", "a.c")["all"] == [f"{meant}/plugin/plugin.h"]


def test_another_parts_header_that_has_a_prefix_is_no_rival(top, ask):
    headers = empty("core/debugger/debugger.h", "ext/include/acme-ext/debugger.h")
    write_files(top, headers | {"core/parser/a.c": '#include "debugger.h"\n', "ext/b.c": ""})
    found = ask("deps", "a.c")
    assert (found["all"], found["complete"]) == (["core/debugger/debugger.h"], True)


def test_of_several_boards_the_one_that_runs_here_is_shown(top, ask):
    write_files(top, empty("cpu/z1/conf.h", "cpu/native/conf.h") | {"os/a.c": includes("<conf.h>")})
    found = ask("deps", "a.c")
    assert (found["all"], found["complete"]) == (["cpu/native/conf.h"], False)


@pytest.mark.parametrize(
    ("build_file", "flags"),
    [
        ("CMakeLists.txt", "set(D override include)\ntarget_include_directories(a PRIVATE ${D})"),
        ("Makefile", "D = override include\nOWN = $(addprefix -I,$(D))"),
        ("Makefile", "D = override include\nOWN = $(D:%=-I%)"),
        ("Makefile", "OWN = -Iinclude -iquote override"),
        ("meson.build", "inc = include_directories('override', 'include')"),
        ("mk/flags.mk", "CFLAGS = -Ioverride -Iinclude"),
        ("build/x86/Makefile", "CFLAGS = -I../../override -I../../include"),
    ],
)
def test_an_order_of_folders_is_seen_however_it_is_written(top, ask, build_file, flags):
    headers = empty("include/api.h", "include/util.h", "override/util.h")
    commit(top, headers | {"src/a.c": '#include "api.h"\n#include "util.h"\n', build_file: flags})
    assert "override/util.h" in ask("deps", "a.c")["gaps"][0]


@pytest.mark.parametrize(
    ("flags", "spelling", "meant", "is_complete"),
    [
        ("INC_DIRS = -Iboot -Ilib", '"string.h"', "lib/string.h", True),
        ("INC_DIRS = -Iboot -Ilib", "<string.h>", "lib/string.h", True),
        ("INC_DIRS = -Iboot -iquote lib", "<string.h>", "<string.h>", True),
        ("CFLAGS = -I$(HERE)/boot -I$(HERE)/lib", "<string.h>", "lib/string.h", True),
        ("CFLAGS = -I$(SDK)/hal -I$(SDK)/lib", "<string.h>", "<string.h>", True),
        ("CFLAGS = -I$(OBJ_DIR)/boot -I$(OBJ_DIR)/lib", "<string.h>", "<string.h>", True),
        ("ifdef BARE\n  CFLAGS = -Ilib\nendif", '"string.h"', "<string.h>", False),
        ("ifdef OLD\n  CFLAGS = -Ilib\nendif", "<string.h>", "<string.h>", True),
        ("CFLAGS = -Iboot", '"string.h"', "<string.h>", True),
        ("CFLAGS = -Itests", '"tests.h"', "tests/tests.h", True),
        ("unit: CFLAGS = -Itests", '"tests.h"', "<tests.h>", False),
        ("CFLAGS = -Itests/fakes", '"hal.h"', "<hal.h>", False),
    ],
)
def test_a_build_may_search_a_folder_that_would_be_passed_over(
    top, ask, flags, spelling, meant, is_complete
):
    headers = empty("lib/string.h", "tests/tests.h", "tests/fakes/hal.h")
    write_files(top, headers | {"boot/a.c": f"#include {spelling}\n", "Makefile": flags})
    found = ask("deps", "a.c")
    assert (found["all"], found["complete"]) == ([meant], is_complete)


def test_a_header_that_git_ignores_is_not_taken_for_its_namesake(top, ask):
    sources = {"tool/a.c": '#include "version.h"\n', "xen/b.c": '#include "xen/version.h"\n'}
    commit(top, sources | {"include/xen/version.h": "", ".gitignore": "/include/version.h\n"})
    assert ask("deps", "a.c")["all"] == ["<version.h>"]
    assert ask("rdeps", "xen/version.h")["all"] == ["xen/b.c"]
    commit(top, {".gitignore": "/dist/version.h\n"})  # that is a copy
    assert ask("deps", "a.c")["all"] == ["include/xen/version.h"]


def test_a_part_with_its_own_makefile_may_keep_the_systems_library(top, ask):
    sources = dict.fromkeys(["core/a.c", "util/b.c", "tests/c.c"], "#include <string.h>\n")
    builds = {"Makefile": "CFLAGS = -Ilibc/include", "util/Makefile": "all: b.o ../core/a.o"}
    write_files(top, sources | builds | empty("libc/include/string.h"))
    core = ask("deps", "a.c")
    assert core["all"] == ["libc/include/string.h"]
    assert "but may mean <string.h>" in core["gaps"][0]
    for source in ("util/b.c", "tests/c.c"):
        found = ask("deps", source)
        assert (found["all"], found["complete"]) == (["<string.h>"], False)


def test_the_top_folders_variable_is_not_a_subfolder(top, ask):
    files = {
        "src/a.c": '#include "string.h"\n',
        "src/Makefile.am": "AM_CPPFLAGS = -I$(top_srcdir)/lib",
    }
    write_files(top, files | empty("lib/string.h"))
    assert ask("deps", "a.c")["all"] == ["lib/string.h"]


def test_an_exact_name_in_a_searched_folder_beats_a_nearer_one_in_another_case(top, ask):
    files = {"src/gl/a.c": "#include <EGL/egl.h>\n", **empty("include/EGL/egl.h", "src/egl/egl.h")}
    write_files(top, files | {"CMakeLists.txt": "include_directories(include)\n"})
    assert ask("deps", "a.c")["all"] == ["include/EGL/egl.h"]


def test_leading_dots_need_a_folder_to_climb_from(top, ask):
    write_files(
        top, {"lib/a.c": '#include "../../options.h"\n', **empty("dep/options.h", "dep/x/x.h")}
    )
    assert ask("deps", "a.c")["all"] == ["<../../options.h>"]
    assert not ask("rdeps", "dep/options.h")["complete"]
    write_files(top, empty("dep/x/y/y.h"))
    assert ask("deps", "a.c")["all"] == ["dep/options.h"]


@pytest.mark.parametrize(
    ("build_file", "flags"),
    [
        ("meson.build", "inc = include_directories(['.', 'include/acme'])"),
        ("CMakeLists.txt", "include_directories(. include/acme)"),
    ],
)
def test_a_subfolder_inherits_the_search_folders_above_it(top, ask, build_file, flags):
    files = {"tools/a.c": '#include "data.h"\n', **empty("src/data.h", "include/acme/data.h")}
    write_files(top, files | {build_file: flags, f"tools/{build_file}": ""})
    assert ask("deps", "a.c")["all"] == ["include/acme/data.h"]
