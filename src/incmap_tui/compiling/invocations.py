"""Finding the compiler in a command: past its launchers, if it compiles at all."""

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

from incmap_tui.compiling.flags import operands
from incmap_tui.compiling.shell_words import REDIRECTION, SEPARATORS
from incmap_tui.model.file_types import is_c_family

_VERSIONED = r"(?:[-\d.]*)"
_GCC_OR_CLANG = re.compile(r"(?:.*[-_])?(?:gcc|g\+\+|cc|c\+\+|clang|clang\+\+)(?:[-\d][\w.-]*)?")
_WRAPPED_COMPILER = re.compile(
    r"(?:mpi|em|h5p?|hip|wine|ic|arm|t)(?:g?cc|c?xx|[cg]?\+\+|p?x|clang)"
)
_MSVC = re.compile(rf"(?:cl|clang-cl|icl|icx-cl){_VERSIONED}")
_OTHER_COMPILER = re.compile(r"nvcc|armcc|icc\w+|sdcc|zig|cl(?:6x|2000|430)|xc8|c51")
_OTHER_LANGUAGE = re.compile(
    rf"(?:.*-)?(?:windres|rc|nasm|yasm|as|ml|ml64|gfortran|flang(?:-new)?|if(?:or|x)t?|f77|f9[05]"
    rf"|mpif\w+|swiftc|midl|widl|ispc|dtc|cpp){_VERSIONED}"
)
_TOOL = re.compile(
    r"(?:.*-)?(?:clang-(?:tidy|format|check|scan-deps|query|doc|include-\w+|apply-\w+)|clazy[-\w]*"
    r"|include-what-you-use|iwyu\w*|cppcheck|\w*lint|sparse|moc|uic|rcc|protoc|swig|bison|flex|re2c"
    r"|cc1\w*|collect2|ld|lld|ar|nm|ranlib|strip|objcopy|[ce]tags|doxygen|install|cp|mv|ln|wc"
    rf"|cat|sed|awk|grep|gzip|xz|bzip2|tar|xxd|git){_VERSIONED}"
)
_LAUNCHER = re.compile(r"s?ccache|distcc|icecc|buildcache|gomacc|env|time|nice|xcrun|rewrapper")
_INTERPRETER = re.compile(rf"(?:python|perl|ruby|node|cmake|ctest|meson){_VERSIONED}")
_SHELL = re.compile(r"(?:ba|da|z|k)?sh|cmd|powershell|libtool")
_HARMLESS_STEPS = (":", "true", "echo", "printf", "mkdir", "rm")
_ASSIGNMENT = re.compile(r"\w+=")
_CHECKS_ONLY = ("-E", "-M", "-MM", "-fsyntax-only", "--analyze")
_OBJECT_SUFFIXES = (".o", ".obj", ".lo", ".gch", ".pch")


class Driver(Enum):
    GCC_LIKE = auto()  # GCC, Clang, or what takes their flags and may be run
    MSVC = auto()
    OTHER = auto()  # a C compiler that is not supported
    OTHER_LANGUAGE = auto()
    FRONT_END = auto()  # `clang -cc1`
    IN_SHELL = auto()
    UNKNOWN = auto()  # it may be a compiler, and is not run to find out


class Invocation(NamedTuple):
    driver: Driver
    program: str
    arguments: Sequence[str]
    assignments: Sequence[str] = ()
    is_sure: bool = True  # else it gives way to any entry that surely compiles the same file


def program_name(word: str) -> str:
    return word.replace("\\", "/").rpartition("/")[2].lower().removesuffix(".exe")


def _steps(words: Sequence[str]) -> Iterator[list[str]]:
    """Each simple command, without its redirections."""
    step: list[str] = []
    remaining = iter(words)
    for word in remaining:
        if word in SEPARATORS:
            yield step
            step = []
        elif len(word) < 4 and REDIRECTION.fullmatch(word):
            next(remaining, "")
        else:
            step.append(word)
    yield step


