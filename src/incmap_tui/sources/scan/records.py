"""The scanned files as records, with every include resolved for the source files that read it."""

import sys
from collections import defaultdict
from collections.abc import Collection, Mapping
from functools import lru_cache

from incmap_tui.c_text.branches import Choices, condition_text, simplified
from incmap_tui.c_text.directives import Form
from incmap_tui.model.evidence import Evidence
from incmap_tui.model.file_types import is_c_family
from incmap_tui.model.graph import Known
from incmap_tui.model.progress import Progress, with_progress
from incmap_tui.model.project import SCAN, Folder, Note
from incmap_tui.model.settings import Settings
from incmap_tui.model.text import base_name, clean, first_few
from incmap_tui.model.units import BYTES, LINES
from incmap_tui.sources.interface import FolderRecord, NodeRecord, external_key, is_external_key
from incmap_tui.sources.scan.following import Followed, Follower
from incmap_tui.sources.scan.reading import ScannedFile
from incmap_tui.sources.scan.redefined import macro_of
from incmap_tui.sources.scan.resolving import (
    OTHER_CASE,
    Resolution,
    is_system_name,
)
from incmap_tui.sources.scan.search_paths.meanings import ALL_VIEWS, Meanings
from incmap_tui.sources.scan.trees import Tree

_GET_SUBMODULES = "Run: git submodule update --init"

WaysByInclude = dict[tuple[str, str], list[Choices]]
"""For each conditional include, by the keys of its two ends, the choices that lead to its lines."""

_condition_text = lru_cache(maxsize=1 << 12)(condition_text)


def key_of(path: str) -> str:
    return sys.intern("/" + path)  # no external's key starts so


def _named_node(path: str) -> NodeRecord:
    shown = clean(path)
    return NodeRecord(key=key_of(path), name=base_name(shown), shown=shown, path=shown)


def _folder(tree: Tree) -> Folder:
    return Folder(SCAN, tree.top, "", browsed=True)


def names_only(tree: Tree) -> FolderRecord:
    nodes = map(_named_node, filter(is_c_family, tree.states))
    return FolderRecord(folder=_folder(tree), nodes={n.key: n for n in nodes}, whole=False)


def _keep_only_unincluded_namesakes(nodes: Collection[NodeRecord]) -> None:
    """Name a project's own `string.h` beside the system's only if nothing else explains it."""
    included = {key for node in nodes for key in node.includes}
    for node in nodes:
        for key in list(filter(is_external_key, node.other_fits)):
            node.other_fits[key] = [each for each in node.other_fits[key] if each not in included]
            if not node.other_fits[key]:
                del node.other_fits[key]


