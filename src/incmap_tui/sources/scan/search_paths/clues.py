"""What a tree shows of its search paths before any choice is made.

A file *shows* that a folder is searched if it, or something it includes, finds a name only there.
"""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence

from incmap_tui.c_text.directives import Form
from incmap_tui.model.file_types import is_source, is_test_folder, side_part
from incmap_tui.model.text import base_name, common_folder, folder_with_slash
from incmap_tui.sources.scan.folder_names import is_below_headers, is_fallback
from incmap_tui.sources.scan.following import Followed
from incmap_tui.sources.scan.resolving import Ambiguity, Outside, Resolution, in_product, paths_of
from incmap_tui.sources.scan.search_paths.views import Site

_CORE_OF_A_LIBC = ("stdio.h", "stdlib.h", "string.h")
_Includers = Mapping[str, list[str]]


def places_of_bits(mask: int) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


def folder_shown_by(followed: Followed) -> str | None:
    if followed.choices:
        return None  # an include under an `#if` may serve another platform
    lookup = in_product(followed.lookup)
    return None if isinstance(lookup, Ambiguity) else lookup.folder


def _spread_upwards(own: Mapping[str, int], includers: _Includers) -> dict[str, int]:
    """Give each file the bits of all the files that it reaches."""
    masks: dict[str, int] = defaultdict(int, own)
    waiting = dict.fromkeys(own)
    while waiting:
        changed, waiting = waiting, {}
        for path in changed:
            mask = masks[path]
            for includer in includers.get(path, ()):
                if mask & ~masks[includer]:
                    masks[includer] |= mask
                    waiting[includer] = None
    return masks


class SearchClues:
    def __init__(
        self,
        files: Mapping[str, str],
        followed: Mapping[str, Sequence[Followed]],
        varying: Container[tuple[str, int]],
    ) -> None:
        """`files` maps every path that leads to a file to that file's own path.

        `varying` has the files and lines that name another header for each source file.
        """
        self.files, self._followed, self._varying = files, followed, varying
        self.sources = sorted(filter(is_source, followed))
        self.ambiguities: dict[Site, Ambiguity] = {
            (path, place): each.lookup
            for path, own in followed.items()
            for place, each in enumerate(own)
            if isinstance(each.lookup, Ambiguity)
        }
        self.sites = list(self.ambiguities)
        distinct = {id(each): each for each in self.ambiguities.values()}.values()
        nested = [each.usual for each in distinct if isinstance(each.usual, Ambiguity)]
        self._folders = sorted({folder for each in (*distinct, *nested) for folder in each.fits})
        self.found_in_brackets: set[str] = set()  # the folders that such an include shows
        # For each folder that could give an ambiguous name, the files that show it.
        self.finders: dict[str, set[str]] = {folder: set() for folder in self._folders}
        # For each file, these are bit sets of places in `sites` and in `_folders`.
        self.sites_below: dict[str, int] = {}
        self._folders_below: dict[str, int] = {}
        # For each folder of source files, how many of them show each search folder.
        self.shown_beside: dict[str, Counter[str]] = defaultdict(Counter)
        self.c_libraries: dict[str, str] = {}  # each one's folder, and the part that it serves
        if self.sites:
            self._spread_clues()
            self._find_c_libraries()

    def _spread_clues(self) -> None:
        places = enumerate(self._folders)
        bit_of = {folder: 1 << place for place, folder in places if not is_fallback(folder)}
        own_sites: dict[str, int] = defaultdict(int)
        own_folders: dict[str, int] = defaultdict(int)
        for place, (path, _) in enumerate(self.sites):
            own_sites[path] |= 1 << place
        for path, own in self._followed.items():
            for each in own:
                folder = folder_shown_by(each)
                if folder in bit_of and (path, each.include.line) not in self._varying:
                    own_folders[path] |= bit_of[folder]
                    self.finders[folder].add(path)
                    if not each.include.quoted:
                        self.found_in_brackets.add(folder)
        includers, sure_includers = self._includers_below_sources()
        self.sites_below = _spread_upwards(own_sites, includers)
        self._folders_below = _spread_upwards(own_folders, sure_includers)
        for source in self.sources:
            self.shown_beside[folder_with_slash(source)].update(self.shown_by(source))

    def _includers_below_sources(self) -> tuple[_Includers, _Includers]:
        """Map what the sources may read to its includers: all, and those under no `#if`."""
        includers, sure_includers = defaultdict(list), defaultdict(list)
        waiting, seen = list(self.sources), set(self.sources)
        for path in waiting:
            for include, choices, lookup in self._followed[path]:
                targets = [self.files[each] for each in paths_of(lookup)]
                if targets and isinstance(lookup, Resolution):
                    includers[targets[0]].append(path)
                    if not (choices or (path, include.line) in self._varying):
                        sure_includers[targets[0]].append(path)
                waiting += set(targets) - seen
                seen.update(targets)
        return includers, sure_includers

    def _find_c_libraries(self) -> None:
        """Find the folders that hold a C library, and the part of the tree that uses each.

        All of a kernel searches its C library, though few files name a header that only it has.
        """
        for folder in self._folders:
            core = [name for name in _CORE_OF_A_LIBC if folder + name in self.files]
            if sum(not self.wraps_system_header(folder + name, name) for name in core) < 2:
                continue
            finders = set(self.finders[folder])
            for (path, _), (_, fits, _, outside, *_) in self.ambiguities.items():
                others = (other for other in fits if other != folder)
                if (
                    folder in fits
                    and outside == Outside.NEVER
                    and all(map(is_below_headers, others))
                ):
                    finders.add(path)
            if is_test_folder(folder):  # such fakes serve no other part
                finders = {path for path in finders if path.startswith(side_part(folder))}
            if finders:
                self.c_libraries[folder] = common_folder([folder, *finders])

    def shown_by(self, path: str) -> list[str]:
        return [self._folders[place] for place in places_of_bits(self._folders_below.get(path, 0))]

    def has_sources(self, part: str) -> bool:
        place = bisect(self.sources, part)
        return place < len(self.sources) and self.sources[place].startswith(part)

    def wraps_system_header(self, path: str, name: str) -> bool:
        """Tell whether a file includes its own name in brackets, so that it cannot hide it."""
        return any(
            include.form == Form.INCLUDE
            and not include.quoted
            and include.spelling.lower() == name.lower()
            for include, _, _ in self._followed.get(self.files[path], ())
        )

    def includes_next(self, path: str) -> bool:
        """Tell whether a file has an `#include_next`, and so is made to hide its namesake."""
        own = self._followed.get(self.files[path], ())
        return any(each.include.form == Form.INCLUDE_NEXT for each in own)

    def is_overlay(self, path: str, fits: Mapping[str, str]) -> bool:
        """Tell whether a file includes one of its namesakes, and so is meant to be found first."""
        lookups = (each.lookup for each in self._followed.get(path, ()))
        paths = (each.path for each in lookups if isinstance(each, Resolution) and each.path)
        return any(other.endswith(base_name(path)) and other in fits.values() for other in paths)
