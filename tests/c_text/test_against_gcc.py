"""Seeded text full of traps, in which the reader must find the includes that GCC finds."""

import random
import re
import subprocess

import pytest

from incmap_tui.c_text.branches import choices_of, left_open
from incmap_tui.c_text.directives import find_directives
from incmap_tui.c_text.evaluating import Macros
from projects import require

FLAGS = ["-DA", "-UB", "-DN=7", "-DSUM=N+1", "-DBIG=0xFFFFFFFFFFFFFFFF"]
FILES_A_SEED = 150

_TRAPS = [
    *("/*", "*/", "//", "'", '"', "\\", "/", "*", "#", " ", "x", "R", ")", "(", "gen/*.h", "can't"),
    *(
        "we're",
        "1'000",
        "0xA'B'C",
        "u8'a'",
        "'\"'",
        "'\\''",
        '"\\""',
        '"/*"',
        "'/*'",
        "\\\n",
        "\\ \n",
    ),
    *('R"(/*)"', 'R"x(")/*)x"', 'LR"(\')"', 'OUR"(', "<a/*b>"),
]
_INCLUDES = [
    *('#include "@"', "#include <@>", '  #  include"@"', '%:include "@"', '#inc\\\nlude "@"'),
    *('#include \\ \n"@"', '/* a\n */ # /* b */ include /* c\n */ "@"', '\f#include "@" // it\'s'),
    *('x #include "@"', 'x = R"(\n#include "@"\n)";', 'x /*\n*/ #include "@"', '#import "@"'),
]
_TERMS = "0 1 2 -1 0u 010 0x10 1'0 'a' true false N SUM BIG B A defined(A) defined(B)"
_SIGNS = "+ - * & | ^ && || < > <= >= == !="


class _Writer:
    def __init__(self, seed):
        self._random, self._count = random.Random(seed), 0

    def _test(self, depth=0):
        pick, shape = self._random.choice, self._random.random()
        if depth > 2 or shape < 0.3:
            return pick(_TERMS.split())
        first, second, third = (self._test(depth + 1) for _ in range(3))
        if shape < 0.8:
            return f"{first} {pick(_SIGNS.split())} {second}"
        forms = [f"!{first}", f"~ {first}", f"({first})", f"(({first}) {pick('/%')} -3)"]
        return pick([*forms, f"({first} ? {second} : {third})", f"(({first}) >> 2)"])

    def _noise(self):
        start = self._random.choice(["", "", "#define M ", "#warning ", "#pragma p ", "x "])
        traps = "".join(self._random.choices(_TRAPS, k=self._random.randint(1, 4)))
        return f"{start or 'y '}{traps}"

    def _lines(self, depth):
        for _ in range(self._random.randint(1, 5)):
            kind = self._random.random()
            if kind < 0.45:
                self._count += 1
                yield self._random.choice(_INCLUDES).replace("@", f"h{self._count}.h")
            elif kind < 0.8 or depth > 1:
                yield self._noise()
            else:
                yield self._random.choice([f"#if {self._test()}", "#ifdef A", "#ifndef B", "#if 0"])
                yield from self._lines(depth + 1)
                for word in (f"#elif {self._test()}", "#else"):
                    if self._random.random() < 0.5:
                        yield from (word, *self._lines(depth + 1))
                yield "#endif"

    def text(self):
        text = "\n".join([*self._lines(0), *self._lines(0), "/* end */\n"])
        return text.replace("\n", self._random.choice(["\n", "\n", "\r\n"]))


def _found_by_us(text):
    macros = Macros(FLAGS)
    found = set()
    for directive in find_directives(text):
        undecided = left_open(choices_of(directive.branch), macros)
        if undecided is not None:
            found.add(directive.spelling if undecided == () else f"undecided {undecided}")
    return found


def differences(folder, seed):
    """Return how many texts GCC took without an error, and those that it read otherwise."""
    writer = _Writer(seed)
    texts = {f"t{number}.cpp": writer.text() for number in range(FILES_A_SEED)}
    for name, text in texts.items():
        (folder / name).write_bytes(text.encode())
    # `-M -MG` is `-MM` for headers that do not exist.
    command = ["g++", "-std=gnu++17", "-w", "-nostdinc", "-M", "-MG", *FLAGS, *texts]
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    broken = set(re.findall(r"^(t\d+\.cpp):.*error", result.stderr, re.M))
    rules = re.findall(r"^t\d+\.o: +(\S+)(.*)", result.stdout.replace("\\\n", ""), re.M)
    by_gcc = {name: set(headers.split()) for name, headers in rules if name not in broken}
    wrong = [texts[name] for name in by_gcc if by_gcc[name] != _found_by_us(texts[name])]
    return len(by_gcc), wrong


@pytest.mark.parametrize("seed", [1, 2])
def test_the_includes_are_those_that_gcc_reads(tmp_path, seed):
    require("g++")
    compared, wrong = differences(tmp_path, seed)
    assert compared > FILES_A_SEED / 3
    assert wrong == []