class RecordBuilder:
    def __init__(
        self,
        tree: Tree,
        follower: Follower,
        texts: Mapping[str, ScannedFile],
        settings: Settings,
        progress: Progress,
    ) -> None:
        self._tree, self._follower, self._texts = tree, follower, texts
        self._files, self._settings = follower.index.files, settings
        self._progress = progress
        self._meanings = Meanings(tree, follower, settings, progress)
        self._notes = list(tree.notes)
        self.ways: WaysByInclude = {}

    @property
    def reserved_macros(self) -> set[str]:
        return {name for text in self._texts.values() for name in text.reserved_macros}

    @property
    def lasting_flags(self) -> list[str]:
        """Return those of -D and -U whose macros the project leaves alone."""
        changed = set().union(*self._follower.redefined.values())
        return [flag for flag in self._settings.macros if macro_of(flag) not in changed]

    def _note_doubts(self, node: NodeRecord, path: str, each: Followed, found: Resolution) -> None:
        line, spelling = each.include.line, each.include.spelling
        if found.origin == OTHER_CASE:
            self._notes.append(Note("case", f"{path}:{line}", f'"{spelling}" is {found.path}'))
        if not found.is_missing or is_system_name(spelling) or each.include.form == Form.MODULE:
            return
        if each.include.quoted:
            self._notes.append(Note("nowhere", f"{path}:{line}", f'"{spelling}"'))
        if self._tree.missing_submodules and not node.gap:
            submodules = first_few(self._tree.missing_submodules)
            node.known = Known.SOME
            node.gap = (
                f"{path}:{line}: {spelling} may lie in a submodule that is not checked out"
                f" ({submodules}). {_GET_SUBMODULES}"
            )

    def _add_includes(self, node: NodeRecord, path: str) -> None:
        lines: dict[str, int] = {}
        ways: dict[str, list[Choices]] = defaultdict(list)  # of those that stand under an `#if`
        always: set[str] = set()
        views: dict[str, int] = defaultdict(int)
        other_fits: dict[str, list[str]] = {}
        for each, found, choosing in self._meanings.in_file(path):
            if found.path is None:
                key = external_key(clean(each.include.spelling))
            else:
                key = key_of(self._files[found.path])
            # Of several lines for one file, one that is always taken is the one to show.
            if each.choices:
                ways[key].append(each.choices)
                lines.setdefault(key, each.include.line)
            elif key not in always:
                always.add(key)
                lines[key] = each.include.line
            views[key] |= choosing
            node.add_include(key, found.origin)
            if found.others:
                other_fits[key] = [key_of(self._files[other]) for other in found.others]
            if found.path is None or found.origin is OTHER_CASE:
                self._note_doubts(node, path, each, found)
        conditions = {}
        for key in ways.keys() - always:
            own = simplified(ways[key]) if len(ways[key]) > 1 else ways[key]
            if text := _condition_text(tuple(own)):
                conditions[key], self.ways[node.key, key] = text, own
        node.lines, node.conditions = lines, conditions
        for key, others in other_fits.items():
            if node.includes[key].evidence != Evidence.STATED or is_external_key(key):
                node.other_fits[key] = others
        if self._meanings.views.choosing:
            node.views = {key: bits for key, bits in views.items() if bits != ALL_VIEWS}

    def _node(self, path: str) -> NodeRecord:
        node, text = _named_node(path), self._texts[path]
        node.known, node.view = Known.ALL, self._meanings.views.of_source.get(path)
        node.is_settled = path in self._meanings.settled
        if text.error:
            node.known, node.gap = Known.SOME, f"{path}: {text.error}"
            self._notes.append(Note("warning", path, text.error))
        else:
            node.weights = weights_of(text)
        for include in self._follower.by_unknown_macro.get(path, ()):
            name = include.spelling[:80]
            cause = f"line {include.line} includes by a macro: {name}"
            self._notes.append(Note("skipped", path, cause))
            node.known = Known.SOME
            remedy = f" Give its value with -D '{name}=\"file.h\"'" if name.isidentifier() else ""
            node.gap = node.gap or f"{path}:{include.line}: #include {name} names a macro.{remedy}"
        self._add_includes(node, path)
        return node

    def build(self) -> FolderRecord:
        paths = with_progress(list(self._follower.followed), "Linking files", self._progress)
        nodes = {node.key: node for node in map(self._node, paths)}
        _keep_only_unincluded_namesakes(nodes.values())
        counts = {
            "source files and headers": len(nodes),
            "includes in branches that are not taken": self._follower.not_taken.total(),
            "includes named by a macro, which are not read": sum(
                map(len, self._follower.by_unknown_macro.values())
            ),
        }
        return FolderRecord(
            folder=_folder(self._tree),
            nodes=nodes,
            read=counts,
            notes=self._notes,
            whole=self._tree.is_whole and not self._tree.missing_submodules,
            gap=self._gap_of_the_tree(),
        )

    def _gap_of_the_tree(self) -> str:
        if submodules := first_few(self._tree.missing_submodules):
            return f"a submodule is not checked out ({submodules}). {_GET_SUBMODULES}"
        return next((str(note) for note in self._tree.notes if note.level == "warning"), "")


def weights_of(text: ScannedFile) -> dict[str, int]:
    if text.bytes is None:
        return {LINES.name: text.lines}
    return {LINES.name: text.lines, BYTES.name: text.bytes}
