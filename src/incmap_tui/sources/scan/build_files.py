"""What build files show of the headers that a compiler gets.

The files are only searched, and nothing in them is run.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from incmap_tui.c_text.lines import blanked, with_newlines
from incmap_tui.c_text.standard_headers import STANDARD_HEADERS
from incmap_tui.model.file_types import is_c_family, is_header
from incmap_tui.model.text import base_name
from incmap_tui.sources.scan.trees import Tree
from incmap_tui.storage.files import to_text

# A line with `#include "` stays, since Autoconf can put one into its `config.h`.
_COMMENT = re.compile(
    r'#\[\[(?s:.*?)(?:\]\]|\Z)|#(?<![^\s(]#)(?!include ").*|<!--(?s:.*?)(?:-->|\Z)'
)
_FLAG = r"(?<![\w/.-])(?:--?include(?![-_]|dir)|-imacros|--preinclude|[/-]FI(?![A-Z]{2}|le))"
# IDEs, qmake, Meson and their like have settings in place of a flag.
_SETTING = (
    r"(?i:forced?_?inc\w*|PreInclude|PREFIX_HEADER|PRECOMPILED_HEADER\b|set_pc\w*header)"
    r"""|_pch['"]?[ \t]*:"""
)
# An argument may be quoted, or put together by a call, or follow on the next line.
_FORCING = re.compile(
    r"(?=[-/_][-iFp]|[fF][oO]|[pP][rR]|set_|AH_)"  # this passes over most places quickly
    rf"""(?:(?:(?P<flag>{_FLAG})|{_SETTING})(?:["',]|</name>| --c\w*opt=)*[ \t]*\\?\n?"""
    r"(?=(?P<one>.{0,300}))"
    r"|(?:(?<!DISABLE_)(?i:precompile_headers)\b[ \t]*\(?|AH_(?:TOP|BOTTOM)\()"
    r"(?P<several>[^()]{0,4000}))"
)
_NEXT_FLAG = re.compile(r"""[\s"'](?:-|/[A-Z][A-Za-z]?[\s"'])""")
# These commands have such a flag too, or compile no source file with it.
_OTHER_USE = re.compile(
    r"\b(?:e?grep|rsync|tar|lcov|gcovr|cppcheck|help2man|clang-tidy)\b|[^>\s]\s+/dev/null"
)
_COMPARISON = re.compile(r"""(?:[=!]=|STREQUAL|MATCHES|(?:starts_?with|contains)\()\s*["']\^?$""")
_VARIABLE = re.compile(r"[$%]\((\w+)[^()]*\)|\$\{(\w+)\}|@(\w+)@|\$(\w+)\$?")
_BARE_VARIABLE = re.compile(r"""(?<![\w.'"/-])[A-Za-z_]\w*+(?![(:'">])""")  # as Meson has
_CMAKE_SCOPE = re.compile(r"\b(?:PRIVATE|PUBLIC|INTERFACE)\b")  # the target stands before it
_CMAKE_BRANCH = re.compile(r"(?im)^[ \t]*(if|else(?:if)?|endif)[ \t]*\((.*)")
_CMAKE_ROUTINE = re.compile(
    r"(?im)^[ \t]*(?:end(?:macro|function)|(?:macro|function)\s*\(\s*(\w+))"
)
_OPTION_THAT_IS_OFF = re.compile(r'(?i)\boption\s*\(\s*(\w+)\s+"[^"]*"\s*(?:OFF\s*)?\)')
_FILE_NAME = re.compile(
    r"(?<![\w+.*-])[\w+./*-]*[\w*]\.(?:h\w{0,2}|h\+\+|in[cl]|pch)\b(?:\.in|\.cmake)*(?!/|\.[cdo]\b)"
)
_OUTPUT_FOLDER = re.compile(r"(?i)\w*(?:binary|build|obj|out)_?(?:dir|tree|root)\w*")
# The groups are pairs of a variable and its value: CMake's, those with `=`, and those of XML.
_ASSIGNMENT = re.compile(
    r"(?i:\b(?:set|get_filename_component|foreach|find_file|(?:list|string|file)\s*\(\s*\w+)"
    r"[\s(]+)(\w+)\s([^()]{0,4000})"
    r"|^[ \t]*(?:(?:export|override) +)*(\w+)[ \t]*[:?+]*=(\s*\[[^\]]{0,4000}|(?:.*\\\n)*.*)"
    r"|<(\w+)>([^<]*)",
    re.M,
)
# The start of a rule that makes a file: make's target, a shell's case, or a command's output.
_MAKING = re.compile(
    r"^(?![^\n=:]*\.o\b)(?=[^\n=:#]*\.[ch])(?P<targets>[^\s=:#][^\n=:#]{0,1000}+):(?!=)"
    r"|^[ \t]*(?P<case>[\w./-]+\.h)\)"
    r"""|(?:>|\s-o|\bOUTPUT|\((?:WRITE|APPEND)|\boutput *:)"""
    r"""[\s'"\[]*(?P<output>[^\s'"<>]{1,200}\.[ch]\w{0,2})\b""",
    re.M,
)
_LINES_OF_A_RULE = re.compile(r".{0,1000}(?:\n[ \t].{0,1000}){0,6}")
_CMAKE_WRITING = re.compile(r"\bCONTENT\b|\((?:WRITE|APPEND)\b")
_LATE_FOLDER = re.compile(r"""-idirafter[\s"',=]*([^\s"'>;,]+)""")
_SYSTEM_LIBRARY = re.compile(
    r"""(?i)\b(?:(?:find_package|dependency|AC_CHECK_LIB)\s*\(|"""
    r"""pkg-config[)}]? +(?:--[\w-]+ +)+"""
    r"|pkg_(?:check_modules|search_module)\s*\(\s*\S+\s(?:\s*(?-i:[A-Z_]{5,})\s)*"
    r"""|find_path\s*\(\s*\w+\s+(?:NAMES\s)?)[\s"'\[]*([a-z][\w.+-]*+)(?!/)"""
)
_SYSTEM_HEADERS = re.compile(
    r"(?i)\b(?:AC_CHECK_HEADERS?|check_include_files?(?:_cxx)?|(?:has|check)_header)\s*\(([^,()]*)"
)
_CONFIGURING = re.compile(r"(?i)\b(?:configure_file|vcs_tag)\s*\(((?:[^()]|\([^()]*\)){0,2000})")
_MESON_FILE = r"""\b{}\s*:[^,]*?'([^']*)'\)?\s*(?:,|$)"""
_AUTOCONF_PAIR = re.compile(r"(?<![\w./-])([\w./-]+\.h\w*):([\w./-]+)")  # the template is second
_OF_CMAKE = ("CMakeLists.txt", ".cmake")
_LONGEST_LINE = 1000  # that is looked at, on each side of a flag
_LONGEST_CHAIN = 4  # of variables that stand for other variables
OUTPUT = "*output*"
"""In a name, this stands for a build's own folder. A `*` stands for any other variable."""


