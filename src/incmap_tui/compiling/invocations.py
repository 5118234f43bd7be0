"""Finds the compiler in a command, behind any launchers, and tells whether it compiles at all."""

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

from incmap_tui.compiling.flags import operands, takes_value, with_values
from incmap_tui.compiling.languages import language_of
from incmap_tui.compiling.shell_words import REDIRECTION, SEPARATORS
from incmap_tui.model.file_types import is_c_family, is_source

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
_LAUNCHER = re.compile(
    r"(?:s?ccache|distcc|(?:distcc-)?pump|icecc|icerun|buildcache|cachepot|gomacc|rewrapper|xcrun"
    rf"|env|exec|time|timeout|nice|ionice|nohup|stdbuf|taskset|chrt|flock){_VERSIONED}"
)
# The value of these options of launchers may look like a program's name, as in `env -u CC`.
_LAUNCHER_OPTIONS_WITH_VALUE = ("-u", "--unset", "-o", "--output", "--dir", "--config-path")
# In such a folder, a launcher has links to itself that are named like the compilers.
_MASQUERADE = re.compile(r".*/(?:s?ccache|distcc|icecc|icecream)(?:/bin|/libexec)?/([^/]+)")
# These launchers run `cc` if they are given no compiler.
_DEFAULTS_TO_CC = re.compile(rf"(?:distcc|icecc){_VERSIONED}")
_INTERPRETER = re.compile(rf"(?:python|perl|ruby|node|cmake|ctest|meson){_VERSIONED}")
_SHELL = re.compile(r"(?:ba|da|z|k)?sh|cmd|powershell|libtool")
_HARMLESS_STEPS = (":", "true", "echo", "printf", "mkdir", "rm")
_ASSIGNMENT = re.compile(r"\w+=")
_CHECKS_ONLY = ("-E", "-M", "-MM", "-fsyntax-only", "--analyze")
_OBJECT_SUFFIXES = (".o", ".obj", ".lo", ".gch", ".pch")


class Driver(Enum):
    """A driver is the kind of program that a command compiles with. Only `GCC_LIKE` is run."""

    GCC_LIKE = auto()  # GCC, Clang, or what takes their flags and may be run
    MSVC = auto()
    OTHER = auto()  # a C compiler that is not supported
    OTHER_LANGUAGE = auto()
    FRONT_END = auto()  # `clang -cc1`
    IN_SHELL = auto()  # the command works only in a shell
    UNKNOWN = auto()  # it may be a compiler, and is not run to find out


class Invocation(NamedTuple):
    """An invocation is the part of a command that runs the compiler."""

    driver: Driver
    program: str
    arguments: Sequence[str]
    assignments: Sequence[str] = ()  # the words before the program, among them any `NAME=value`
    # An invocation that is not sure to compile is skipped if another entry compiles its file.
    is_sure: bool = True


def program_name(word: str) -> str:
    return word.replace("\\", "/").rpartition("/")[2].lower().removesuffix(".exe")


def compiler_behind(program: str) -> str | None:
    """Return the compiler's name for a launcher's link, such as `/usr/lib/ccache/gcc`."""
    found = _MASQUERADE.fullmatch(program)
    return found[1] if found else None


def _steps(words: Sequence[str]) -> Iterator[list[str]]:
    """Split a command at `&&`, `;` and the like into simple commands, without redirections."""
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
    """Return the kind of compiler that a program of this name is, or None if it is not known."""
    if _TOOL.fullmatch(name):
        return None
    if _MSVC.fullmatch(name) or "--driver-mode=cl" in arguments:
        return Driver.MSVC
    if _OTHER_COMPILER.fullmatch(name):
        return Driver.OTHER
    if _OTHER_LANGUAGE.fullmatch(name):
        return Driver.OTHER_LANGUAGE
    if _GCC_OR_CLANG.fullmatch(name) or _WRAPPED_COMPILER.fullmatch(name):
        if arguments and arguments[0].startswith("-cc1"):
            return Driver.FRONT_END
        return Driver.GCC_LIKE
    return None


def _without_end_of_options(arguments: Sequence[str]) -> Sequence[str]:
    """Take out a `--`, and spell the files after it so that none looks like a flag."""
    if "--" not in arguments:
        return arguments
    end = arguments.index("--")
    files = [f"./{file}" if file.startswith("-") else file for file in arguments[end + 1 :]]
    return [*arguments[:end], *files]


def _may_compile(program: str, arguments: Sequence[str]) -> bool:
    """Say whether a program of unknown name is given what a compiler would be."""
    if any(word.startswith(("-I", "-D", "-std=")) for word in arguments):
        return True
    files = [file for file, _ in operands(arguments)]
    if not any(map(is_source, files)):
        return False
    if _INTERPRETER.fullmatch(program_name(program)):
        return "-c" in arguments and all(map(is_c_family, files[1:]))  # the first is the script
    outputs = [flag[1] for flag in with_values(arguments) if flag[0] == "-o"]
    if outputs:
        return not any(map(is_c_family, outputs))  # else it is a generator
    return "-S" in arguments or "/c" in arguments


def _by_its_flags(
    program: str, arguments: Sequence[str], before: Sequence[str]
) -> Invocation | None:
    """Judge a program of unknown name. It is run only if it is called just as a compiler is."""
    outputs = (output for flag, output in pairwise(["", *arguments]) if flag == "-o")
    makes_object = any(output.endswith(_OBJECT_SUFFIXES) for output in outputs)
    is_script = _INTERPRETER.fullmatch(program_name(program)) is not None
    if "-c" in arguments and not is_script:
        takes_only_code = all(is_c_family(word) for word, _ in operands(arguments))
        if makes_object or takes_only_code:
            arguments = _without_end_of_options(arguments)
            return Invocation(Driver.GCC_LIKE, program, arguments, before, is_sure=makes_object)
    if makes_object or _may_compile(program, arguments):
        is_sure = makes_object and "-c" in arguments
        return Invocation(Driver.UNKNOWN, program, arguments, is_sure=is_sure)
    return None


