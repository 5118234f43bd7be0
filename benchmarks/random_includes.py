"""Seeded C and C++ projects whose files lean on each other, on which all advice is followed.

A use is put in at random, and stays if the project still compiles. So it may rest on any include
that happens to be read before it.

python -m benchmarks.random_includes FIRST_SEED COUNT
"""

import contextlib
import io
import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.advice import followed
from incmap_tui.cli.main import main

# `@` stands for a header's number, and `$` for a new name.
OFFER = """#define LIMIT_@ 3
#define HAS_@
typedef int T@;
struct S@ { int m@; };
typedef struct S@ *P@;
int f@(void);
struct S@ *get@(void);
enum { E@ };"""
USES = [
    "extern T@ $;",
    "extern struct S@ *$;",
    "struct $ { struct S@ inner; };",
    "enum { $ = LIMIT_@ + E@ };",
    "static inline int $(void) { return f@(); }",
    "static inline int $(void) { return get@()->m@; }",
    "static inline int $(P@ p) { return p->m@; }",
    "#define M$ sizeof(T@)\nenum { $ = M$ };",
    "#ifndef HAS_@\n#error\n#endif",
]
USES_IN_C = {
    "<stdio.h>": ["extern FILE *$;", 'static inline int $(void) { return puts(""); }'],
    "<unistd.h>": ["enum { $ = STDIN_FILENO };", "static inline int $(void) { return getpid(); }"],
    "<stdint.h>": ["extern uint32_t $;"],
    "<stdbool.h>": ["extern bool $;", "enum { $ = true };"],
}
USES_IN_CXX = {
    "<vector>": ["extern std::vector<int> $;"],
    "<map>": ["extern std::map<int, int> $;"],
}
CONDITIONS = [
    *("#ifdef A", "#ifndef _WIN32", "#ifdef NEVER", "#if __STDC_HOSTED__"),
    *("#ifdef HAS_0", "#if LIMIT_1 > 1", "#ifndef HAS_2"),
]


class RandomProject:
    def __init__(self, top, seed, is_cxx):
        self.top, self.random, self.is_cxx = top, random.Random(seed), is_cxx
        self.system = USES_IN_C | (USES_IN_CXX if is_cxx else {})
        self.headers = [f"h{n}.h" for n in range(self.random.randint(3, 7))]
        self.sources = [f"s{n}.{'cpp' if is_cxx else 'c'}" for n in range(4)]
        self.lines = {}
        for number, header in enumerate(self.headers):
            filler = [f"int filler{number}_{n}(int a);" for n in range(self.random.randint(0, 30))]
            includes = self.includes([*self.headers[:number], *self.system])
            self.write(
                header, ["#pragma once", *includes, OFFER.replace("@", str(number)), *filler]
            )
        for source in self.sources:
            self.write(source, [*self.includes([*self.headers, *self.headers[-2:]]), "int x;"])
        for number in range(16):
            self.try_use(f"use{number}")

    def maybe_under_if(self, text):
        if self.random.random() < 0.75:
            return text
        return f"{self.random.choice(CONDITIONS)}\n{text}\n#endif"

    def includes(self, targets):
        chosen = self.random.sample(targets, self.random.randint(1, 4))
        spellings = (each if each in self.system else f'"{each}"' for each in chosen)
        return [self.maybe_under_if(f"#include {spelling}") for spelling in spellings]

    def write(self, name, lines):
        self.lines[name] = lines
        (self.top / name).write_text("\n".join(lines) + "\n")

    def try_use(self, name):
        file = self.random.choice([*self.headers, *self.headers, *self.sources])
        target = self.random.choice([*self.headers, *self.headers, *self.system])
        use = self.random.choice(self.system.get(target, USES))
        use = self.maybe_under_if(use.replace("@", target[1:-2]).replace("$", name))
        before = self.lines[file]
        place = len(before) if self.random.random() < 0.85 else self.random.randint(1, 4)
        self.write(file, [*before[:place], use, *before[place:]])
        if not self.compiles():
            self.write(file, before)

    def compiles(self):
        compiler = ["g++"] if self.is_cxx else ["gcc", "-Werror=implicit"]
        commands = ([*compiler, "-fsyntax-only", flag, *self.sources] for flag in ("-DA", "-UA"))
        runs = (subprocess.run(each, cwd=self.top, capture_output=True) for each in commands)
        return all(run.returncode == 0 for run in runs)

    def follow_advice(self):
        """Return how many rows there were, and those after which it does not compile."""
        with contextlib.redirect_stdout(io.StringIO()) as output:
            main(["cuts", "--advice", "--json", "--limit", "0", "--scan", str(self.top)])
        rows, broken = json.loads(output.getvalue())["cuts"], []
        for row in rows:
            with followed(self.top, row):
                if not self.compiles():
                    broken.append((row["advice"], row["source"], row["target"]))
        return len(rows), broken


if __name__ == "__main__":
    first, count = map(int, sys.argv[1:])
    total = 0
    for seed in range(first, first + count):
        with tempfile.TemporaryDirectory() as scratch:
            rows, broken = RandomProject(Path(scratch), seed, seed % 20 == 0).follow_advice()
        total += rows
        if broken:
            print(seed, broken, flush=True)
    print(total, "rows")
