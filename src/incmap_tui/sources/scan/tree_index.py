"""The files of a tree, by every name under which an include could ask for them."""

import os
import posixpath
from bisect import bisect
from collections import defaultdict
from contextlib import suppress
from functools import cache, cached_property

from incmap_tui.model.file_types import TEMPLATE_SUFFIXES
from incmap_tui.model.text import base_name, ends_with_path, folder_with_slash, path_endings
from incmap_tui.sources.checkout import spelled_ending
from incmap_tui.sources.scan.trees import Tree
from incmap_tui.storage.files import file_state

_FEW_NAMESAKES = 30  # comparing so many is quicker than indexing them


def _files_by_path(tree: Tree) -> dict[str, str]:
    """Map every path that leads to a file, through a symlink too, to that file's own path."""
    own = {path: path for path in tree.states}
    in_order = sorted(own) if tree.links else []
    for link, target in tree.links.items():
        if target in tree.states:
            own[link] = target
            continue
        inside = "" if target == "." else target + "/"
        first, end = bisect(in_order, inside), bisect(in_order, inside + chr(0x10FFFF))
        own.update((f"{link}/{path[len(inside) :]}", path) for path in in_order[first:end])
    return own


class TreeIndex:
    """Paths start at the tree's top. A folder ends in a slash, and the top folder is ""."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self.files = _files_by_path(tree)
        self._endings_of_top = [ending + "/" for ending in path_endings(tree.top.lstrip("/"))]
        self._unlisted = frozenset(tree.unlisted)
        self.probed: set[str] = set()  # the unlisted files that were read, and folders looked into
        self._by_name: dict[str, list[str]] = defaultdict(list)  # in lower case
        for path in sorted(self.files):
            self._by_name[base_name(path).lower()].append(path)
        self._names_on_disk = cache(self._list_folder)
        self._by_ending = cache(self._index_namesakes)
        self.ending_in = cache(self._find_ending_in)

    def joined(self, folder: str, spelling: str) -> str:
        """Return where a spelling leads from a folder. Outside the tree, that starts with `/`."""
        if "./" not in spelling and "//" not in spelling and not spelling.startswith("/"):
            return folder + spelling
        top = self._tree.top
        return posixpath.normpath(posixpath.join(top, folder, spelling)).removeprefix(top + "/")

    def _index_namesakes(self, name: str) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path in self._by_name[name]:
            for ending in path_endings(path.lower()):
                found[ending].append(path)
        return found

    def _find_ending_in(self, spelling: str) -> dict[str, str]:
        """Map each folder that has this spelling, in any letter case, to the path that it finds.

        The spelling may also begin with the names of the top folder and of those above it.
        """
        ending = spelled_ending(spelling)
        lower = ending.lower()
        name = base_name(lower)
        if name not in self._by_name:
            return {}
        found: dict[str, str] = {}
        paths = self._by_name[name]
        if len(paths) > _FEW_NAMESAKES:
            paths = self._by_ending(name).get(lower, [])
        else:
            paths = [path for path in paths if f"/{path}".lower().endswith(f"/{lower}")]
        for path in paths:
            folder = path[: len(path) - len(ending)]
            if folder not in found or path.endswith(ending):
                found[folder] = path
        for above in self._endings_of_top:
            if ending.startswith(above) and ending[len(above) :] in self.files:
                found["../"] = ending[len(above) :]
        return found

    @cached_property
    def _unlisted_by_name(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path in self._tree.unlisted:
            found[base_name(path)].append(path)
        return dict(found)

    def unlisted_ending_in(self, spelling: str) -> list[str]:
        """List the files that git ignores and that fit, but none inside an ignored folder."""
        namesakes = self._unlisted_by_name.get(base_name(spelling), ())
        return [path for path in namesakes if ends_with_path(path, spelled_ending(spelling))]

    @cached_property
    def template_names(self) -> set[str]:
        """Return the names, in lower case, of the files that a build could make from templates."""
        templates = [name for name in self._by_name if name.endswith(TEMPLATE_SUFFIXES)]
        return {name.removesuffix(suffix) for name in templates for suffix in TEMPLATE_SUFFIXES}

    @cached_property
    def _depths_below(self) -> dict[str, int]:
        """Map each folder to how many levels of folders lie below it."""
        depths: dict[str, int] = defaultdict(int)
        for folder in set(map(folder_with_slash, self.files)):
            for depth in range(1, folder.count("/") + 1):
                folder = folder_with_slash(folder[:-1])
                depths[folder] = max(depths[folder], depth)
        return depths

    def can_climb_to(self, folder: str, spelling: str) -> bool:
        """Tell whether a folder has others deep enough below it for a spelling's leading dots."""
        steps = posixpath.normpath(spelling).count("../") if spelling.startswith(".") else 0
        return not steps or folder in ("", "../") or steps <= self._depths_below.get(folder, 0)

    def in_any_case(self, path: str) -> str | None:
        """Return the listed path that equals this one but for letter case, if there is one."""
        return self._by_lower_case.get(path.lower())

    @cached_property
    def _by_lower_case(self) -> dict[str, str]:
        return {path.lower(): path for path in self.files}

    def _list_folder(self, folder: str) -> frozenset[str]:
        self.probed.add(folder)
        with suppress(OSError):
            return frozenset(os.listdir(self._tree.full_path(folder)))
        return frozenset()

    def _is_left_out(self, path: str) -> bool:
        """Tell whether a path exists in a part of the tree that the listing passed over."""
        folder, is_unlisted = "", False
        for name in path.split("/"):
            is_hidden = name.startswith(".") and name != ".git" and not self._tree.blobs
            if (is_unlisted or is_hidden) and name not in self._names_on_disk(folder):
                return False
            is_unlisted = is_unlisted or is_hidden or folder + name in self._unlisted
            folder += name + "/"
        return is_unlisted

    def find(self, path: str) -> bool:
        """Tell whether a file is at this path. One that the listing left out now joins the tree."""
        if path in self.files:
            return True
        if path.startswith("/") or not self._is_left_out(path):
            return False
        full_path = os.path.realpath(self._tree.full_path(path))
        own = full_path.removeprefix(self._tree.top + "/")
        if own == full_path or not os.path.isfile(full_path):
            return False
        self.probed.add(path)
        self.files[path] = self.files[own] = own
        self._tree.states.setdefault(own, file_state(full_path))
        return True
