"""Linking one edited file anew, where that cannot change what any other include means.

Other includes depend on a file's through the clues to the search path and through the macros that
name headers. An edit that could change either is refused here, and the scan is made again.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from incmap_tui.c_text.directives import Form
from incmap_tui.model.file_types import is_c_family
from incmap_tui.model.graph import Graph
from incmap_tui.model.project import Project
from incmap_tui.model.reachable import reachable
from incmap_tui.model.settings import Settings
from incmap_tui.model.text import base_name, clean
from incmap_tui.sources.interface import NodeRecord, external_key
from incmap_tui.sources.scan.amending import with_external, with_links
from incmap_tui.sources.scan.following import Followed, Follower
from incmap_tui.sources.scan.linking import Linker, key_of
from incmap_tui.sources.scan.prefixes import may_have_prefix
from incmap_tui.sources.scan.reading import ScannedFile
from incmap_tui.sources.scan.resolving import IncludeResolver, Resolution
from incmap_tui.sources.scan.search_paths.clues import SearchClues, folder_shown_by
from incmap_tui.sources.scan.search_paths.meanings import ALL_VIEWS
from incmap_tui.sources.scan.shadowing import folders_like_the_systems
from incmap_tui.sources.scan.submodules import MissingSubmodules
from incmap_tui.sources.scan.templates import Configured, Templates
from incmap_tui.sources.scan.tree_index import TreeIndex
from incmap_tui.sources.scan.trees import Tree

_Line = tuple[Followed, Resolution, int]  # as `Linker.link` takes it


class Influences(NamedTuple):
    """What a scan found that lets one file's includes bear on another's. Files are nodes."""

    guessed_prefixes: list[str]
    configured: list[Configured]
    finders: dict[str, list[int]]  # see `SearchClues`
    # These have an ambiguous include, or define or use a macro that names a header.
    sensitive: list[int]


def find_influences(
    graph: Graph, tree: Tree, follower: Follower, clues: SearchClues, defining: Iterable[str]
) -> Influences | None:
    """Return None if no edit can be linked alone. `defining` are the files with definitions."""
    nodes = {path: graph.by_id.get(path, -1) for path in follower.followed}
    has_links = any(target in nodes or target not in tree.states for target in tree.links.values())
    if has_links or follower.has_twin_modules or -1 in nodes.values():
        return None
    sensitive = {path for path, _ in clues.sites} | {path for path, _, _ in follower.definers}
    return Influences(
        list(follower.guessed_prefixes),
        follower.templates.configured,
        {folder: [nodes[path] for path in paths] for folder, paths in clues.finders.items()},
        [nodes[path] for path in sensitive.union(defining, follower.by_unknown_macro)],
    )


def _id_of(line: _Line) -> str:
    followed, found, _ = line
    return found.path or external_key(clean(followed.include.spelling))


def _wording(line: _Line) -> tuple[str, bool, bool]:
    followed = line[0]
    return followed.include.spelling, followed.include.quoted, bool(followed.choices)


class Relinker:
    def __init__(
        self,
        tree: Tree,
        settings: Settings,
        influences: Influences,
        unedited_text: Callable[[str], ScannedFile | None],
    ) -> None:
        self._tree, self._unedited_text = tree, unedited_text
        self._finders, self._sensitive = influences.finders, set(influences.sensitive)
        templates = Templates(TreeIndex(tree), influences.configured)
        self._resolver = IncludeResolver(tree, settings, templates)
        self._resolver.guessed_prefixes = influences.guessed_prefixes
        self._like_the_systems = folders_like_the_systems(templates.index)

    def _plain_lines(self, path: str, text: ScannedFile) -> list[_Line] | None:
        """Resolve a file's includes. Return None unless each has one meaning, and no doubt."""
        lines = []
        for include in text.includes:
            names_itself = base_name(include.spelling).lower() == base_name(path).lower()
            if include.form != Form.INCLUDE or names_itself:
                return None
            found = self._resolver.meaning_of(path, include)
            if not isinstance(found, Resolution) or found.others:
                return None
            if found.path is None and self._resolver.templates_of(path, include.spelling):
                return None
            lines.append((Followed(include, tuple(include.choices), found), found, ALL_VIEWS))
        return lines

    def _is_named_by_another(self, graph: Graph, line: _Line) -> bool:
        """Tell whether the tree names the same things, in the same words, with or without it."""
        spelling, target = line[0].include.spelling, graph.by_id.get(_id_of(line))
        for includer in graph.included_by[target] if target is not None else ():
            text = self._unedited_text(graph.ids[includer])
            if text and includer != target and is_c_family(graph.ids[includer]):
                named = (each.spelling for each in text.includes if each.form == Form.INCLUDE)
                if not may_have_prefix(spelling) or spelling in named:
                    return True
        return False

    def _may_show_shadows(self, line: _Line) -> bool:
        """Tell whether a line has a folder searched that system headers may take files from."""
        include, path = line[0].include, line[1].path
        if include.quoted or not path:
            return False
        return path.removesuffix(include.spelling) in self._like_the_systems

    def _clues_in(self, lines: list[_Line]) -> set[tuple[str | None, bool]]:
        shown = ((folder_shown_by(each), each.include.quoted) for each, _, _ in lines)
        return {(folder, is_quoted) for folder, is_quoted in shown if folder in self._finders}

    def _brings_nothing_new(
        self, graph: Graph, node: int, kept: list[_Line], changed: list[_Line]
    ) -> bool:
        """Tell whether the kept lines lead to every clue and sensitive file that the others do."""

        def plain_includes(each: int) -> set[int]:
            return set() if each == node or each in self._sensitive else set(graph.includes[each])

        def sure_includes(each: int) -> set[int]:
            targets = () if each == node else graph.includes[each]
            return {target for target in targets if (each, target) not in graph.conditions}

        def targets_of(lines: list[_Line]) -> list[int]:
            return [graph.by_id[found.path] for _, found, _ in lines if found.path]

        brought = reachable(targets_of(changed), plain_includes) & self._sensitive
        if brought and not brought <= reachable(targets_of(kept), plain_includes):
            return False
        shown = {folder for folder, _ in self._clues_in(kept)}
        reached = reachable(targets_of(changed), sure_includes)
        return all(reached.isdisjoint(self._finders[each]) for each in self._finders.keys() - shown)

    def _is_local(self, graph: Graph, path: str, before: list[_Line], after: list[_Line]) -> bool:
        """Tell whether the includes of all other files mean the same after an edit."""
        in_both = set(map(_wording, before)).intersection(map(_wording, after))
        kept = [line for line in after if _wording(line) in in_both]
        changed = [line for line in (*before, *after) if _wording(line) not in in_both]
        for line in changed:
            followed, found, _ = line
            spelling = followed.include.spelling
            if found.path is None and line in after and not may_have_prefix(spelling):
                continue  # an external may be new, but none may be left over
            if found.path and (found.path.endswith(base_name(path)) or not is_c_family(found.path)):
                return False
            if self._may_show_shadows(line) or not self._is_named_by_another(graph, line):
                return False
        return self._clues_in(changed) <= self._clues_in(kept) and self._brings_nothing_new(
            graph, graph.by_id[path], kept, changed
        )

    def relink(
        self, project: Project, path: str, old: ScannedFile, new: ScannedFile
    ) -> Project | None:
        """Give a file its new includes. Return None if the edit may change more than those."""
        if not is_c_family(path):
            return None  # whether a template is read at all depends on its includes
        graph, index = project.graph, self._resolver.index
        before, after = self._plain_lines(path, old), self._plain_lines(path, new)
        if before is None or after is None or old.definitions or index.probed:
            return None
        record = NodeRecord(key=key_of(path))
        submodules = MissingSubmodules(self._tree.missing_submodules, ())  # a gap is refused below
        linker = Linker(submodules, self._resolver.templates, has_views=False)
        linker.link(record, path, after)
        has_new_origin = not set(record.includes.values()).issubset(graph.origin_table)
        if linker.notes or record.gap or has_new_origin:
            return None
        if not self._is_local(graph, path, before, after):
            return None
        for key in set(map(_id_of, after)) - graph.by_id.keys():
            project = with_external(project, key)
        return with_links(project, graph.by_id[path], record)
