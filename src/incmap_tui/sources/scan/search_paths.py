"""Working out each source file's search path, which decides what its ambiguous includes mean.

A folder counts as searched for a source file if that file, something it includes, or a source file
beside it finds a name only there.
"""

import re
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import filterfalse

from incmap_tui.model.text import base_name, common_folder, shared_parts
from incmap_tui.sources.scan.following import Followed, paths_of
from incmap_tui.sources.scan.resolving import (
    CHOSEN,
    OTHER_CASE,
    OUTSIDE,
    SEARCHED,
    Ambiguity,
    Resolution,
)
from incmap_tui.sources.scan.tree_index import TreeIndex, folder_with_slash

_FOLDERS_OF_HEADERS = frozenset(
    ["include", "includes", "inc", "public", "private", "src", "headers"]
)
_INCLUDE_FOLDERS = frozenset(["include", "includes", "inc"])
_CORE_OF_A_LIBC = ("stdio.h", "stdlib.h", "string.h")
_USUAL_PLATFORM = re.compile(r"x86|amd64|linux|posix|unix", re.I)
_NEAREST_COMPARED = 16  # on each side of the source file, in the order of paths
_RIVALS_KEPT = 8

_Includers = Mapping[str, list[str]]
Site = tuple[str, int]
"""An ambiguous include: its file, and its place among that file's includes."""


def _bits(mask: int) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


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


@lru_cache(maxsize=1 << 14)
def _home_of(folder: str) -> str:
    """Return the part of the tree whose headers a folder holds: `lib/` for `lib/include/`."""
    names = folder.split("/")[:-1]
    while names and names[-1].lower() in _FOLDERS_OF_HEADERS:
        names.pop()
    return "".join(name + "/" for name in names)


@lru_cache(maxsize=1 << 14)
def _is_below_headers(folder: str) -> bool:
    """Tell a folder such as `include/acme/`, whose files are meant to be named as `acme/…`."""
    names = folder.lower().split("/")[:-1]
    return not _INCLUDE_FOLDERS.isdisjoint(names) and names[-1] not in _INCLUDE_FOLDERS


def _is_fallback(folder: str) -> bool:
    """Tell a folder such as `arch/generic/`, which is searched only after a platform's own."""
    return folder.endswith("/generic/")


@lru_cache(maxsize=1 << 14)
def _platform_rank(folder: str) -> int:
    """Code that serves every platform is shown as it is built on the commonest one."""
    if _USUAL_PLATFORM.search(folder):
        return 2
    return int(_is_fallback(folder))


class _Searcher:
    """One source file's search path, as far as it is known so far."""

    def __init__(self, source: str, given: Sequence[str], beside: Counter[str]) -> None:
        self.source, self.given, self.beside = source, given, beside
        self.shown: set[str] = set()  # by the file itself, and all that it includes
        self.guessed: set[str] = set()  # by its earlier choices
        self._names = set(source.lower().split("/")[:-1]) - _FOLDERS_OF_HEADERS

    def depth_of_home(self, folder: str) -> int:
        """Say how closely a folder belongs to the source file's own part; -1 if it does not."""
        home = _home_of(folder)
        return home.count("/") if self.source.startswith(home) else -1

    def searches(self, folder: str) -> bool:
        return folder in self.shown or folder in self.beside

    def may_search(self, folder: str) -> bool:
        return self.searches(folder) or folder in self.guessed or self.depth_of_home(folder) >= 0

    def rank(self, folder: str) -> tuple[int, ...]:
        """Order the folders that have a name. The higher, the likelier to be searched first."""
        depth, is_shown = self.depth_of_home(folder), folder in self.shown
        return (
            # Its own part comes first, so that a neighbour's new include changes nothing for it.
            max(depth, 0),
            len(self._names.intersection(folder.lower().split("/"))),
            is_shown,
            self.beside[folder],
            folder in self.guessed,
            depth,
        )


