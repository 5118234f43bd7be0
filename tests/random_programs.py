"""Seeded C++ programs that are patched, and then really built, linked and run.

For a long run: python tests/random_programs.py FIRST_SEED COUNT
"""

import contextlib
import io
import json
import os
import random
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from incmap_tui.cli.main import main
from projects import Project


class Feature(NamedTuple):
    """`@` stands for its number. A use is a statement that adds to `sum`."""

    offer: str  # in one header
    use: str = ""
    base: str = ""  # in the header that every file has
    is_required: bool = False  # a use needs the offer, or a link does


FEATURES = [
    Feature("#define FAST@ 1", "\n#ifdef FAST@\nsum += 3;\n#endif\n"),
    Feature("#define SIZE@ 5", "sum += SIZE@;", is_required=True),
    Feature("struct T@ { int a, b; };", "sum += sizeof(T@);", is_required=True),
    Feature(
        "inline int f@(int) { return 7; }", "sum += f@(1);", "inline int f@(long) { return 2; }"
    ),
    Feature(
        "template <> struct S@<char> { enum { v = 9 }; };",
        "sum += S@<char>::v;",
        "template <class> struct S@ { enum { v = 4 }; };",
        is_required=True,
    ),
    Feature(
        "template <class T> int g@(T *) { return 11; }",
        "sum += g@(&sum);",
        "inline int g@(...) { return 1; }",
    ),
    Feature('static int enrolled@ = printf("enrolled @\\n");'),
    Feature('static int idle@() { return printf("idle @"); }\nstatic const int k@[] = {@, 2};'),
    Feature(
        "template <class T> const int R@<T>::most;",
        "sum += smaller(sum, R@<int>::most);",
        "template <class> struct R@ { static const int most = 8; };",
        is_required=True,
    ),
    Feature(
        "template <class T> T twice@(T t) { return 2 * t; }",
        "sum += twice@(@);",
        "template <class T> T twice@(T t);",
        is_required=True,
    ),
    Feature('inline bool valid@() { return printf("valid @\\n"); }', "CHECK(valid@());", "", True),
    Feature("#ifndef NDEBUG\n#define TRACE@\n#endif", "\n#ifdef TRACE@\nsum += 13;\n#endif\n"),
    Feature(
        'struct D@ { ~D@() { printf("destroyed @\\n"); } };',
        "{ D@ *(*make)() = make_one<D@>; delete make(); }",
        is_required=True,
    ),
    Feature("inline int &count@() { static int n; return n; }", "sum += ++count@();", "", True),
    Feature(
        "inline int operator+(P@, P@) { return 5; }",
        "sum += point@() + point@();",
        "struct P@ {};\ninline P@ point@() { return {}; }",
        is_required=True,
    ),
    Feature(
        'struct O@ { ~O@() { printf("freed @\\n"); } };\ninline O@ *open@() { return new O@; }',
        "delete open@();",
        "struct O@;\nO@ *open@();",
        is_required=True,
    ),
    Feature("struct Q@ { int a; };", "{ Q@ *none = 0; sum += !none; }", is_required=True),
    Feature("struct Unused@ { long a[@ + 1]; int size() { return sizeof a; } };"),
]
BASE = """#pragma once
extern "C" int printf(const char *, ...);
extern "C" void fail(int line);
#ifdef NDEBUG
#define CHECK(e)
#else
#define CHECK(e) if (!(e)) fail(__LINE__)
#endif
#define JOIN2(a, b) a##b
#define JOIN(a, b) JOIN2(a, b)
inline const int &smaller(const int &a, const int &b) { return a < b ? a : b; }
template <class T> T *make_one() { return new T; }
struct Shared {
  int first;
#ifdef WIDE
  int second;
#endif
};
extern Shared shared;
enum { JOIN(line_, __LINE__) };
"""


