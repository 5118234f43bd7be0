"""What did the files include that the baseline could not read, and that can be read today?"""

from __future__ import annotations

from typing import TYPE_CHECKING

from incmap_tui.analysis.changes import match_with_renames
from incmap_tui.analysis.grafting import graft
from incmap_tui.c_text.directives import Directive, find_directives
from incmap_tui.c_text.lines import with_newlines
from incmap_tui.model.graph import Edge, Graph, Known
from incmap_tui.model.text import base_name, ends_with_path
from incmap_tui.model.units import LINES
from incmap_tui.sources.checkout import spelled_ending

if TYPE_CHECKING:
    from incmap_tui.sources.scan.trees.differences import Differences


def _was_not_read(graph: Graph, node: int) -> bool:
    lines = graph.weights.get(LINES.name)
    has_no_text = lines is not None and lines[node] is None
    return graph.known[node] == Known.SOME and has_no_text and not graph.includes[node]


def _directives(text: str) -> list[Directive]:
    return find_directives(with_newlines(text), imports=True)


def _only_file_for(graph: Graph, spelling: str) -> int | None:
    ending = spelled_ending(spelling)
    namesakes = graph.files_by_id_ending.get(base_name(ending), [])
    fits = [node for node in namesakes if ends_with_path(graph.location(node), ending)]
    return fits[0] if len(fits) == 1 else None


def _kept_includes(
    old: Graph, new: Graph, earlier: dict[int, int], node: int, texts: tuple[str, str]
) -> list[Edge]:
    """List the includes that the old text spells as today's does, or that can mean nothing else."""
    spellings = {directive.spelling for directive in _directives(texts[0])}
    lines = {each.line for each in _directives(texts[1]) if each.spelling in spellings}
    files = {_only_file_for(old, spelling) for spelling in spellings}
    return [
        (node, target)
        for target in new.includes[node]
        if new.lines.get((node, target)) in lines or earlier.get(target, -1) in files
    ]


def with_mended_files(
    old: Graph, new: Graph, renames: dict[str, str] | None, differences: Differences | None
) -> tuple[Graph, list[int]]:
    """Return the baseline with their old includes, and today's nodes for which none are known.

    The old text is in git, so only a revision has `differences`.
    """
    unread = [node for node in old.files() if _was_not_read(old, node)] if old.whole else []
    if not unread:
        return old, []
    matched = match_with_renames(old, new, renames)
    earlier = {after: before for before, after in matched.items()}
    kept: list[Edge] = []
    unknown = []
    for before in unread:
        node = matched.get(before)
        if node is None or not new.includes[node]:
            continue
        texts = differences and differences.texts_of(old.location(before), new.location(node))
        if texts:
            kept += _kept_includes(old, new, earlier, node, texts)
        else:
            unknown.append(node)
    return graft(old, new, earlier, kept) if kept else old, unknown
