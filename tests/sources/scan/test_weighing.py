"""A scan's costs: each language, the branches of this machine, and libraries."""

import json

import pytest
from checkouts import write_files

pytestmark = pytest.mark.usefixtures("compiler")


def savings(ask, *arguments):
    return {(c["source"], c["target"]): c["saves"] for c in ask("cuts", *arguments)["cuts"]}


def test_each_source_file_is_weighed_in_its_own_language(top, ask):
    write_files(top, {"a.cpp": "#include <math.h>\n"})
    (in_cxx,) = savings(ask).values()
    (top / "a.cpp").rename("b.c")
    (in_c,) = savings(ask).values()
    write_files(top, {"a.cpp": "#include <math.h>\n", "c.c": ""})
    assert in_c < in_cxx
    assert savings(ask) == {("a.cpp", "<math.h>"): in_cxx, ("b.c", "<math.h>"): in_c}


PORTABLE = {
    "win.h": "#include <regex>\n",
    "port.h": '#ifdef _WIN32\n#include "win.h"\n#endif\n#ifdef OWN\n#include <map>\n#endif\n',
    "a.cpp": '#include "port.h"\n',
}


def test_links_follow_every_branch_and_costs_those_of_this_machine(top, ask):
    write_files(top, PORTABLE)
    assert ask("rdeps", "win.h")["roots"] == ["a.cpp"]
    assert set(savings(ask)) == {("a.cpp", "port.h"), ("port.h", "<map>")}
    for flag in ("--all-branches", "-D_WIN32"):
        assert ("win.h", "<regex>") in savings(ask, flag)


def test_a_reserved_macro_that_the_project_defines_decides_nothing(top, ask):
    text = "#ifdef _FAST\n#include <map>\n#endif\n"
    write_files(top, {"a.cpp": '#include "fast.h"\n' + text, "fast.h": "#define _FAST\n"})
    assert ("a.cpp", "<map>") in savings(ask)


LIBRARY = {
    "../sdk/Widget": "#include <functional>\n#include <map>\n",
    "option.h": "#include <Widget>\n#include <functional>\n",
    "main.cpp": '#include "option.h"\n',
}


def test_a_library_is_weighed_or_else_savings_beside_it_are_at_most(top, ask):
    write_files(top, LIBRARY)
    marks = {cut["target"]: cut["at_most"] for cut in ask("cuts")["cuts"]}
    assert marks["<functional>"] is True
    marks = {cut["target"]: cut["at_most"] for cut in ask("cuts", "-I../sdk")["cuts"]}
    assert marks == {"option.h": False, "<Widget>": False}


def test_an_optional_library_counts_only_with_all_branches(top, ask):
    write_files(top, LIBRARY | {"option.h": "#if USE_SDK\n#include <Widget>\n#endif\n"})
    assert ("option.h", "<Widget>") not in savings(ask, "-I../sdk")
    for flag in ("--all-branches", "-DUSE_SDK"):
        assert ("option.h", "<Widget>") in savings(ask, "-I../sdk", flag)


def test_product_only_leaves_out_tests_and_vendored_code_but_not_what_it_uses(top, ask):
    files = dict.fromkeys(["tests/t.cpp", "third_party/z/z.cpp"], "#include <regex>\n")
    files |= {"src/a.cpp": '#include "z.h"\n', "third_party/z/z.h": "int z;\n"}
    write_files(top, files)
    assert set(savings(ask, "--product-only")) == {("src/a.cpp", "third_party/z/z.h")}


def as_the_release_exported(text):
    """Drop the fields that 2b3978f did not write."""
    graph = json.loads(text)
    del graph["graph"]["languages"]
    for edge in (*graph["edges"], *graph.get("system_edges", ())):
        edge.pop("skipped_in", None)
    return json.dumps(graph)


def test_an_export_without_languages_still_compares_fairly(top, tmp_path, incmap):
    write_files(top, PORTABLE)
    (tmp_path / "old.json").write_text(as_the_release_exported(incmap("export").out))
    write_files(top, {"start.S": "nop\n" * 9000})
    check = ("check", "--baseline", tmp_path / "old.json", "--max-growth", "0%")
    assert incmap(*check).code == 0
    write_files(top, {"a.cpp": '#include "port.h"\n#include <future>\n'})
    assert "a.cpp:2: includes <future>" in incmap(*check).out


def test_a_cycle_that_an_older_export_could_not_see_is_not_new(top, tmp_path, incmap):
    write_files(top, {"x.h": "#include <acme/y.h>\n", "y.h": "#include <acme/x.h>\n"})
    write_files(top, {".incmap.toml": 'prefixes = [["acme", ""]]'})
    (tmp_path / "old.json").write_text(as_the_release_exported(incmap("export").out))
    (top / ".incmap.toml").unlink()
    assert incmap("check", "--no-cycles").code == 1
    assert incmap("check", "--baseline", tmp_path / "old.json").code == 0
