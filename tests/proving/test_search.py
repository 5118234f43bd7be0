"""`--patch` alone searches all includes. With a dozen files, it compiles only the whole patch."""

import random
import subprocess

import pytest

from incmap_tui.compiling.preprocessed import FileScan, Include
from incmap_tui.compiling.scans import Scan
from incmap_tui.model.proofs import CompileTimes
from incmap_tui.proving.readers import ReaderModel
from projects import GUARD, require

BIG = GUARD + "".join(f"int unused_{number}(void);\n" for number in range(50))


def dozen(project, files, code='#include "hub.h"\n', compiler=None):
    sources = {f"s{number}.c": f"{code}int s{number};\n" for number in range(12)}
    project.write(sources | files).compile(" ".join(sources), compiler=compiler)


@pytest.fixture
def search(gcc_project, answer):
    """The proofs by their includes, once the patch is applied."""

    def run(*more):
        require("git")
        proved = answer("prove", "--build", gcc_project.build, "--patch", *more)
        patch = proved["patch"].encode()
        subprocess.run(
            ["git", "apply", "--allow-empty"], input=patch, cwd=gcc_project.top, check=True
        )
        assert proved["total_after"] == gcc_project.real_bytes()
        return {f"{proof['source']} {proof['target']}": proof for proof in proved["proofs"]}

    return run


def in_patch(proofs):
    return {name for name, proof in proofs.items() if proof["in_patch"]}


TWO_WAYS = {
    "hub.h": GUARD + '#include "a.h"\n#include "b.h"\n#include "idle.h"\nA a(B, Idle);\n',
    "a.h": GUARD + '#include "big.h"\ntypedef int A;\n',
    "b.h": GUARD + '#include "big.h"\n#include "idle.h"\ntypedef long B;\n',
    "idle.h": GUARD + "typedef int Idle;\n",
    "big.h": BIG,
}
USES_HUB = '#include "hub.h"\n__typeof__(a) *use;\n'


def test_cuts_that_save_only_together_and_none_that_save_nothing(gcc_project, search):
    dozen(gcc_project, TWO_WAYS, USES_HUB)
    assert in_patch(search()) == {"a.h big.h", "b.h big.h"}


def test_a_small_build_gets_them_too_with_a_verdict_for_each(gcc_project, search):
    gcc_project.write(TWO_WAYS | {"m.c": USES_HUB}).compile("m.c")
    proofs = search()
    assert in_patch(proofs) == {"a.h big.h", "b.h big.h"}
    assert proofs["m.c hub.h"]["verdict"] == "needed"


def test_each_object_is_compiled_once_a_side_and_never_again(gcc_project, answer):
    log = gcc_project.top.parent / "log"
    compiler = gcc_project.script("logging", f'echo "$@" >> {log}; exec gcc "$@"')
    dozen(gcc_project, TWO_WAYS, USES_HUB, compiler)
    first = answer("prove", "--build", gcc_project.build, "--patch")
    assert log.read_text().count(" -c ") == 24
    log.write_text("")
    assert (answer("prove", "--build", gcc_project.build, "--patch"), log.read_text()) == (
        first,
        "",
    )


# Names that are made by `##` are hidden from all but a compiler.
HIDDEN = {
    "hub.h": GUARD + '#include "a.h"\n#include "big.h"\n#include "c.h"\n#define HUB(a, b) a##b\n',
    "a.h": BIG.replace("unused", "a") + "typedef int wanted;\n",
    "c.h": BIG.replace("unused", "c")
    + '__attribute__((used, section("list"))) static void kept(void) {}\n',
    "big.h": BIG,
    "s7.c": '#include "hub.h"\nHUB(wan, ted) seven;\n',
}


@pytest.mark.parametrize("moves", [(), ("--moves",)])
def test_a_failure_is_traced_to_its_cut(gcc_project, search, moves):
    dozen(gcc_project, HIDDEN, '#include "hub.h"\nHUB(in, t) use;\n')
    proofs = search(*moves)
    gcc_project.check_that_it_compiles()
    assert proofs["hub.h c.h"]["verdict"] == "changes-code"
    assert in_patch(proofs) == {"hub.h big.h", *["hub.h a.h"] * len(moves)}
    if moves:
        assert proofs["hub.h a.h"]["add_to"] == ["s7.c"]
    else:
        assert "s7.c:2" in proofs["hub.h a.h"]["left_out"]


