"""The build files without their comments, and the headers that their words and variables name."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property

from incmap_tui.c_text.lines import blanked, with_newlines
from incmap_tui.c_text.standard_headers import STANDARD_HEADERS
from incmap_tui.sources.scan.trees import Tree
from incmap_tui.storage.files import to_text

# A line with `#include "` stays, since Autoconf can put one into its `config.h`.
_COMMENT = re.compile(
    r'#\[\[(?s:.*?)(?:\]\]|\Z)|#(?<![^\s(]#)(?!include ").*|<!--(?s:.*?)(?:-->|\Z)'
)
_VARIABLE = re.compile(r"[$%]\((\w+)[^()]*\)|\$\{(\w+)\}|@(\w+)@|\$(\w+)\$?")
_BARE_VARIABLE = re.compile(r"""(?<![\w.'"/-])[A-Za-z_]\w*+(?![(:'">])""")  # as Meson has
FILE_NAME = re.compile(
    r"(?<![\w+.*-])[\w+./*-]*[\w*]\.(?:h\w{0,2}|h\+\+|in[cl]|pch)\b(?:\.in|\.cmake)*(?!/|\.[cdo]\b)"
)
_OUTPUT_FOLDER = re.compile(r"(?i)\w*(?:binary|build|obj|out)_?(?:dir|tree|root)\w*")
# The groups are pairs of a variable and its value: CMake's, those with `=`, and those of XML.
ASSIGNMENT = re.compile(
    r"(?i:\b(?:set|get_filename_component|foreach|find_file|(?:list|string|file)\s*\(\s*\w+)"
    r"[\s(]+)(\w+)\s([^()]{0,4000})"
    r"|^[ \t]*(?:(?:export|override) +)*(\w+)[ \t]*[:?+]*=(\s*\[[^\]]{0,4000}|(?:.*\\\n)*.*)"
    r"|<(\w+)>([^<]*)",
    re.M,
)
OF_CMAKE = ("CMakeLists.txt", ".cmake")
LONGEST_LINE = 1000  # that is looked at, on each side of a place
_LONGEST_CHAIN = 4  # of variables that stand for other variables
OUTPUT = "*output*"
"""In a name, this stands for a build's own folder. A `*` stands for any other variable."""


def with_wildcards(words: str) -> str:
    def wildcard(variable: re.Match[str]) -> str:
        return OUTPUT if _OUTPUT_FOLDER.search(variable[0]) else "*"

    return _VARIABLE.sub(wildcard, words.replace("\\", "/"))


def names_in(words: str) -> list[str]:
    standard = [name for name in re.findall(r"<(\w+)>", words) if name in STANDARD_HEADERS]
    return FILE_NAME.findall(with_wildcards(words)) + standard


def _variables_in(words: str) -> list[str]:
    return list(map("".join, _VARIABLE.findall(words))) or _BARE_VARIABLE.findall(words)


class BuildFiles:
    def __init__(self, texts: Mapping[str, str]) -> None:
        self.texts = {path: blanked(_COMMENT, with_newlines(text)) for path, text in texts.items()}

    @cached_property
    def _values(self) -> dict[str, dict[str, list[str]]]:
        """Map each variable to the values that each build file gives it."""
        found: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        for path, text in self.texts.items():
            for groups in ASSIGNMENT.findall(text):
                found["".join(groups[::2])][path].append("".join(groups[1::2]))
        return found

    def _values_of(self, path: str, variable: str) -> list[str]:
        """List the values that a build file gives a variable, or else those that any does."""
        by_file = self._values.get(variable, {})
        return by_file.get(path) or [each for own in by_file.values() for each in own]

    def with_values(self, path: str, words: str) -> str:
        """Put in the value of each variable that has only one, and a wildcard for any other."""

        def value_of(variable: re.Match[str]) -> str:
            values = self._values_of(path, "".join(variable.groups("")))
            is_one_word = len(values) == 1 and len(values[0].split()) == 1
            return values[0].strip().strip('"') if is_one_word else variable[0]

        for _ in range(_LONGEST_CHAIN):
            words = _VARIABLE.sub(value_of, words[:LONGEST_LINE])
        return with_wildcards(words)

    def names_behind(self, path: str, words: str) -> list[str]:
        """List the headers that some words name, or else those that their variables do."""
        waiting, seen = [words], set[str]()
        for _ in range(_LONGEST_CHAIN):
            if names := [name for each in waiting for name in names_in(each)]:
                return names
            variables = sorted({name for each in waiting for name in _variables_in(each)} - seen)
            seen.update(variables)
            waiting = [value for name in variables for value in self._values_of(path, name)]
        return []


def read_build_files(tree: Tree, paths: Iterable[str]) -> BuildFiles:
    texts = {}
    for path, data in tree.read(sorted(paths, key=lambda path: (path.count("/"), path))):
        if not isinstance(data, bytes):
            tree.skip(path, data.cause)
        elif "\0" not in (text := to_text(data)):
            texts[path] = text
    return BuildFiles(texts)
