"""Which of GCC's and Clang's flags may be passed on.

Many flags write files, even under `-E`. So only those that are known to shape the code are kept.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

FOLDER_FLAGS = ("-I", "-iquote", "-isystem", "-idirafter", "-cxx-isystem", "-isystem-after", "-F")
FORCING_FLAGS = ("-include", "-imacros")
PCH_FLAG = "-include-pch"
PRECOMPILED_SUFFIXES = (".gch", ".pch")

_KEPT_WITH_VALUE = (
    *FOLDER_FLAGS,
    *FORCING_FLAGS,
    *(PCH_FLAG, "-D", "-U", "-x", "-B", "-isysroot", "-iframework", "-ivfsoverlay", "-iprefix"),
    *("-iwithprefix", "-iwithprefixbefore", "-iwithsysroot", "-imultilib", "-imultiarch"),
    *("-stdlib++-isystem", "-target", "-arch", "-resource-dir", "--sysroot", "--param"),
)
_DROPPED_WITH_VALUE = (
    *("-o", "-MF", "-MT", "-MQ", "-MJ", "-L", "-l", "-T", "-u", "-z", "-Xlinker", "-Xassembler"),
    *("-aux-info", "-dumpbase", "-dumpbase-ext", "-dumpdir", "-wrapper", "-mllvm", "-framework"),
    *("--serialize-diagnostics", "-serialize-diagnostics", "-dependency-file", "-dependency-dot"),
    *("-load", "-add-plugin", "-plugin", "-index-store-path", "-gen-cdb-fragment-path"),
)
_WITH_VALUE = frozenset((*_KEPT_WITH_VALUE, *_DROPPED_WITH_VALUE))
_JOINED = sorted((*_KEPT_WITH_VALUE, "-o"), key=len, reverse=True)
_LONG_FORMS = {
    "--include": "-include",
    "--imacros": "-imacros",
    "--include-directory": "-I",
    "--include-directory-after": "-idirafter",
    "--define-macro": "-D",
    "--undefine-macro": "-U",
    "--language": "-x",
    "--output": "-o",
    "--sysroot": "--sysroot",
    "--param": "--param",
}
_KEPT = re.compile(
    r"-[fmWO]|--?(?:std|stdlib|specs|target|gcc-toolchain|gcc-install-dir|driver-mode)="
    r"|--?(?:ansi|trigraphs|pedantic(?:-errors)?|no-canonical-prefixes|undef|pthreads?|w)$"
    r"|-no(?:std(?:lib)?|builtin)inc|-ObjC|--(?:no-)?system-header-prefix=|--(?:cuda|offload|rocm)-"
)
# These write files, load plug-ins, hide headers, or change only the form of the output.
_DROPPED = re.compile(
    r"-[MgdlL]|-(?:c|S|E|P|C|CC|H|v|p|pg|s|r|pipe|shared|static.*|rdynamic|pie|no-pie|###)$"
    r"|--?(?:save-|coverage|emit-|verbose|write-|serialize-|compile$|time|Q)|-W[la],"
    r"|-f(?:no-)?(?:.*(?:dump|report|record|plugin|module|pch|coverage|profile|debug|dwarf|-map)"
    r"|.*(?:stats|trace$|trace[=-]|output|-file|-dir=|-path=|-cache)|opt-info|stack-usage|lto|fat-"
    r"|callgraph|compare-|diagnostics|color-|message-|deps-|crash|syntax-only|analyzer|save-"
    r"|directives-only|preprocessed|rewrite-|thin|whole-program|use-line-d|minimize-|split-mach)"
)
_JOINED_BY_EQUALS = ("--std", "--stdlib", "--specs", "-specs")
_PASSED_ON = ("-Xclang", "-Xpreprocessor")


class Flag(NamedTuple):
    name: str
    value: str | None = None


class SortedFlags(NamedTuple):
    kept: list[Flag]
    unknown: list[str]


def _unwrapped(words: Iterable[str]) -> Iterator[tuple[str, bool]]:
    """Each word, and whether it was addressed to Clang's front end."""
    remaining = iter(words)
    for word in remaining:
        if word in _PASSED_ON:
            yield next(remaining, ""), word == "-Xclang"
        elif word in _JOINED_BY_EQUALS:
            yield f"{word}={next(remaining, '')}", False
        elif word.startswith("-Wp,"):
            yield from ((part, False) for part in word.split(",")[1:])
        else:
            yield word, False


def _split_joined(word: str) -> Flag:
    name, equals, value = word.partition("=")
    if equals and name in _LONG_FORMS:
        return Flag(_LONG_FORMS[name], value)
    name = next(filter(word.startswith, _JOINED), "")
    return Flag(name, word.removeprefix(name).removeprefix("=" * (name == "-resource-dir")))


def sort_flags(words: Iterable[str]) -> SortedFlags:
    """Words that are no flags are left out: they are files, or the values of other flags."""
    kept, unknown = [], []
    remaining = _unwrapped(words)
    for word, is_internal in remaining:
        word = _LONG_FORMS.get(word, word)
        if not word.startswith("-"):
            continue
        flag = Flag(word, next(remaining, [""])[0]) if word in _WITH_VALUE else _split_joined(word)
        if flag.name:
            kept += [flag] if flag.name in _KEPT_WITH_VALUE else []
        elif word.startswith("-Wa,-m") and word.count(",") == 1:
            kept.append(Flag(word))  # chooses the assembler's instruction set
        elif _DROPPED.match(word):
            continue
        elif _KEPT.match(word) and not is_internal:
            kept.append(Flag(word))
        else:
            unknown.append(word)
    return SortedFlags(kept, unknown)


def with_values(words: Iterable[str]) -> Iterator[tuple[str, ...]]:
    """Each word, together with the next one if that is its value."""
    remaining = iter(words)
    for word in remaining:
        takes_value = _LONG_FORMS.get(word, word) in _WITH_VALUE or word in _JOINED_BY_EQUALS
        if takes_value or word in ("-Xclang", "-Xpreprocessor"):
            yield word, next(remaining, "")
        else:
            yield (word,)


def operands(words: Iterable[str]) -> Iterator[tuple[str, str]]:
    """The files that a command is given, each with the `-x` that holds for it."""
    language = ""
    for word, *value in with_values(words):
        if word.startswith(("-x", "--language")):
            named = value[0] if value else word.removeprefix("-x").removeprefix("--language=")
            language = "" if named == "none" else named
        elif word == "-" or not word.startswith(("-", "@")):
            yield word, language