def test_a_doubt_is_counted_though_the_cut_saves_nothing_alone(gcc_project, answer):
    dozen(gcc_project, TWO_WAYS | {"s0.c": USES_HUB + "#define BAD ]\nint bad BAD;\n"}, USES_HUB)
    proved = answer("prove", "--build", gcc_project.build, "--patch")
    unknown = {
        f"{p['source']} {p['target']}" for p in proved["proofs"] if p["verdict"] == "unknown"
    }
    assert proved["patch"] == ""
    assert unknown >= {"a.h big.h", "b.h big.h"}
    assert proved["unknown"] == len(unknown)


def test_a_cut_that_stays_out_gets_its_verdict_only_if_that_is_quick(gcc_project, search):
    files = {
        "hub.h": GUARD + '#include <stdio.h>\n#include "vendor/v.h"\nFILE *hub(V);\n',
        "vendor/v.h": GUARD + '#include "big.h"\ntypedef int V;\n',
        "big.h": BIG,
    }
    dozen(gcc_project, files, '#include "hub.h"\n__typeof__(hub) *use;\n')
    proofs = search()
    assert proofs["hub.h <stdio.h>"]["verdict"] == "needed"
    vendored = proofs["vendor/v.h big.h"]
    assert (vendored["tried"], "is vendored" in vendored["left_out"]) == (False, True)


def test_the_patch_reports_compile_time_and_top_then_splits_it(gcc_project, answer, incmap):
    dozen(gcc_project, TWO_WAYS, USES_HUB)
    assert "time_split" not in answer("top", "--build", gcc_project.build)
    times = answer("prove", "--build", gcc_project.build, "--patch")["compile_seconds"]
    assert times.keys() == {"before", "after", "noise", "within_noise"}
    assert answer("top", "--build", gcc_project.build)["time_split"]["sources"] == 3
    assert "Compile time of" in incmap("prove", "--build", gcc_project.build, "--patch").err


def test_a_small_difference_in_time_is_called_noise():
    assert str(CompileTimes(10, 9.6, 0.5)).endswith("(-4%), which is within the noise.")
    assert str(CompileTimes(10, 8, 0.5)).endswith("10 s → 8 s (-20%).")


@pytest.mark.parametrize("seed", range(20))
def test_predicted_savings_are_those_of_a_walk(seed):
    chance, names = random.Random(seed), "abcdefgh"
    links = {(a, b) for a in names for b in names[3:] if chance.random() < 0.3}
    files = {
        a: FileScan(a, "", tuple(Include(b, 1, b) for x, b in links if x == a), 2**place, 1)
        for place, a in enumerate(names)
    }

    def read(source, links):
        found = [source]
        for path in found:
            found += {b for a, b in links if a == path} - set(found)
        return [files[path] for path in found]

    def total(links):
        return sum(file.bytes for source in "abc" for file in read(source, links))

    model = ReaderModel([Scan(None, "", None, read(source, links), []) for source in "abc"])
    known = sorted({file.path for source in "abc" for file in read(source, links)})
    for link in chance.sample([(a, b) for a in known for b in known], 6):
        change = {link: -1 if link in links else 1}
        assert model.saving_of(change) == total(links) - total(links ^ {link})
        model.apply(change)
        links ^= {link}


@pytest.mark.parametrize("runs", [1, 2], ids=["cold", "remembered"])
def test_a_cut_below_one_that_fails_gets_its_turn(gcc_project, answer, search, runs):
    files = {"hub.h": GUARD + '#include "big.h"\n#pragma pack(1)\n', "big.h": BIG}
    dozen(
        gcc_project, files, '#include "hub.h"\nchar a[sizeof(struct { char c; int i; })] = {1};\n'
    )
    for _ in range(runs - 1):
        answer("prove", "--build", gcc_project.build, "--patch")
    assert in_patch(search()) == {"hub.h big.h"}


def test_the_verdict_of_a_replaced_include_is_that_of_the_bare_cut(gcc_project, search):
    files = {"hub.h": GUARD + '#include "big.h"\nint weigh(struct big *);\n'}
    files["big.h"] = BIG + "struct big { int weight; };\n"
    files["hub.h"] += "int weigh(struct big *);\n"
    dozen(gcc_project, files, '#include "hub.h"\nvoid *use = weigh;\n')
    proof = search("--moves")["hub.h big.h"]
    assert (proof["verdict"], proof["forward_declares"]) == ("needed", ["struct big;"])


