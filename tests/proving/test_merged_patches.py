"""The rules for merging, as `incmap prove` applies them."""

import subprocess

import pytest

from projects import require

ONCE = "#pragma once\n"
BIG = ONCE + "struct Big { int size() const { return 1; } int one, two, three, four; };\n"


@pytest.fixture
def prove(answer):
    """The JSON by includer and header, once the patch has been applied and has compiled."""

    def run(project, *arguments):
        require("git")
        found = answer("prove", "--build", project.build, "--patch", *arguments)
        if found["patch"]:
            subprocess.run(
                ["git", "apply"], input=found["patch"].encode(), cwd=project.top, check=True
            )
        project.check_that_it_compiles()
        assert found["total_after"] == project.real_bytes()
        return {(proof["source"], proof["target"]): proof for proof in found["proofs"]}

    return run


@pytest.fixture
def ported(gcc_project):
    """Only a branch for another platform, and a test, need what a.h includes."""
    files = {"big.h": BIG, "include/a.h": ONCE + '#include "big.h"\nint a();\n'}
    files["m.cpp"] = '#include "include/a.h"\nint m = a();\n#ifdef OTHER\nBig big;\n#endif\n'
    files["m_test.cpp"] = '#include "include/a.h"\nBig big;\n'
    return gcc_project.write(files).compile("m.cpp")


def compiles_elsewhere(project):
    command = ["g++", "-I.", "-DOTHER", "-fsyntax-only", "m.cpp", "m_test.cpp"]
    return subprocess.run(command, cwd=project.top, capture_output=True).returncode == 0


def test_a_cut_that_other_code_needs_is_left_out_or_moved_there(ported, prove):
    proof = prove(ported, "--public", "--limit", "9")["include/a.h", "big.h"]
    assert (proof["verdict"], proof["in_patch"]) == ("removable", False)
    assert "m.cpp:4 may need big.h for Big, under #ifdef OTHER" in proof["left_out"]
    proof = prove(ported, "--public", "--moves")["include/a.h", "big.h"]
    assert (proof["verdict"], proof["in_patch"], proof["public"]) == ("removable", True, True)
    assert (list(proof["added"]), proof["not_compiled"]) == (
        ["m.cpp", "m_test.cpp"],
        ["m_test.cpp"],
    )
    assert compiles_elsewhere(ported)


def test_a_cut_that_the_user_names_goes_in_with_a_warning(ported, prove, incmap):
    cut = "--cut", "a.h", "big.h"
    assert "warning: m.cpp:4" in incmap("prove", "--build", ported.build, "--patch", *cut).err
    proof = prove(ported, *cut)["include/a.h", "big.h"]
    assert (proof["in_patch"], "m.cpp:4" in proof["warning"]) == (True, True)
    assert not compiles_elsewhere(ported)


def test_the_projects_file_and_the_option_name_what_is_never_touched(ported, prove):
    ported.write({".incmap.toml": 'public = true\nnever = ["include/"]\n'})
    subprocess.run(["git", "init", "-q"], cwd=ported.top, check=True)
    assert (
        "never edited"
        in prove(ported, "--moves", "--limit", "9")["include/a.h", "big.h"]["left_out"]
    )
    assert prove(ported, "--moves", "--never", "!a.h")["include/a.h", "big.h"]["in_patch"]


def test_what_the_build_installs_is_public(gcc_project, prove):
    files = dict.fromkeys(("api.h", "include/inner.h"), '#include "big.h"\nint f();')
    rule = f'file(INSTALL DESTINATION "x" TYPE FILE FILES\n  "{gcc_project.top}/api.h"\n  )\n'
    files |= {"big.h": BIG, "build/cmake_install.cmake": rule}
    files["m.cpp"] = '#include "api.h"\n#include "include/inner.h"\n'
    cuts = "--cut", "api.h", "big.h", "--cut", "inner.h", "big.h"
    proofs = prove(gcc_project.write(files).compile("m.cpp"), *cuts)
    assert [proof["public"] for proof in proofs.values()] == [True, False]