def random_files(seed):
    chance = random.Random(seed)
    features = chance.sample(FEATURES, chance.randint(4, 8))
    features = [
        Feature(*(p.replace("@", str(n)) for p in f[:3]), f[3]) for n, f in enumerate(features)
    ]
    files = {"base.h": BASE + "".join(f"{f.base}\n" for f in features), "wide.h": "#define WIDE\n"}
    reached = []

    def start(most):
        numbers = chance.sample(range(len(reached)), min(len(reached), chance.randint(1, most)))
        lines = ['#include "base.h"', *(f'#include "h{number}.h"' for number in numbers)]
        return "\n".join(lines) + "\n", numbers, set().union(*(reached[n] for n in numbers))

    def body(numbers, seen, share):
        usable = [f for n, f in enumerate(features) if n in seen or not f.is_required]
        statements = [feature.use for feature in usable if chance.random() < share]
        statements += [f"sum += h{number}();" for number in numbers if chance.random() < share]
        return "{ int sum = 1; " + "\n".join(statements) + "\nreturn sum; }\n"

    for number, feature in enumerate(features):
        includes, numbers, seen = start(2)
        function = f"static inline int h{number}() {body(numbers, seen, 0.15)}"
        files[f"h{number}.h"] = f"#pragma once\n{includes}{feature.offer}\n{function}"
        reached.append(seen | {number})
    first = '#include "wide.h"\n' if chance.random() < 0.4 else ""
    for name in "abc":
        includes, numbers, seen = start(2)
        text = first + includes
        if chance.random() < 0.15:  # one line below the same in base.h
            text += (
                "\n" * (BASE.count("\n") - text.count("\n")) + "enum { JOIN(line_, __LINE__) };\n"
            )
        text += f"int {name}() {body(numbers, seen, 0.4)}"
        text += f"int first_{name}() {{ return shared.first; }}\n"
        files[f"{name}.cpp"] = text
    support = 'Shared shared;\nextern "C" void fail(int) { printf("failed\\n"); }\n'
    includes, numbers, seen = start(2)
    files["test.cpp"] = f"{includes}{support}int test() {body(numbers, seen, 0.4)}"
    files["test.cpp"] += 'int main() { printf("%d\\n", test()); }\n'
    files["c.cpp"] += support + (
        "int a(), b();\n"
        'int main() { printf("%d\\n", a()); printf("%d\\n", b()); printf("%d\\n", c()); }\n'
    )
    return files


def outputs_of(project):
    """Of the program from each configuration; a build that fails raises."""
    outputs = []
    for build, entries in project.entries.items():
        words = entries[0]["arguments"]
        command = [
            *words[: words.index("-o")],
            *(entry["file"] for entry in entries[:3]),
            "-o",
            "app",
        ]
        subprocess.run(command, cwd=project.top / build, check=True)
        outputs.append(subprocess.check_output([project.top / build / "app"]))
    # No database has the test. What it enrols through a header that it does not name may go.
    subprocess.run([project.compiler, "-w", "test.cpp", "-o", "test"], cwd=project.top, check=True)
    lines = subprocess.check_output([project.top / "test"]).splitlines()
    return [*outputs, [line for line in lines if not line.startswith(b"enrolled")]]


def check_seed(folder, seed):
    """Returns the count of each verdict, and of the cuts in the patch."""
    compiler = ("g++", "clang++")[seed % 2]
    lto = " -flto -Werror=odr" if seed % 4 == 0 else ""
    project = Project(folder, compiler).write(random_files(seed))
    project.compile("a.cpp b.cpp c.cpp", f"-std=c++14 -O2 -DNDEBUG{lto}")
    project.compile("a.cpp b.cpp c.cpp", "-std=c++14 -O0 -g", build="debug")
    if seed % 3 == 0:  # over ten entries, the search compiles only the whole patch
        idle = {f"idle{number}.c": f"int idle{number};\n" for number in range(8)}
        project.write(idle).compile(" ".join(idle))
    before = outputs_of(project)
    moves = ["--moves"] if seed % 5 else []
    builds = "--build", str(project.build), "--build", str(folder / "debug")
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        assert main(["prove", *builds, "--patch", *moves, "--jobs", "1", "--json"]) == 0
    answer = json.loads(printed.getvalue())
    if patch := answer["patch"]:
        subprocess.run(["git", "apply"], input=patch.encode(), cwd=folder, check=True)
    assert outputs_of(project) == before, f"seed {seed}"
    counts = Counter(proof["verdict"] for proof in answer["proofs"])
    return counts + Counter(applied=sum(proof["in_patch"] for proof in answer["proofs"]))


if __name__ == "__main__":
    first, count = map(int, sys.argv[1:])
    totals = Counter()
    for seed in range(first, first + count):
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["XDG_CACHE_HOME"] = scratch
            try:
                totals += check_seed(Path(scratch, "project"), seed)
            except (AssertionError, subprocess.CalledProcessError) as error:
                totals["faults"] += 1
                print(f"seed {seed} fails: {error}")
        print(f"seed {seed}: {dict(totals)}", flush=True)
    sys.exit(bool(totals["faults"]))