def test_the_report_says_what_public_headers_would_save(gcc_project, answer, incmap):
    files = {"include/api.h": GUARD + '#include "big.h"\nint api(void);\n', "big.h": BIG}
    gcc_project.write(files | {"m.c": '#include "include/api.h"\nint (*m)(void) = api;\n'})
    command = "prove", "--build", gcc_project.compile("m.c").build, "--patch"
    plain, public = answer(*command), answer(*command, "--public")
    assert (plain["patch"], public["public_saves"]) == ("", 0)
    assert plain["public_saves"] == public["total"] - public["total_after"] > 0
    assert "--public may save about" in incmap(*command).err


def test_moves_never_save_less_than_the_plain_patch(gcc_project, answer):
    files = {"blob.h": GUARD + '#include "big.h"\nstruct blob { int n; };\n', "big.h": BIG}
    files["tick.h"] = GUARD + '#include "blob.h"\nint tick(struct blob b);\n'
    files["tick.c"] = '#include "tick.h"\nint tick(struct blob b) { return b.n; }\n'
    command = "prove", "--build", gcc_project.write(files).compile("tick.c").build, "--patch"
    plain = answer(*command)
    assert answer(*command, "--moves")["total_after"] <= plain["total_after"] < plain["total"]


def _object_compiles(project, incmap, source):
    log = project.top.parent / "log"
    compiler = project.script("logging", f'echo "$@" >> {log}; exec g++ "$@"')
    result = incmap("prove", "--build", project.compile(source, compiler=compiler).build, "--patch")
    return log.read_text().count(" -c "), result


def test_one_heavy_file_is_compiled_once_a_side_whatever_its_includes(gcc_project, incmap):
    headers = "".join(f"#include <{name}>\n" for name in ("iomanip", "iostream", "map", "sstream"))
    gcc_project.write({"m.cpp": headers + "std::map<int, std::ostringstream *> *m;\n"})
    compiles, result = _object_compiles(gcc_project, incmap, "m.cpp")
    assert (compiles, "-#include <iomanip>" in result.out) == (2, True)


def test_a_search_that_has_used_its_time_gives_up_its_suspects(gcc_project, incmap, monkeypatch):
    monkeypatch.setattr("incmap_tui.proving.search._LEAST_EFFORT_ALLOWED", 0)
    files = {f"h{n}.h": BIG.replace("unused", f"h{n}") for n in range(8)}
    files["h5.h"] += '__attribute__((used, section("list"))) static void kept(void) {}\n'
    files["m.cpp"] = "".join(f'#include "{name}"\n' for name in files) + "int m;\n"
    compiles, result = _object_compiles(gcc_project.write(files), incmap, "m.cpp")
    assert (compiles <= 4, result.out) == (True, "")
    assert "had used its time" in result.err


@pytest.mark.parametrize(
    ("copy", "verdict"),
    [("", "movable"), ("/* Made from defaults.h */\n", "unknown")],
    ids=["exact", "with a banner"],
)
def test_a_copy_under_another_name_is_followed(gcc_project, answer, copy, verdict):
    text = "#include <limits.h>\n#define NUMBER_OF_SLOTS 4\n"
    files = {"defaults.h": text, "build/settings.h": copy + text, "d.c": '#include "defaults.h"\n'}
    files["m.c"] = '#include "build/settings.h"\nint m = INT_MAX;\n'
    build = gcc_project.write(files).compile("d.c m.c").build
    (proof,) = answer("prove", "--build", build, "--cut", "defaults.h", "<limits.h>")["proofs"]
    assert proof["verdict"] == verdict


def test_so_is_a_short_one_that_make_gives_a_banner(gcc_project, answer):
    text = "#include <limits.h>\nint f(void);\n"
    files = {"api.h": text, "gen/pub.h": "/* The API */\n" + text, "d.c": '#include "api.h"\n'}
    files["Makefile"] = "GEN = gen\n$(GEN)/pub.h: api.h\n\tcat banner $< > $@\n"
    files["m.c"] = '#include "gen/pub.h"\nint m = INT_MAX;\n'
    build = gcc_project.write(files).compile("d.c m.c").build
    (proof,) = answer("prove", "--build", build, "--cut", "api.h", "<limits.h>")["proofs"]
    assert proof["verdict"] == "unknown"