class SearchPaths:
    def __init__(
        self,
        index: TreeIndex,
        links: Mapping[str, Sequence[Followed]],
        given: Sequence[tuple[str, str]],
        sources: Sequence[str],
        wrappers: Container[str],
    ) -> None:
        """`given` are the user's pairs of a part of the tree and a folder that it searches.

        `wrappers` are the files that cannot be meant in place of a system header.
        """
        self._index, self._links, self._given = index, links, given
        self._sources, self._wrappers = sources, wrappers  # the sources are sorted
        self.sites: list[Site] = [
            (path, place)
            for path, own in links.items()
            for place, link in enumerate(own)
            if isinstance(link.lookup, Ambiguity)
        ]
        self._folders: list[str] = []  # those that some ambiguous include could be found in
        self._finders: dict[str, set[str]] = defaultdict(set)  # the files that show each
        self._sites_below: dict[str, int] = {}
        self._folders_below: dict[str, int] = {}
        self._beside: dict[str, Counter[str]] = defaultdict(Counter)
        self._parts_with_libc: dict[str, str] = {}  # the part that each C library's folder serves
        self._sorted: dict[int, list[str]] = {}  # the folders of a long list of fits, by its id
        if self.sites:
            self._gather_evidence(sources)
            self._find_c_libraries()

    def _ambiguity(self, site: Site) -> Ambiguity:
        lookup = self._links[site[0]][site[1]].lookup
        assert isinstance(lookup, Ambiguity)
        return lookup

    def _gather_evidence(self, sources: Sequence[str]) -> None:
        distinct = {id(each): each for each in map(self._ambiguity, self.sites)}.values()
        self._folders = sorted({folder for each in distinct for folder in each.fits})
        bit_of = {folder: 1 << place for place, folder in enumerate(self._folders)}
        own_sites: dict[str, int] = defaultdict(int)
        own_folders: dict[str, int] = defaultdict(int)
        for path, links in self._links.items():
            for _, choices, lookup in links:
                # An include under an `#if` shows nothing, as it may serve another platform.
                folder = None if choices or isinstance(lookup, Ambiguity) else lookup.folder
                if folder in bit_of and not _is_fallback(folder):
                    own_folders[path] |= bit_of[folder]
                    self._finders[folder].add(path)
        includers, sure_includers = self._includers_below(sources)
        for place, (path, _) in enumerate(self.sites):
            own_sites[path] |= 1 << place
        self._sites_below = _spread_upwards(own_sites, includers)
        self._folders_below = _spread_upwards(own_folders, sure_includers)
        for source in sources:
            self._beside[folder_with_slash(source)].update(self._shown_by(source))

    def _includers_below(self, sources: Sequence[str]) -> tuple[_Includers, _Includers]:
        """Map what the sources may read to its includers: all, and those under no `#if`."""
        includers, sure_includers = defaultdict(list), defaultdict(list)
        waiting, seen = list(sources), set(sources)
        for path in waiting:
            for _, choices, lookup in self._links[path]:
                targets = [self._index.files[each] for each in paths_of(lookup)]
                if targets and isinstance(lookup, Resolution):
                    includers[targets[0]].append(path)
                    if not choices:
                        sure_includers[targets[0]].append(path)
                waiting += set(targets) - seen
                seen.update(targets)
        return includers, sure_includers

    def _shown_by(self, path: str) -> list[str]:
        return [self._folders[place] for place in _bits(self._folders_below.get(path, 0))]

    def _find_c_libraries(self) -> None:
        """Find the folders that hold a C library, and the part of the tree that uses each.

        All of a kernel searches its C library, though few files name a header that only it has.
        """
        for folder in self._folders:
            own = (self._index.files.get(folder + name) for name in _CORE_OF_A_LIBC)
            if sum(path is not None and path not in self._wrappers for path in own) < 2:
                continue
            finders = set(self._finders[folder])
            for site in self.sites:
                _, fits, may_be_outside, *_ = self._ambiguity(site)
                others = (other for other in fits if other != folder)
                if folder in fits and not may_be_outside and all(map(_is_below_headers, others)):
                    finders.add(site[0])
            if finders:
                self._parts_with_libc[folder] = common_folder([folder, *finders])

    def _hides_system(self, searcher: _Searcher, folder: str) -> bool:
        """Tell whether a folder's `string.h` or `array` is meant in place of the system's.

        Code that has its own C library gets no other library from the system either.
        """
        if searcher.searches(folder):
            return True
        parts = (
            part for part in self._parts_with_libc.values() if searcher.source.startswith(part)
        )
        is_for_headers = base_name(folder[:-1]).lower() in _INCLUDE_FOLDERS
        return is_for_headers and any(map(folder.startswith, parts))

    def _is_overlay(self, path: str, fits: dict[str, str]) -> bool:
        """Tell whether a file includes one of its namesakes, and so is meant to be found first."""
        lookups = (link.lookup for link in self._links.get(path, ()))
        paths = (each.path for each in lookups if isinstance(each, Resolution) and each.path)
        return any(other.endswith(base_name(path)) and other in fits.values() for other in paths)

    def _contenders(self, searcher: _Searcher, fits: dict[str, str]) -> Iterable[str]:
        """Narrow very many folders down to those that are near, or that are in use."""
        if len(fits) <= 2 * _NEAREST_COMPARED:
            return fits
        if id(fits) not in self._sorted:
            self._sorted[id(fits)] = sorted(fits)
        folders = self._sorted[id(fits)]
        place = bisect(folders, searcher.source)
        near = folders[max(place - _NEAREST_COMPARED, 0) : place + _NEAREST_COMPARED]
        in_use = (*searcher.shown, *searcher.beside, *searcher.guessed)
        return sorted({*near, *(folder for folder in in_use if folder in fits)})

    def _has_sources(self, part: str) -> bool:
        place = bisect(self._sources, part)
        return place < len(self._sources) and self._sources[place].startswith(part)

    def _rivals(self, searcher: _Searcher, best: str, others: list[str]) -> list[str]:
        """Keep the folders that could as well be searched in place of the best one."""
        if searcher.searches(best):
            return [
                folder
                for folder in others
                if searcher.searches(folder) or searcher.depth_of_home(folder) >= 0
            ]
        if searcher.depth_of_home(best) > 0:  # then another part's own file is no rival
            return [
                folder
                for folder in others
                if searcher.may_search(folder) or not self._has_sources(_home_of(folder))
            ]
        return others

    def _choose(self, searcher: _Searcher, includer: str, ambiguity: Ambiguity) -> Resolution:
        ending, fits, may_be_outside, is_quoted, origin = ambiguity
        files = self._index.files
        for folder in searcher.given:
            if folder in fits:
                return Resolution(fits[folder], SEARCHED)
        folders = list(self._contenders(searcher, fits))
        if may_be_outside:
            possible = [folder for folder in folders if files[fits[folder]] not in self._wrappers]
            folders = [folder for folder in possible if self._hides_system(searcher, folder)]
            if not folders:
                return Resolution(None, OUTSIDE, others=[fits[f] for f in possible[:_RIVALS_KEPT]])
            if is_quoted and self._parts_with_libc.keys() >= set(folders):
                # Such a project names its C library in brackets, and its other headers in quotes.
                others = [folder for folder in possible if folder not in self._parts_with_libc]
                folders = list(filterfalse(_is_below_headers, others)) or folders

        def is_exact(folder: str) -> bool:
            return fits[folder].endswith(ending) or folder == "../"

        def rank(folder: str) -> tuple[int, ...]:
            may_search, names = searcher.may_search(folder), fits[folder].split("/")
            return (
                may_search,
                may_search or is_exact(folder),
                may_search and self._is_overlay(fits[folder], fits),
                *searcher.rank(folder),
                is_exact(folder),
                is_quoted or not _is_below_headers(folder),
                shared_parts(includer.split("/"), names),
                shared_parts(searcher.source.split("/"), names),
                not _is_below_headers(folder),
                _platform_rank(folder),
                -len(fits[folder]),
            )

        best, *others = sorted(sorted(folders), key=rank, reverse=True)
        others = [folder for folder in others if files[fits[folder]] != files[fits[best]]]
        rivals = self._rivals(searcher, best, others)[:_RIVALS_KEPT]
        if not _is_fallback(best):
            searcher.guessed.add(best)
        if not is_exact(best):
            origin = OTHER_CASE
        elif rivals:
            origin = CHOSEN
        return Resolution(fits[best], origin, others=[fits[folder] for folder in rivals])

    def _searcher_for(self, path: str) -> _Searcher:
        given = [folder for part, folder in self._given if (path + "/").startswith(part)]
        searcher = _Searcher(path, given, self._beside[folder_with_slash(path)])
        searcher.shown.update(self._shown_by(path))
        for folder, part in self._parts_with_libc.items():
            if path.startswith(part):
                searcher.shown.add(folder)
        return searcher

    def choices_of(self, source: str) -> dict[Site, Resolution]:
        """Resolve every ambiguous include that a source file reaches, as one compiler would."""
        waiting = self._sites_below.get(source, 0)
        if not waiting:
            return {}
        searcher, done = self._searcher_for(source), 0
        by_name: dict[int, Resolution] = {}
        choices = {}
        while waiting:
            done |= waiting
            sites = sorted((self.sites[n] for n in _bits(waiting)), key=lambda s: s[0] != source)
            waiting = 0
            for site in sites:
                ambiguity = self._ambiguity(site)
                if id(ambiguity) not in by_name:
                    by_name[id(ambiguity)] = found = self._choose(searcher, site[0], ambiguity)
                    if found.path:
                        target = self._index.files[found.path]
                        waiting |= self._sites_below.get(target, 0) & ~done
                        if not found.others:
                            searcher.shown.update(self._shown_by(target))
                choices[site] = by_name[id(ambiguity)]
        return choices

    def choice_alone(self, site: Site) -> Resolution:
        """Resolve an include that no source file reaches, as if its file were one."""
        return self._choose(self._searcher_for(site[0]), site[0], self._ambiguity(site))