def test_a_moved_include_keeps_its_condition_and_the_lines_their_numbers(project, prove):
    files = {"big.h": BIG, "a.h": '#ifndef TINY\n#include "big.h"\n#endif\nint a();\n'}
    files["m.cpp"] = '#include "a.h"\n#ifndef TINY\nBig big;\n#endif\nint line = __LINE__;\n'
    files["n.cpp"] = (
        '#include "a.h"\n#ifdef W\n#include <new>\nBig big;\n#endif\nint n = __LINE__;\n'
    )
    prove(project.write(files).compile("m.cpp n.cpp"), "--moves", "--cut", "a.h", "big.h")
    assert (project.top / "a.h").read_text() == "int a();\n"
    assert '#ifndef TINY\n#include "big.h"\n#endif\n' in (project.top / "m.cpp").read_text()
    assert (
        '#if defined(W) && !defined(TINY)\n#include "big.h"' in (project.top / "n.cpp").read_text()
    )


@pytest.fixture
def declarable(project):
    files = {"big.h": BIG, "a.h": ONCE + '#include "big.h"\nint weigh(const Big &big);\n'}
    files["a.cpp"] = '#include "a.h"\nint weigh(const Big &big) { return big.size(); }\n'
    files["m.cpp"] = '#include "a.h"\nint m(const Big &big) { return weigh(big); }\n'
    return project.write(files).compile("a.cpp m.cpp")


def test_a_needed_include_gives_way_to_a_declaration(declarable, prove):
    assert not prove(declarable, "--limit", "9")["a.h", "big.h"]["in_patch"]
    proof = prove(declarable, "--moves")["a.h", "big.h"]
    assert (proof["verdict"], proof["in_patch"], proof["add_to"]) == ("needed", True, [])
    assert (proof["forward_declares"], proof["added"]) == (["struct Big;"], {"a.cpp": ['"big.h"']})
    assert (
        declarable.top / "a.h"
    ).read_text() == ONCE + "\nstruct Big;\n\nint weigh(const Big &big);\n"


def test_a_declaration_that_changes_the_code_is_refused(gcc_project, prove):
    files = {"big.h": ONCE + "struct Big { ~Big(); int one, two, three; };\n"}
    files["a.h"] = ONCE + '#include "big.h"\nvoid drop(Big *big);\n'
    files["m.cpp"] = '#include "a.h"\nvoid drop(Big *big) { delete big; }\n'
    prove(gcc_project.write(files).compile("m.cpp"), "--moves", "--cut", "a.h", "big.h")
    assert (
        '"big.h"' in (gcc_project.top / "a.h").read_text() + (gcc_project.top / "m.cpp").read_text()
    )


def test_the_pull_requests_text(ported, incmap):
    text = incmap("prove", "--build", ported.build, "--public", "--moves", "--markdown").out
    assert (
        "\n```diff\n--- a/"
        in incmap(
            "prove", "--build", ported.build, "--public", "--moves", "--markdown", "--patch"
        ).out
    )
    edits, checked, not_checked = text.split("\n## ")[1:]
    assert text.startswith("# Cut 1 include from a.h\n")
    assert '`include/a.h:2` (public): Remove `"big.h"`' in edits
    assert 'Add `"big.h"` to `m_test.cpp`' in edits
    assert ("build (gcc" in checked, "`m_test.cpp`" in not_checked) == (True, True)


@pytest.mark.parametrize("early", ["", "int early = start();\n"], ids=["none", "code before main"])
def test_iostream_gives_way_unless_its_initialiser_may_matter(gcc_project, prove, early):
    files = {"a.h": ONCE + "#include <iostream>\nvoid show(std::ostream &);\nint start();\n"}
    gcc_project.write(files | {"m.cpp": f'#include "a.h"\n{early}'}).compile("m.cpp")
    if b"__ioinit;" not in subprocess.check_output(["g++", "-E", gcc_project.top / "m.cpp"]):
        pytest.skip("this <iostream> has no initialiser")
    proof = prove(gcc_project, "--moves", "--cut", "a.h", "<iostream>")["a.h", "<iostream>"]
    assert proof["replaced_by"] == ([] if early else ["<iosfwd>"])


def test_the_pull_request_says_what_differs_in_the_objects(gcc_project, incmap):
    gcc_project.write({"big.h": BIG, "m.cpp": '#include "big.h"\nint line = __LINE__;\n'})
    text = incmap("prove", "--build", gcc_project.compile("m.cpp").build, "--markdown").out
    assert "the same object code (but for line numbers)" in text