def _known_driver(name: str, arguments: Sequence[str]) -> Driver | None:
    if _TOOL.fullmatch(name):
        return None
    if _MSVC.fullmatch(name) or "--driver-mode=cl" in arguments:
        return Driver.MSVC
    if _OTHER_COMPILER.fullmatch(name):
        return Driver.OTHER
    if _OTHER_LANGUAGE.fullmatch(name):
        return Driver.OTHER_LANGUAGE
    if _GCC_OR_CLANG.fullmatch(name) or _WRAPPED_COMPILER.fullmatch(name):
        is_front_end = any(word.startswith("-cc1") for word in arguments[:1])
        return Driver.FRONT_END if is_front_end else Driver.GCC_LIKE
    return None


def _by_its_flags(
    program: str, arguments: Sequence[str], before: Sequence[str]
) -> Invocation | None:
    """A program of unknown name is run only if it is called just as a compiler is."""
    outputs = (output for flag, output in pairwise(["", *arguments]) if flag == "-o")
    makes_object = any(output.endswith(_OBJECT_SUFFIXES) for output in outputs)
    is_script = _INTERPRETER.fullmatch(program_name(program)) is not None
    if "-c" in arguments and not is_script:
        takes_only_code = all(is_c_family(word) for word, _ in operands(arguments))
        if makes_object or takes_only_code:
            return Invocation(Driver.GCC_LIKE, program, arguments, before, makes_object)
    if makes_object or any(word.startswith(("-I", "-D", "-std=")) for word in arguments):
        is_sure = makes_object and "-c" in arguments
        return Invocation(Driver.UNKNOWN, program, arguments, is_sure=is_sure)
    return None


def _in_shell(program: str, arguments: Sequence[str]) -> Invocation | None:
    words = [part.strip("\"'") for word in arguments for part in word.split()]
    for place, word in enumerate(words):
        if _known_driver(program_name(word), ()) and not word.startswith("-"):
            return Invocation(Driver.IN_SHELL, program, words[place + 1 :])
    may_compile = list(arguments) == ["-c", "make"] or _by_its_flags(program, words[1:], ())
    return Invocation(Driver.IN_SHELL, program, words, is_sure=False) if may_compile else None


def _invocation_in(step: Sequence[str]) -> Invocation | None:
    first_unknown, takes_options = None, False
    for place, word in enumerate(step):
        name, arguments = program_name(word), step[place + 1 :]
        if _ASSIGNMENT.match(word) or (takes_options and word.startswith("-")):
            continue
        if word.startswith(("-", "@")) or is_c_family(word):
            break
        if _TOOL.fullmatch(name):
            return None
        if _SHELL.fullmatch(name):
            return _in_shell(word, arguments)
        if driver := _known_driver(name, arguments):
            is_sure = driver != Driver.FRONT_END and set(_CHECKS_ONLY).isdisjoint(arguments)
            if first_unknown is not None and not {"-c", "/c", "-S"}.intersection(arguments):
                is_sure = False
            return Invocation(driver, word, arguments, step[:place], is_sure)
        is_launcher = _LAUNCHER.fullmatch(name)
        takes_options = takes_options or bool(is_launcher or _INTERPRETER.fullmatch(name))
        if first_unknown is None and not is_launcher:
            first_unknown = place
    if first_unknown is None:
        return None
    return _by_its_flags(step[first_unknown], step[first_unknown + 1 :], step[:first_unknown])


def find_invocation(words: Sequence[str]) -> Invocation | None:
    """None if the command compiles nothing."""
    steps = [step for step in _steps(words) if step and step[0] not in _HARMLESS_STEPS]
    found = list(map(_invocation_in, steps))
    compiling = [each for each in found if each]
    if not compiling:
        return None
    compiles_again = any(
        each.is_sure and any(is_c_family(word) for word, _ in operands(each.arguments))
        for each in compiling[1:]
    )
    if found[0] is None or compiles_again:
        is_sure = any(each.is_sure for each in compiling)
        return compiling[0]._replace(driver=Driver.IN_SHELL, is_sure=is_sure)
    return found[0]
