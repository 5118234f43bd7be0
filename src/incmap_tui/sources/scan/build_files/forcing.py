"""The flags and settings that force a header into source files."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from incmap_tui.model.file_types import is_header
from incmap_tui.sources.scan.build_files.targets import NamedSource, is_makefile, sources_at
from incmap_tui.sources.scan.build_files.texts import (
    ASSIGNMENT,
    LONGEST_LINE,
    OF_CMAKE,
    BuildFiles,
    names_in,
)

_FLAG = r"(?<![\w/.)}-])(?:--?include(?![-_]|dir)|-imacros|--preinclude|[/-]FI(?![A-Z]{2}|le))"
# IDEs, qmake, Meson and their like have settings in place of a flag.
_SETTING = (
    r"(?i:forced?_?inc\w*|PreInclude|PREFIX_HEADER|PRECOMPILED_HEADER\b|set_pc\w*header"
    r'|pchheader)|valueType="includeFiles">\s*'
    r"""|_pch['"]?[ \t]*:"""
)
# An argument may be quoted, or put together by a call, or follow on the next line.
_FORCING = re.compile(
    r"(?=[-/_][-iFp]|[fF][oO]|[pP][rRc]|set_|AH_|valueT)"  # this passes over most places quickly
    rf"""(?:(?:(?P<flag>{_FLAG})|{_SETTING})(?:["',]|</name>| --c\w*opt=)*[ \t]*\\?\n?"""
    r"(?=(?P<one>.{0,300}))"
    r"|(?:(?<!DISABLE_)(?i:precompile_headers)\b[ \t]*\(?|AH_(?:TOP|BOTTOM)\()"
    r"(?P<several>[^()]{0,4000}))"
)
# An assembler's flag names a folder, and that of `mysql_config` nothing.
_NO_HEADER = re.compile(r"""\s*[)|`]|\s*2>|[=\s]*[^\s"']*/\**(?![^\s"'])""")
_NEXT_FLAG = re.compile(r"""[\s"'](?:-|/[A-Z][A-Za-z]?[\s"'])""")
# These commands have such a flag too, or compile no source file with it.
_OTHER_USE = re.compile(
    r"\b(?:e?grep|rsync|tar|lcov|gcovr|cppcheck|help2man|clang-tidy)\b|[^>\s]\s+/dev/null"
)
_COMPARISON = re.compile(r"""(?:[=!]=|STREQUAL|MATCHES|(?:starts_?with|contains)\()\s*["']\^?$""")
_CMAKE_SCOPE = re.compile(r"\b(?:PRIVATE|PUBLIC|INTERFACE)\b")  # the target stands before it
_CMAKE_BRANCH = re.compile(r"(?im)^[ \t]*(if|else(?:if)?|endif)[ \t]*\((.*)")
_CMAKE_ROUTINE = re.compile(
    r"(?im)^[ \t]*(?:end(?:macro|function)|(?:macro|function)\s*\(\s*(\w+))"
)
_OPTION_THAT_IS_OFF = re.compile(r'(?i)\boption\s*\(\s*(\w+)\s+"[^"]*"\s*(?:OFF\s*)?\)')


class ForcingFlag(NamedTuple):
    build_file: str
    line: int
    names: list[str]  # of the headers; none if a variable hides them
    sources: Sequence[NamedSource] = ()  # the only ones that it is for, where that shows


def _line_round(text: str, place: int) -> tuple[str, str]:
    """Return what stands before and after a place in its line, with the lines continued to it."""
    before = text[max(place - LONGEST_LINE, 0) : place].replace("\\\n", " \\ ")
    return before.rpartition("\n")[2], text[place : place + LONGEST_LINE].partition("\n")[0]


class _FlagFinder:
    def __init__(self, builds: BuildFiles) -> None:
        self._builds, self._texts = builds, builds.texts
        self._seen: set[tuple[str, str]] = set()  # a generated file repeats its flags

    def _uses_of_flag(self, before: str) -> Iterator[ForcingFlag]:
        """Follow a variable that holds only the flag, as after `set(FLAG -include)`."""
        assignment = ASSIGNMENT.search(before + " ")
        variable = assignment and "".join(assignment.groups("")[::2])
        for path, text in self._texts.items() if variable else ():
            for use in re.finditer(rf"\$[({{]{variable}[)}}](.*)", text):
                names = self._builds.names_behind(path, _NEXT_FLAG.split(use[1], 1)[0])
                yield ForcingFlag(path, text.count("\n", 0, use.start()) + 1, names)

    def _is_switched_off(self, text: str, place: int) -> bool:
        """Tell whether CMake reaches a place only with an option that is off unless it is given."""
        tests: list[str] = []
        for word, test in _CMAKE_BRANCH.findall(text, 0, place):
            if word.lower() != "if":
                del tests[-1:]
            if word.lower() != "endif":
                tests.append("" if word.lower() == "else" else test)
        off = {name for each in self._texts.values() for name in _OPTION_THAT_IS_OFF.findall(each)}
        all_words = (set(re.findall(r"\w+", test)) for test in tests)
        return any(words & off and words.isdisjoint(["NOT", "OR"]) for words in all_words)

    def _is_never_called(self, text: str, place: int) -> bool:
        """Tell whether a place is in a macro or function of CMake's that no file calls."""
        *_, name = "", *_CMAKE_ROUTINE.findall(text, 0, place)
        call = re.compile(rf"(?i)\b(?<!macro\()(?<!function\(){name}\b")
        return bool(name) and not any(map(call.search, self._texts.values()))

    def _forces_nothing(self, path: str, found: re.Match[str], words: str) -> bool:
        text = self._texts[path]
        before, after = _line_round(text, found.start())
        is_first_word = not before.strip() or before.rstrip().endswith("$(eval")
        if found["flag"] == "-include" and is_first_word and not path.endswith(OF_CMAKE):
            return not any(map(is_header, names_in(words)))  # make has such a directive
        if found["flag"] == "--include" and _NO_HEADER.match(words):
            return True
        if _COMPARISON.search(before) or self._is_never_called(text, found.start()):
            return True
        if found["several"]:  # a project that precompiles only on request does not rely on it
            return "REUSE_FROM" in words or self._is_switched_off(text, found.start())
        return _OTHER_USE.search(re.split("[;&]", before)[-1] + after) is not None

    def flags_at(self, path: str, found: re.Match[str]) -> Iterator[ForcingFlag]:
        text = self._texts[path]
        words = found["several"] or _NEXT_FLAG.split(found["one"] or "", 1)[0]
        words = _CMAKE_SCOPE.split(words, 1)[-1].replace('\\"', "").lstrip('"')
        if (path, words) in self._seen or self._forces_nothing(path, found, words):
            return
        before, _ = _line_round(text, found.start())
        if found["flag"] and words.strip('=" ') in ("", ")"):
            yield from self._uses_of_flag(before)
            return
        sources = sources_at(self._builds, path, found.start())
        if not (sources and is_makefile(path)):  # another rule may have the flag too
            self._seen.add((path, words))
        names = self._builds.names_behind(path, words)
        is_quoted = found["flag"] and before.endswith(("'", '"', ","))
        is_hidden = (found["flag"] or found["several"]) and ("$" in words or "%" in words)
        if names or is_quoted or is_hidden:
            yield ForcingFlag(path, text.count("\n", 0, found.start()) + 1, names, sources)


def forcing_flags(builds: BuildFiles) -> Iterator[ForcingFlag]:
    finder = _FlagFinder(builds)
    for path, text in builds.texts.items():
        for found in _FORCING.finditer(text):
            yield from finder.flags_at(path, found)