class ForcingFlag(NamedTuple):
    build_file: str
    line: int
    names: list[str]  # of the headers; none if a variable hides them


class MakingRule(NamedTuple):
    build_file: str
    line: int
    text: str  # from the start of that line


def _with_wildcards(words: str) -> str:
    def wildcard(variable: re.Match[str]) -> str:
        return OUTPUT if _OUTPUT_FOLDER.search(variable[0]) else "*"

    return _VARIABLE.sub(wildcard, words.replace("\\", "/"))


def _names_in(words: str) -> list[str]:
    standard = [name for name in re.findall(r"<(\w+)>", words) if name in STANDARD_HEADERS]
    return _FILE_NAME.findall(_with_wildcards(words)) + standard


def _variables_in(words: str) -> list[str]:
    return list(map("".join, _VARIABLE.findall(words))) or _BARE_VARIABLE.findall(words)


def _line_round(text: str, place: int) -> tuple[str, str]:
    """Return what stands before and after a place in its line, with the lines continued to it."""
    before = text[max(place - _LONGEST_LINE, 0) : place].replace("\\\n", " \\ ")
    return before.rpartition("\n")[2], text[place : place + _LONGEST_LINE].partition("\n")[0]


class BuildFiles:
    def __init__(self, texts: Mapping[str, str]) -> None:
        self._texts = {path: blanked(_COMMENT, with_newlines(text)) for path, text in texts.items()}
        self._seen: set[tuple[str, str]] = set()  # a generated file repeats its flags

    @cached_property
    def _values(self) -> dict[str, dict[str, list[str]]]:
        """Map each variable to the values that each build file gives it."""
        found: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        for path, text in self._texts.items():
            for groups in _ASSIGNMENT.findall(text):
                found["".join(groups[::2])][path].append("".join(groups[1::2]))
        return found

    def _names_behind(self, path: str, words: str) -> list[str]:
        """List the headers that some words name, or else those that their variables do."""
        waiting, seen = [words], set[str]()
        for _ in range(_LONGEST_CHAIN):
            if names := [name for each in waiting for name in _names_in(each)]:
                return names
            variables = sorted({name for each in waiting for name in _variables_in(each)} - seen)
            seen.update(variables)
            waiting = []
            for values in (self._values.get(variable, {}) for variable in variables):
                waiting += values.get(path) or [each for own in values.values() for each in own]
        return []

    def _uses_of_flag(self, before: str) -> Iterator[ForcingFlag]:
        """Follow a variable that holds only the flag, as after `set(FLAG -include)`."""
        assignment = _ASSIGNMENT.search(before + " ")
        variable = assignment and "".join(assignment.groups("")[::2])
        for path, text in self._texts.items() if variable else ():
            for use in re.finditer(rf"\$[({{]{variable}[)}}](.*)", text):
                names = self._names_behind(path, _NEXT_FLAG.split(use[1], 1)[0])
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
        call = re.compile(rf"(?i)\b{name}\s*\(")
        return bool(name) and not any(map(call.search, self._texts.values()))

    def _forces_nothing(self, path: str, found: re.Match[str], words: str) -> bool:
        text = self._texts[path]
        before, after = _line_round(text, found.start())
        if found["flag"] == "-include" and not (before.strip() or path.endswith(_OF_CMAKE)):
            return not any(map(is_header, _names_in(words)))  # make has such a directive
        if _COMPARISON.search(before) or self._is_never_called(text, found.start()):
            return True
        if found["several"]:  # a project that precompiles only on request does not rely on it
            return "REUSE_FROM" in words or self._is_switched_off(text, found.start())
        return _OTHER_USE.search(re.split("[;&]", before)[-1] + after) is not None

    def _flags_at(self, path: str, found: re.Match[str]) -> Iterator[ForcingFlag]:
        text = self._texts[path]
        words = found["several"] or _NEXT_FLAG.split(found["one"] or "", 1)[0]
        words = _CMAKE_SCOPE.split(words, 1)[-1].replace('\\"', "").lstrip('"')
        if (path, words) in self._seen or self._forces_nothing(path, found, words):
            return
        before, _ = _line_round(text, found.start())
        if found["flag"] and words.strip('=" ') in ("", ")"):
            yield from self._uses_of_flag(before)
            return
        self._seen.add((path, words))
        names = self._names_behind(path, words)
        is_quoted = found["flag"] and before.endswith(("'", '"', ","))
        is_hidden = (found["flag"] or found["several"]) and ("$" in words or "%" in words)
        if names or is_quoted or is_hidden:
            yield ForcingFlag(path, text.count("\n", 0, found.start()) + 1, names)

    def forcing_flags(self) -> Iterator[ForcingFlag]:
        for path, text in self._texts.items():
            for found in _FORCING.finditer(text):
                yield from self._flags_at(path, found)

    def rules_by_output(self) -> dict[str, list[MakingRule]]:
        """Find what seems to make a header or a source file, by that file's base name."""
        rules = defaultdict(list)
        for path, text in self._texts.items():
            line, counted_to = 1, 0
            for found in _MAKING.finditer(text):
                earliest = max(found.start() - _LONGEST_LINE, 0)
                start = max(text.rfind("\n", earliest, found.start()) + 1, earliest)
                line, counted_to = line + text.count("\n", counted_to, start), start
                lines = _LINES_OF_A_RULE.match(text, start)
                names = re.findall(r"[\w.+-]+", "".join(found.groups("")))
                for name in filter(is_c_family, names):
                    rules[name].append(MakingRule(path, line, lines[0] if lines else ""))
        return dict(rules)

    def written_by(self, rule: MakingRule) -> str:
        """Return the text from which CMake's `file` takes what it writes, or "" for other rules."""
        is_of_cmake = rule.build_file.endswith(_OF_CMAKE) and _CMAKE_WRITING.search(rule.text)
        return self._texts[rule.build_file] if is_of_cmake else ""

    def late_folders(self) -> Iterator[str]:
        """Yield the end of the path of each folder that is searched after the system's."""
        for text in self._texts.values():
            for words in _LATE_FOLDER.findall(text):
                if folder := _with_wildcards(words).rpartition("*")[2].strip("./)"):
                    yield folder

    def sought_on_the_system(self) -> Iterator[tuple[str, str]]:
        """Yield each library or header that is looked for there, after the build file that asks."""
        for path, text in self._texts.items():
            headers = _FILE_NAME.findall(" ".join(_SYSTEM_HEADERS.findall(text)))
            for name in _SYSTEM_LIBRARY.findall(text) + headers:
                yield path, name

    def configured_files(self) -> Iterator[tuple[str, str, str]]:
        """Yield each build file that fills in a template, that template, and the file made."""
        for path, text in self._texts.items():
            if base_name(path).startswith("configure."):
                yield from ((path, source, made) for made, source in _AUTOCONF_PAIR.findall(text))
            for words in _CONFIGURING.findall(text):
                files = _with_wildcards(words).replace('"', " ").split()[:2]
                if path.endswith("meson.build"):
                    found = (re.search(_MESON_FILE.format(k), words) for k in ("input", "output"))
                    files = [each[1] for each in found if each]
                if len(files) == 2:
                    yield path, files[0], files[1]

    def named_beside(self, build_file: str, name: str) -> list[str]:
        """List what a generated header may be made from: the others on the lines that name it."""
        lines = (line for line in self._texts[build_file].split("\n") if name in line)
        making = (line for line in lines if re.search(r"\b(?:cp|ln|configure_file)\b", line))
        return [each for line in making for each in _names_in(line) if base_name(each) != name]


def read_build_files(tree: Tree, paths: Iterable[str]) -> BuildFiles:
    texts = {}
    for path, data in tree.read(sorted(paths, key=lambda path: (path.count("/"), path))):
        if not isinstance(data, bytes):
            tree.skip(path, data.cause)
        elif "\0" not in (text := to_text(data)):
            texts[path] = text
    return BuildFiles(texts)
