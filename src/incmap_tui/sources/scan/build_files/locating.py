"""Where in the tree a build file's paths lead, when they start with a variable."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence

from incmap_tui.model.text import folder_with_slash
from incmap_tui.sources.scan.build_files.texts import OUTPUT, BuildFiles, with_wildcards

_OWN_FOLDER = re.compile(r"\$[({](?:srcdir|CURDIR|CMAKE_CURRENT_(?:SOURCE|LIST)_DIR)[)}]", re.I)
_TOP_FOLDER = re.compile(r"\$[({](?:top_srcdir|(?:TOP|ROOT)_?(?:DIR)?|\w*_SOURCE_DIR)[)}]", re.I)
_LEADING_VARIABLE = re.compile(r"(\$[({]\w+[)}])(?:/|$)")


def _folders_upwards(path: str) -> Iterator[str]:
    while path:
        path = folder_with_slash(path.removesuffix("/"))
        yield path


def _meaning_of(
    variable: str, rests: Sequence[str], build_file: str, folders: Container[str]
) -> str | None:
    """Find the folder at or above a build file that has most of what follows a variable."""
    rests = [posixpath.normpath(rest) for rest in rests if rest]
    fitting = {
        start: sum(start + rest in folders for rest in rests)
        for start in _folders_upwards(build_file)
    }
    best = max(fitting, key=fitting.__getitem__)
    is_likely = fitting[best] > max(len(rests) / 2, 1) and with_wildcards(variable) != OUTPUT
    return best if is_likely or _TOP_FOLDER.fullmatch(variable) else None


def located(
    builds: BuildFiles, build_file: str, given: Sequence[str], folders: Container[str]
) -> list[str]:
    """Spell some folders from the tree's top. One that stays unknown has a wildcard.

    `folders` are those of the tree, with no final slash.
    """
    paths = []
    rests = defaultdict(list)
    for words in given:
        if not _TOP_FOLDER.match(words):
            words = builds.with_values(build_file, _OWN_FOLDER.sub(".", words))
        words = _OWN_FOLDER.sub(".", words)
        leading = _LEADING_VARIABLE.match(words)
        variable, rest = (leading[1], words[leading.end() :]) if leading else ("", words)
        paths.append((variable, rest))
        rests[variable].append(rest)
    starts = {v: _meaning_of(v, own, build_file, folders) for v, own in rests.items() if v}
    starts[""] = folder_with_slash(build_file)
    found = []
    for variable, rest in paths:
        start = starts[variable]
        if start is None:
            start = "*/"
        rest = with_wildcards(builds.with_values(build_file, rest))
        found.append(posixpath.normpath(posixpath.join(start, rest)) + "/")
    return found
