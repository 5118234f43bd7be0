"""A scan's costs: each language, the branches of this machine, and libraries."""

import json
import random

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


def random_firmware(seed):
    """Three boards share some headers. Each has its own conf.h, and sources in C and C++."""
    rng = random.Random(seed)
    shared = [f"s{n}.h" for n in range(6)]

    def text(count):
        names = rng.sample([*shared, "conf.h", "conf.h", "math.h", "stdio.h"], count)
        lines = [f"#include <{name}>\n" for name in dict.fromkeys(names)]
        if rng.random() < 0.4:
            lines[0] = f"#ifdef _WIN32\n{lines[0]}#endif\n"
        return "".join(lines) + "int v;\n" * rng.randrange(1, 50)

    files = {f"hal/{name}": text(2) for name in shared}
    for board in "abc":
        files[f"{board}/include/conf.h"] = text(1)
        files |= {f"{board}/src/m.c": text(2), f"{board}/src/n.cpp": text(3)}
    return files


@pytest.mark.parametrize("seed", range(3))
def test_a_saving_is_what_removing_the_line_saves(top, ask, seed):
    files = random_firmware(seed)
    write_files(top, files)
    before = ask("cuts")
    # The line of conf.h is one include for each board.
    cuts = [cut for cut in before["cuts"] if not cut["target"].endswith("conf.h")]
    assert before["total"] == ask("top")["total"]
    assert len(cuts) > 5
    for cut in cuts[:8]:
        lines = files[cut["source"]].splitlines(keepends=True)
        del lines[cut["line"] - 1]
        planned = ask("cuts", "--cut", cut["source"], cut["target"])["total"]
        write_files(top, {cut["source"]: "".join(lines)})
        assert ask("top")["total"] == planned == before["total"] - cut["saves"]
        write_files(top, files)


def test_a_header_inside_a_library_does_not_answer_a_projects_include(compiler, top, tmp_path, ask):
    library = {"lib/api.h": '#include "utils.h"\n', "lib/utils.h": "int inner(int a);\n" * 99}
    write_files(tmp_path / "outside", library)
    write_files(top, {"a.c": '#include "utils.h"\nint a[LEN];\n', "b.c": "#include <lib/api.h>\n"})
    flags = ("-I", str(tmp_path / "outside"))
    assert {row["source"] for row in ask("cuts", "--advice", *flags)["cuts"]} <= {"b.c"}
    assert all(row["source"] == "b.c" for row in ask("cuts", *flags)["cuts"] if row["saves"])