def _in_shell(program: str, arguments: Sequence[str]) -> Invocation | None:
    """Look for a compile among the arguments of a shell, so that it can be reported as not run."""
    words = [part.strip("\"'") for word in arguments for part in word.split()]
    for place, word in enumerate(words):
        name = program_name(word)
        is_compiler = _known_driver(name, ()) or _DEFAULTS_TO_CC.fullmatch(name)
        if is_compiler and not word.startswith("-"):
            return Invocation(Driver.IN_SHELL, program, words[place + 1 :])
    # The first word is a script, or else `-c`, which the name of a program follows.
    passed_on = words[1:]
    if words[:1] == ["-c"] and passed_on and not _TOOL.fullmatch(program_name(passed_on[0])):
        passed_on = passed_on[1:]
    if list(arguments) == ["-c", "make"] or _by_its_flags(program, passed_on, ()):
        return Invocation(Driver.IN_SHELL, program, words, is_sure=False)
    return None


def _launches_compiler(arguments: Sequence[str]) -> bool:
    """Say whether these arguments are a launcher's own, and then a known compiler with `-c`."""
    for place, word in enumerate(arguments):
        if word.startswith(("-I", "-D")):
            break  # the program is a compiler itself
        is_value = place > 0 and takes_value(arguments[place - 1])
        if not (is_value or word.startswith("-")) and _known_driver(program_name(word), ()):
            return "-c" in arguments[place + 1 :]
    return False


def _names_no_compiler(arguments: Sequence[str]) -> bool:
    """Say whether distcc's arguments start with a flag or a source file, and not with a program."""
    return bool(arguments and (arguments[0].startswith(("-", "@")) or language_of(arguments[0])))


def _changes_folder(launcher_words: Sequence[str]) -> bool:
    """Say whether `env` runs the compiler in another folder, as `cd` would."""
    has_env = any(program_name(word) == "env" for word in launcher_words)
    return has_env and any(word.startswith(("-C", "--chdir")) for word in launcher_words)


def _of_known_compiler(
    driver: Driver, program: str, before: Sequence[str], arguments: Sequence[str]
) -> Invocation:
    is_sure = driver != Driver.FRONT_END and set(_CHECKS_ONLY).isdisjoint(arguments)
    if _changes_folder(before):
        driver = Driver.IN_SHELL
    return Invocation(driver, program, _without_end_of_options(arguments), before, is_sure)


def _invocation_in(step: Sequence[str]) -> Invocation | None:
    """Find the compiler in one simple command, by passing over its assignments and launchers."""
    first_unknown = None  # the place of the first program that is neither launcher nor compiler
    last_launcher = None
    takes_options = False
    for place, word in enumerate(step):
        name = program_name(word)
        before = step[:place]
        arguments = step[place + 1 :]
        is_options_value = takes_options and before[-1] in _LAUNCHER_OPTIONS_WITH_VALUE
        if is_options_value or _ASSIGNMENT.match(word):
            continue
        if word.startswith(("-", "@")) or is_c_family(word):
            if (takes_options and word.startswith("-")) or _launches_compiler(step[place:]):
                continue
            break
        if _TOOL.fullmatch(name):
            return None
        if _SHELL.fullmatch(name):
            return _in_shell(word, arguments)
        if _DEFAULTS_TO_CC.fullmatch(name) and _names_no_compiler(arguments):
            arguments = [argument for argument in arguments if argument != "--scan-includes"]
            if _names_no_compiler(arguments):
                return _of_known_compiler(Driver.GCC_LIKE, "cc", before, arguments)
        if _LAUNCHER.fullmatch(name):
            last_launcher = place
            takes_options = True
            continue
        if driver := _known_driver(name, arguments):
            invocation = _of_known_compiler(driver, word, before, arguments)
            # The compiler's name may be only an argument of the unknown program.
            if first_unknown is not None and {"-c", "/c", "-S"}.isdisjoint(arguments):
                return invocation._replace(is_sure=False)
            return invocation
        if _INTERPRETER.fullmatch(name):
            takes_options = True
        if first_unknown is None:
            first_unknown = place
    found = None
    if first_unknown is not None:
        found = _by_its_flags(step[first_unknown], step[first_unknown + 1 :], step[:first_unknown])
    if found is None and last_launcher is not None:
        arguments = step[last_launcher + 1 :]
        if "-c" in arguments and any(map(is_source, arguments)):
            # It seems to compile, but nothing shows with what.
            return Invocation(Driver.UNKNOWN, step[last_launcher], arguments, is_sure=False)
    return found


def find_invocation(words: Sequence[str]) -> Invocation | None:
    """Return how a command runs its compiler, or None if it compiles nothing."""
    steps = [step for step in _steps(words) if step and step[0] not in _HARMLESS_STEPS]
    found = list(map(_invocation_in, steps))
    compiling = [invocation for invocation in found if invocation]
    if not compiling:
        return None
    compiles_again = any(
        later.is_sure and any(is_c_family(word) for word, _ in operands(later.arguments))
        for later in compiling[1:]
    )
    # An earlier step such as `cd` may change what the compiler does, and only one can be run.
    if found[0] is None or compiles_again:
        is_sure = any(invocation.is_sure for invocation in compiling)
        return compiling[0]._replace(driver=Driver.IN_SHELL, is_sure=is_sure)
    return found[0]
