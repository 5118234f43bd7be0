"""Decides which of GCC's and Clang's flags may be passed on.

Many flags write files, even under `-E`. So only those that are known to be harmless are kept.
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
    "-e",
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
    r"|-E[BL]$|-G\d+$|-traditional-cpp$|-integrated-as$|-no-integrated-(?:as|cpp)$|-nostdlib$"
)
# These are safe where an object is written, as all that they write goes into it or beside it.
_FOR_OBJECTS = re.compile(
    r"-g(?:\d|gdb\d?|dwarf(?:-\d)?|line-tables-only|z(?:=\w+)?|split-dwarf)?$|-pg?$"
    r"|-f(?:file|macro)-prefix-map=|-f(?:no-)?(?:analyzer|whole-program(?:-vtables)?)$"
)
# Without these the compiler may accept what the real build refuses.
_WITHHELD = re.compile(r"-f(?:pass-)?plugin=|-f(?:cxx-)?modules$|-(?:load|add-plugin|plugin)$")
_KEPT_THOUGH_LIKE_DROPPED = re.compile(
    r"-flto(?:=\w+)?$|-fno-lto$|-Wa,(?:-m[^,]*|-I,?[^,]+|--?defsym[,=][^,]+|--fatal-warnings)$"
)
# These write files, load plug-ins, hide headers, or change only the form of the output.
_DROPPED = re.compile(
    r"-[MgdlL]|-(?:c|S|E|P|C|CC|H|v|p|pg|s|r|pipe|shared|static.*|rdynamic|pie|no-pie|###)$"
    r"|--?(?:save-|coverage|emit-|verbose|write-|serialize-|compile$|time|Q)|-W[la],"
    r"|--ccache-skip$"
    r"|-no(?:startfiles|defaultlibs|libc|stdlib\+\+|pie)$|--?(?:rtlib|unwindlib|ld-path)=|-shared-"
    r"|-f(?:no-)?(?:.*(?:dump|report|record|plugin|module|pch|coverage|profile|debug|dwarf|-map)"
    r"|.*(?:stats|trace$|trace[=-]|output|-file|-dir=|-path=|-cache)|opt-info|stack-usage|lto|fat-"
    r"|callgraph|compare-|diagnostics|color-|message-|deps-|crash|syntax-only|analyzer|save-"
    r"|directives-only|preprocessed|rewrite-|thin|whole-program|use-line-d|minimize-|split-mach)"
)
_JOINED_BY_EQUALS = ("--std", "--stdlib", "--specs", "-specs")


class Flag(NamedTuple):
    name: str
    value: str | None = None


class SortedFlags(NamedTuple):
    """This holds a command's flags, sorted by what may be done with them."""

    kept: list[Flag]
    unknown: list[str]
    for_objects: list[str]  # passed on only where an object file is made
    withheld: list[str]  # left out though they may matter: unknown flags, plug-ins and modules


def _unwrapped(words: Iterable[str]) -> Iterator[tuple[str, bool]]:
    """Yield each word, and whether it is meant for Clang's front end.

    Words are taken out of `-Xclang`, `-Xpreprocessor` and `-Wp,`, and come in the order in which
    the driver passes them on.
    """
    remaining = iter(words)
    for_preprocessor = []
    for_front_end = []
    for word in remaining:
        if word == "-Xclang":
            for_front_end.append(next(remaining, ""))
        elif word == "-Xpreprocessor":
            for_preprocessor.append(next(remaining, ""))
        elif word.startswith("-Wp,"):
            for_preprocessor += word.split(",")[1:]
        elif word in _JOINED_BY_EQUALS:
            yield f"{word}={next(remaining, '')}", False
        else:
            yield word, False
    # The driver puts these after its own -D, -U and -I, wherever they stand.
    yield from ((word, False) for word in for_preprocessor)
    yield from ((word, True) for word in for_front_end)


def _split_joined(word: str) -> Flag:
    """Split a word such as `-Iinc` into flag and value. The name is empty for any other word."""
    name, equals, value = word.partition("=")
    if equals and name in _LONG_FORMS:
        return Flag(_LONG_FORMS[name], value)
    name = next(filter(word.startswith, _JOINED), "")
    value = word.removeprefix(name)
    if name == "-resource-dir":
        value = value.removeprefix("=")
    return Flag(name, value)


def sort_flags(words: Iterable[str]) -> SortedFlags:
    """Sort a command's flags by whether they may be passed on. Its files are left out."""
    kept, unknown, for_objects, withheld = [], [], [], []
    remaining = _unwrapped(words)
    for word, is_internal in remaining:
        word = _LONG_FORMS.get(word, word)
        if not word.startswith("-"):
            continue
        if word in _WITH_VALUE:
            value, _ = next(remaining, ("", False))
            flag = Flag(word, value)
        else:
            flag = _split_joined(word)
        if _WITHHELD.match(word):
            withheld.append(word)
        elif flag.name:
            if flag.name in _KEPT_WITH_VALUE:
                kept.append(flag)
        elif _KEPT_THOUGH_LIKE_DROPPED.match(word) and not is_internal:
            kept.append(Flag(word))
        elif _FOR_OBJECTS.match(word) and not is_internal:
            for_objects.append(word)
        elif _DROPPED.match(word):
            continue
        elif _KEPT.match(word) and not is_internal:
            kept.append(Flag(word))
        else:
            unknown.append(word)
    return SortedFlags(kept, unknown, for_objects, withheld + unknown)


def takes_value(word: str) -> bool:
    """Say whether this is a flag whose value is the next word of the command."""
    if word in _JOINED_BY_EQUALS or word in ("-Xclang", "-Xpreprocessor"):
        return True
    return _LONG_FORMS.get(word, word) in _WITH_VALUE


def with_values(words: Iterable[str]) -> Iterator[tuple[str, ...]]:
    """Yield each word, together with the next one if that is its value."""
    remaining = iter(words)
    for word in remaining:
        if takes_value(word):
            yield word, next(remaining, "")
        else:
            yield (word,)


def operands(words: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Yield each file that a command is given, with the language that `-x` sets for it."""
    language = ""
    for word, *value in with_values(words):
        if word.startswith(("-x", "--language")):
            named = value[0] if value else word.removeprefix("-x").removeprefix("--language=")
            language = "" if named == "none" else named
        elif word == "-" or not word.startswith(("-", "@")):
            yield word, language
