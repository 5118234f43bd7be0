"""The scanned files as records, with their includes resolved."""

import sys
from collections import Counter, defaultdict
from typing import NamedTuple

from incmap_tui.c_text.branches import Choices, condition_text, left_open, simplified
from incmap_tui.c_text.directives import TARGET, Form
from incmap_tui.c_text.evaluating import Macros
from incmap_tui.model.file_types import is_c_family
from incmap_tui.model.graph import Known
from incmap_tui.model.progress import Progress, with_progress
from incmap_tui.model.project import SCAN, Folder, Note
from incmap_tui.model.settings import Settings
from incmap_tui.model.text import base_name, clean
from incmap_tui.model.units import BYTES, LINES
from incmap_tui.sources.interface import FolderRecord, NodeRecord, external_key
from incmap_tui.sources.scan.reading import ScannedInclude, TextReader
from incmap_tui.sources.scan.resolving import CHOSEN, DECLARED, OUTSIDE, IncludeResolver, Resolution
from incmap_tui.sources.scan.trees import Tree

_BY_MACRO = "includes named by a macro, which are not read"
_NOT_TAKEN = "includes in branches that are not taken"


class _Followed(NamedTuple):
    include: ScannedInclude
    choices: Choices  # those on the way to it that -D and -U do not decide
    resolution: Resolution | None


def _key(path: str) -> str:
    return sys.intern("/" + path)  # no external's key starts so


def _named_node(path: str) -> NodeRecord:
    shown = clean(path)
    return NodeRecord(key=_key(path), name=base_name(shown), shown=shown, path=shown)


def _folder(tree: Tree) -> Folder:
    return Folder(SCAN, tree.top, "", browsed=True)


def names_only(tree: Tree) -> FolderRecord:
    nodes = map(_named_node, filter(is_c_family, tree.states))
    return FolderRecord(folder=_folder(tree), nodes={n.key: n for n in nodes}, whole=False)


class RecordBuilder:
    def __init__(self, tree: Tree, reader: TextReader, settings: Settings) -> None:
        self._tree, self._reader = tree, reader
        self._macros = Macros(settings.macros)
        self._resolver = IncludeResolver(tree, settings.include_folders)
        self._followed: dict[str, list[_Followed]] = {}
        self._declaring: dict[str, list[str]] = defaultdict(list)  # by module
        self._counts: Counter[str] = Counter()
        self._notes = list(tree.notes)
        self._partly_read: set[str] = set()

    def _resolve_module(self, path: str, name: str) -> Resolution:
        if name.startswith(":"):
            name = self._reader.texts[path].module.partition(":")[0] + name
        if name not in self._declaring:
            return Resolution(None, OUTSIDE)
        first, *others = self._declaring[name]
        return Resolution(first, CHOSEN if others else DECLARED, others)

    def _follow(self, path: str, include: ScannedInclude) -> _Followed | None:
        choices = left_open(include.choices, self._macros)
        if choices is None or self._macros.is_defined(include.guard):
            self._counts[_NOT_TAKEN] += 1
            return None
        if include.form == Form.MODULE:
            return _Followed(include, choices, self._resolve_module(path, include.spelling))
        if include.form == Form.MACRO:
            target = TARGET.fullmatch(self._macros.value_of(include.spelling))
            if target is None:
                self._counts[_BY_MACRO] += 1
                self._partly_read.add(path)
                cause = f"line {include.line} includes by a macro: {include.spelling[:80]}"
                self._notes.append(Note("skipped", path, cause))
                return None
            include = include._replace(spelling=target[1] or target[2], quoted=bool(target[1]))
        return _Followed(include, choices, self._resolver.resolve_plain(path, include))

    def _read(self, paths: list[str], progress: Progress) -> None:
        self._reader.read(paths)
        texts = self._reader.texts
        for path in paths:
            if texts[path].is_importable:
                self._declaring[texts[path].module].append(path)
        for path in with_progress(paths, "Resolving includes", progress):
            followed = (self._follow(path, include) for include in texts[path].includes)
            self._followed[path] = [entry for entry in followed if entry]

    def _node(self, path: str) -> NodeRecord:
        node, text = _named_node(path), self._reader.texts[path]
        node.known = Known.SOME if text.error or path in self._partly_read else Known.ALL
        if text.error:
            self._notes.append(Note("warning", path, text.error))
        else:
            node.weights = {LINES.name: text.lines, BYTES.name: text.bytes}
        lines: dict[str, int] = {}
        ways: dict[str, list[Choices]] = defaultdict(list)
        other_fits: dict[str, list[str]] = {}
        for include, choices, resolution in self._followed[path]:
            target, origin, others = resolution or self._resolver.choose(path, include.spelling)
            key = external_key(clean(include.spelling)) if target is None else _key(target)
            # Of several lines for one file, one that is always taken is the one to show.
            if key not in lines or (not choices and all(ways[key])):
                lines[key] = include.line
            ways[key].append(choices)
            node.add_include(key, origin)
            if node.includes[key] == origin:
                other_fits[key] = list(map(_key, others))
        conditions = {k: condition_text(simplified(w)) for k, w in ways.items() if all(w)}
        node.lines = lines
        node.conditions = {key: text for key, text in conditions.items() if text}
        node.other_fits = {key: others for key, others in other_fits.items() if others}
        return node

    def build(self, progress: Progress) -> FolderRecord:
        """Of the C-family files, and of any other that one of them can include."""
        nodes: dict[str, NodeRecord] = {}
        paths = sorted(filter(is_c_family, self._tree.states))
        while paths:
            self._read(paths, progress)
            found = [self._node(path) for path in with_progress(paths, "Linking files", progress)]
            nodes.update((node.key, node) for node in found)
            named = {key for node in found for key in node.includes}
            named.update(*(keys for node in found for keys in (node.other_fits or {}).values()))
            paths = sorted(key[1:] for key in named - nodes.keys() if key.startswith("/"))
        return FolderRecord(
            folder=_folder(self._tree),
            nodes=nodes,
            read={"source files and headers": len(nodes), **self._counts},
            notes=self._notes,
            whole=self._tree.is_whole,
        )
