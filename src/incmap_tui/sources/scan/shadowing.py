"""The project's files that a system header may include, in place of another system header.

A folder that is searched for names in brackets is searched for those of system headers too. So
with a copy of `linux/errno.h` there, a file that includes `<errno.h>` reads the copy.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import filterfalse

from incmap_tui.c_text.standard_headers import STANDARD_HEADERS
from incmap_tui.model.file_types import is_source
from incmap_tui.model.graph import Forcing
from incmap_tui.model.reachable import reachable
from incmap_tui.model.text import clean, common_folder
from incmap_tui.sources.interface import NodeRecord, external_key, is_external_key
from incmap_tui.sources.scan.following import Follower
from incmap_tui.sources.scan.linking import key_of
from incmap_tui.sources.scan.search_paths.meanings import Meanings
from incmap_tui.sources.scan.system_headers import SystemHeader
from incmap_tui.sources.scan.tree_index import TreeIndex

_OF_THE_C_LIBRARY = [*STANDARD_HEADERS, "alloca.h", "features.h", "sys/cdefs.h"]
_OF_THE_KERNEL = ("/linux/", "/asm/", "/asm-generic/")

Way = tuple[str, str]
"""The keys of a file, and of a system header that it includes."""


def folders_like_the_systems(index: TreeIndex) -> set[str]:
    """List the folders that have a system header's name. Only for those is the compiler asked."""
    folders = {
        folder
        for name in _OF_THE_C_LIBRARY
        for folder, path in index.ending_in(name).items()
        if path == folder + name
    }
    for name in _OF_THE_KERNEL:
        paths = (path for path in index.files if name in "/" + path)
        folders.update(path[: f"/{path}".rindex(name)] for path in paths)
    return folders


class Shadows:
    def __init__(
        self,
        follower: Follower,
        meanings: Meanings,
        nodes: Mapping[str, NodeRecord],
        given: Sequence[tuple[str, str]],
    ) -> None:
        """`given` has the user's search folders, each after the part of the tree that it is for."""
        self._files, self._nodes = follower.index.files, nodes
        folders = set(filterfalse(self._is_whole_library, folders_like_the_systems(follower.index)))
        searchers = self._find_searchers(meanings, folders)
        self._parts: dict[str, tuple[str, ...]] = {}  # those that search each folder
        for folder in sorted(folders):
            parts = [part for part, each in given if each == folder]
            parts += follower.named.all_parts_searching(folder, quoted=False)
            if folder in searchers and (sources := self._sources_above(searchers[folder])):
                parts.append(common_folder(sources))
            if parts:
                self._parts[folder] = tuple(parts)

    def __bool__(self) -> bool:
        return bool(self._parts)

    def _find_searchers(self, meanings: Meanings, folders: Collection[str]) -> dict[str, set[str]]:
        """Map folders to the keys of the files that find a name in brackets there."""
        starts = tuple(map(key_of, folders))
        inside = {key for key in self._nodes if key.startswith(starts)}
        keys = [key for key, node in self._nodes.items() if not inside.isdisjoint(node.includes)]
        searchers = defaultdict(set)
        for key in keys:
            for (include, _, _), found, _ in meanings.in_file(key[1:]):
                if found.path and not include.quoted and found.path.endswith(include.spelling):
                    searchers[found.path.removesuffix(include.spelling)].add(key)
        return searchers

    def _is_whole_library(self, folder: str) -> bool:
        """Tell whether a folder has a C library, which leaves the system's headers unused."""
        node = self._nodes.get(key_of(self._files.get(folder + "stdio.h", "")))
        return node is not None and external_key("stdio.h") not in node.includes

    @cached_property
    def _includers(self) -> dict[str, set[str]]:
        includers = defaultdict(set)
        for key, node in self._nodes.items():
            for target in node.includes:
                includers[target].add(key)
        return dict(includers)

    @property
    def externals(self) -> set[str]:
        return {key[1:-1] for key in self._includers if is_external_key(key)}

    def _sources_above(self, keys: Iterable[str]) -> set[str]:
        return {key[1:] for key in reachable(keys, self._includers.get) if is_source(key)}

    def _ways_in(self, folder: str, inner: Mapping[str, set[str]]) -> dict[str, list[Way]]:
        """Map a folder's files to the includes of system headers that lead to their names."""
        parts = self._parts[folder]
        sources = [key for key in self._nodes if is_source(key) and key[1:].startswith(parts)]
        read = reachable(sources, lambda key: self._nodes[key].includes.keys() & self._nodes.keys())
        ways: dict[str, list[Way]] = defaultdict(list)
        for outer in inner:
            holders = sorted(read.intersection(self._includers.get(external_key(outer), ())))
            if not holders:
                continue
            for name in reachable([outer], inner.get) - {outer}:
                if path := self._files.get(folder + name):
                    ways[path] += [(holder, external_key(outer)) for holder in holders]
        return ways

    def find(self, system: Mapping[str, SystemHeader]) -> dict[str, Forcing]:
        """Map each such file to the source files that may get it unseen, and to the ways in."""
        inner = {name: set(header.includes) for name, header in system.items()}
        found = {}
        for folder, parts in self._parts.items():
            for path, ways in self._ways_in(folder, inner).items():
                above = self._sources_above(holder for holder, _ in ways)
                unseen = above - self._sources_above([key_of(path)])
                if sources := [source for source in unseen if source.startswith(parts)]:
                    holder, outer = min(ways)
                    node = self._nodes[holder]
                    place = f"{node.shown}:{(node.lines or {}).get(outer, 1)}"
                    others = sorted({key for _, key in ways} - {outer})
                    found[path] = Forcing(clean(common_folder(sources)), place, [outer, *others])
        return found
