"""Where -D and -U stop deciding a branch, because the project itself may change their macro."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from incmap_tui.c_text.branches import left_open
from incmap_tui.c_text.evaluating import Macros
from incmap_tui.model.reachable import reachable
from incmap_tui.sources.scan.reading import ScannedFile


def macro_of(flag: str) -> str:
    return flag[2:].partition("=")[0]


def find_redefined(
    texts: Mapping[str, ScannedFile], includes: Mapping[str, set[str]], flags: Collection[str]
) -> dict[str, dict[str, int]]:
    """For each file, map the flags' macros that may have changed to the line from which they may.

    A `#define` or `#undef` can bear on every file that is read together with its own.
    """
    macros, names = Macros(list(flags)), set(map(macro_of, flags))
    first_lines: dict[str, dict[str, int]] = defaultdict(dict)  # by macro, then by file
    for path, text in texts.items():
        for line, name, _, choices in text.definitions:
            if name in names and left_open(choices, macros) is not None:
                first_lines[name].setdefault(path, line)
    includers = defaultdict(set)
    for path, targets in includes.items():
        for target in targets:
            includers[target].add(path)
    found: dict[str, dict[str, int]] = defaultdict(dict)
    for name, lines in first_lines.items():
        readers = reachable(lines, includers.get)
        for path in reachable(readers, includes.get):
            is_alone = path in lines and (len(lines) == 1 or not includers[path])
            is_first = is_alone and includes[path].isdisjoint(readers)
            found[path][name] = lines[path] if is_first else 0
    return found
