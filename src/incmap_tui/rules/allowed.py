"""`allow` excepts single includes from every rule. An entry that is not needed fails the check."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated

from incmap_tui.model.errors import UserError
from incmap_tui.model.globs import has_wildcard
from incmap_tui.model.graph import Edge, Graph
from incmap_tui.model.option_values import GlobPairs
from incmap_tui.model.options import Option
from incmap_tui.model.text import base_name, clean, ends_with_path
from incmap_tui.rules.checked import CheckedProject
from incmap_tui.rules.rule import RuleFailure
from incmap_tui.storage.files import read_text
from incmap_tui.storage.project_file import ProjectFile

Entry = tuple[str, str]


class _IncludePairs(GlobPairs):
    expected = 'a list of pairs, such as [["core/log.cpp", "net/socket.h"]]'


def _nodes_named(graph: Graph, name: str, subfolder: str) -> list[int]:
    """A name is a path from the top. Docs may show more or fewer of a path's folders."""
    name = clean(name)
    path = name.removeprefix("./").lstrip("/").removeprefix(subfolder)
    for file_id in (name, path):
        if file_id in graph.by_id:
            return [graph.by_id[file_id]]
    namesakes = graph.files_by_id_ending.get(base_name(path), [])
    found = [node for node in namesakes if ends_with_path(graph.location(node), path)]
    if not (found or graph.lines):
        found = [node for node in namesakes if ends_with_path(path, graph.ids[node])]
    return found


def find_include(graph: Graph, entry: Entry, subfolder: str = "") -> Edge | None:
    sources, targets = (_nodes_named(graph, name, subfolder) for name in entry)
    edges = [(a, b) for a in sources for b in targets if graph.has_edge((a, b))]
    return edges[0] if len(edges) == 1 else None


@dataclass(frozen=True)
class AllowedIncludes:
    entries: Annotated[tuple[Entry, ...], Option(_IncludePairs(), key="check.allow")] = ()

    def includes_in(self, graph: Graph, subfolder: str) -> dict[Entry, Edge | None]:
        return {entry: find_include(graph, entry, subfolder) for entry in self.entries}


def _text_of(path: str) -> str:
    with suppress(UserError):
        return read_text(path)
    return ""


def may_be_written(folder: str, entry: Entry) -> bool:
    """Says whether the includer's text names the other file, perhaps in a branch not taken."""
    source, target = entry
    return base_name(target.strip("<>")) in _text_of(os.path.join(folder, source.lstrip("/")))


def _line_of(lines: list[str], entry: Entry) -> int:
    """TOML's reader gives no lines, so this finds the first that quotes the entry's names."""
    for names in (entry, entry[:1]):
        for number, line in enumerate(lines, 1):
            quoted = line.replace("'", '"').split('"')[1::2]
            starts = range(len(quoted))
            if any(tuple(quoted[start : start + len(names)]) == names for start in starts):
                return number
    return 1


def _remedy(checked: CheckedProject, entry: Entry) -> str:
    graph, baseline = checked.scope.graph, checked.baseline
    if find_include(graph, entry, checked.subfolder):
        return "that include breaks no rule now, so remove the entry"
    if baseline and (old := find_include(baseline.whole_graph, entry, checked.subfolder)):
        for source, target in filter(graph.has_edge, baseline.as_today([old])):
            return f"that include is now {graph.ids[source]} → {graph.ids[target]}, so rename it"
    if any(map(has_wildcard, entry)):
        return "an entry names two files and takes no glob, so list each include"
    return "there is no such include, so remove the entry"


def failures_of_unneeded(
    checked: CheckedProject, entries: list[Entry], project_file: ProjectFile
) -> Iterator[RuleFailure]:
    lines = project_file.text.splitlines()
    for entry in entries:
        message = f"allow: {entry[0]} → {entry[1]} no longer applies; {_remedy(checked, entry)}"
        yield RuleFailure("allow", clean(message), [], settings_line=_line_of(lines, entry))
