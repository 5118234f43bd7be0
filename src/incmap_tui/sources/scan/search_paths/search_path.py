"""One source file's search path, and what it makes of each include that several files fit."""

from bisect import bisect
from collections.abc import Collection, Iterable, Sequence
from itertools import filterfalse
from typing import NamedTuple

from incmap_tui.c_text.standard_headers import STANDARD_HEADERS
from incmap_tui.model.file_types import (
    is_configuration_header,
    is_docs_folder,
    is_test_folder,
    side_part,
    vendor_folder_of,
)
from incmap_tui.model.text import clean, folder_with_slash, shared_parts
from incmap_tui.sources.interface import external_key
from incmap_tui.sources.scan.folder_names import (
    are_variants,
    folder_of_platforms,
    holds_example,
    holds_fakes,
    home_of,
    is_below_headers,
    is_fallback,
    is_for_host,
    is_include_folder,
    platform_rank,
    telling_names,
)
from incmap_tui.sources.scan.named_folders import NamedFolders
from incmap_tui.sources.scan.resolving import (
    CHOSEN,
    FOR_ONE_PLATFORM,
    GENERATED,
    OTHER_CASE,
    OUTSIDE,
    SEARCHED,
    Ambiguity,
    Lookup,
    Outside,
    Resolution,
)
from incmap_tui.sources.scan.search_paths.clues import SearchClues, places_of_bits
from incmap_tui.sources.scan.search_paths.examples import examples_serving
from incmap_tui.sources.scan.search_paths.views import Site

_NEAREST_COMPARED = 16  # on each side of the source file, in the order of paths


class _Rank(NamedTuple):
    """How likely a folder is to be the one that gives a name. The first fields weigh most."""

    has_usable_case: bool  # another letter case will do only in a folder that may be searched
    is_overlay: bool
    # Its own part comes before all clues, so that a neighbour's new include changes nothing for it.
    depth_of_own_part: int
    names_shared_with_source: int  # as `lib/x86/` has with `x86/a.c`
    is_shown: bool
    times_shown_beside: int
    was_guessed: bool
    is_above_source: bool
    is_exact: bool
    suits_brackets: bool
    nearness_to_includer: int
    nearness_to_source: int
    is_usual_search_folder: bool
    platform: tuple[bool, ...]
    shortness: tuple[int, int]


def _is_exact(ambiguity: Ambiguity, folder: str) -> bool:
    return ambiguity.fits[folder].endswith(ambiguity.ending) or folder == "../"


def _may_override(folder: str, default: str, folders: Collection[str]) -> bool:
    """Tell whether a folder has one platform's version of a header, as others beside it have."""
    platforms = folder_of_platforms(folder)
    if default.startswith(platforms) or vendor_folder_of(folder):
        return False
    return any(each.startswith(platforms) and each != folder for each in folders)


class SearchPath:
    """It grows as it is used, since each choice suggests the folder for the next."""

    def __init__(
        self, clues: SearchClues, named: NamedFolders, source: str, given: Sequence[str]
    ) -> None:
        """`given` are the folders that the user has named for this source file."""
        self._clues, self._source, self._given = clues, source, given
        self._named = named
        self._folder = folder_with_slash(source)
        self._beside = clues.shown_beside[self._folder]
        self._c_libraries = {
            folder: part
            for folder, part in clues.c_libraries.items()
            if source.startswith(part) and not is_for_host(source.removeprefix(part))
        }
        self._shown = {*clues.shown_by(source), *self._c_libraries}
        self._guessed: set[str] = set()

    def _depth_of_home(self, folder: str) -> int:
        """Say how closely a folder belongs to the source file's own part; -1 if it does not."""
        home = home_of(folder)
        return home.count("/") if self._source.startswith(home) else -1

    def _searches(self, folder: str) -> bool:
        return folder in self._shown or folder in self._beside

    def _may_search(self, folder: str) -> bool:
        return self._searches(folder) or folder in self._guessed or self._depth_of_home(folder) >= 0

    def _contenders(self, fits: dict[str, str]) -> list[str]:
        """Narrow very many folders down to those that are near, or that are in use."""
        folders = list(fits)
        if len(folders) > 2 * _NEAREST_COMPARED:
            place = bisect(folders, self._source)
            near = folders[max(place - _NEAREST_COMPARED, 0) : place + _NEAREST_COMPARED]
            folders = [*near, *(fits.keys() & {*self._shown, *self._beside, *self._guessed})]
        return sorted(set(folders))

    def _hides_system(self, folder: str) -> bool:
        """Tell whether a folder's `string.h` or `array` is meant in place of the system's.

        Code that has its own C library gets no other library from the system either.
        """
        # A neighbour's quoted include is too weak a clue: the folder may serve only quotes.
        is_for_brackets = is_include_folder(folder) or folder in self._clues.found_in_brackets
        if folder in self._shown or (is_for_brackets and folder in self._beside):
            return True
        return is_include_folder(folder) and any(map(folder.startswith, self._c_libraries.values()))

    def _instead_of_system(self, folders: list[str], ambiguity: Ambiguity) -> list[str]:
        hiding, is_quoted = list(filter(self._hides_system, folders)), ambiguity.is_quoted
        is_own_name = is_quoted and ambiguity.ending not in STANDARD_HEADERS
        if is_own_name and not hiding and vendor_folder_of(library := side_part(self._source)):
            return [f for f in folders if f.startswith(library) and is_include_folder(f)]
        if hiding and is_quoted and self._c_libraries.keys() >= set(hiding):
            # Such a project names its C library in brackets, and its other headers in quotes.
            others = [folder for folder in folders if folder not in self._clues.c_libraries]
            return list(filterfalse(is_below_headers, others)) or hiding
        return hiding

    def _is_named_from_above(self, ambiguity: Ambiguity, folder: str) -> bool:
        """Tell whether brackets mean `src/x.h`, though the source file has `src/rpc/x.h` nearer."""
        if ambiguity.is_quoted or self._searches(folder) or home_of(folder) != folder:
            return False
        above = self._clues.found_in_brackets & self._shown & ambiguity.fits.keys()
        return any(map(folder.startswith, above))

    def _rank(self, includer: str, ambiguity: Ambiguity, folder: str) -> _Rank:
        path, depth = ambiguity.fits[folder], self._depth_of_home(folder)
        may_search, is_exact = self._may_search(folder), _is_exact(ambiguity, folder)
        names, is_usual = path.split("/"), not is_below_headers(folder)
        return _Rank(
            has_usable_case=may_search or is_exact,
            is_overlay=may_search and self._clues.is_overlay(path, ambiguity.fits),
            depth_of_own_part=max(depth, 0),
            names_shared_with_source=len(telling_names(self._folder) & telling_names(folder)),
            is_shown=folder in self._shown,
            times_shown_beside=self._beside[folder],
            was_guessed=folder in self._guessed,
            is_above_source=depth >= 0,
            is_exact=is_exact,
            suits_brackets=ambiguity.is_quoted or is_usual,
            nearness_to_includer=shared_parts(includer.split("/"), names),
            nearness_to_source=shared_parts(self._source.split("/"), names),
            is_usual_search_folder=is_usual,
            platform=platform_rank(folder),
            shortness=(-len(names), -len(path)),
        )

    def _is_rival(self, folder: str, best: str) -> bool:
        """Tell whether a folder could as well be searched in place of the best one."""
        if self._searches(best):
            return self._searches(folder) or self._depth_of_home(folder) >= 0
        if self._depth_of_home(best) > 0:  # then another part's own file is no rival
            return self._may_search(folder) or not self._clues.has_sources(home_of(folder))
        # Another part's `include/acme/x.h` is named as `acme/x.h`.
        top = self._source.partition("/")[0] + "/"
        is_in_own_part = best.startswith(top) and not folder.startswith(top)
        return not (is_in_own_part and is_below_headers(folder) and not self._may_search(folder))

    def _highest(self, folders: list[str], includer: str, ambiguity: Ambiguity) -> str:
        if len(folders) == 1:
            return folders[0]
        return max(folders, key=lambda folder: self._rank(includer, ambiguity, folder))

    def _best_of(self, folders: list[str], includer: str, ambiguity: Ambiguity) -> Resolution:
        fits, files = ambiguity.fits, self._clues.files
        exact = [folder for folder in folders if _is_exact(ambiguity, folder)]
        if len(exact) < len(folders) and self._named_by_build(exact, ambiguity):
            folders = exact  # a compiler on Linux finds no other
        # A folder that may be searched beats all others, which then need no rank.
        likely = list(filter(self._may_search, folders)) or folders
        likely = [f for f in likely if not self._is_named_from_above(ambiguity, f)] or likely
        best = self._highest(likely, includer, ambiguity)
        rivals = [f for f in folders if self._is_rival(f, best) or _may_override(f, best, fits)]
        rest = [] if ambiguity.outside == Outside.UNLESS_SEARCHED else self._contenders(fits)
        rivals += (f for f in rest if self._named.may_come_first(self._source, f, best))
        first = self._named.searched_first(self._folder, [*rivals, best])
        if first and best not in first:
            rivals.insert(0, best)
            best = self._highest(first, includer, ambiguity)
        others = [fits[f] for f in dict.fromkeys(rivals) if files[fits[f]] != files[fits[best]]]
        if not is_fallback(best):
            self._guessed.add(best)
        origin = CHOSEN if others else ambiguity.least_sure
        if not _is_exact(ambiguity, best):
            origin = OTHER_CASE
        configurations = rest if is_configuration_header(ambiguity.ending) else []
        passed = [
            fits[f] for f in configurations if not (are_variants(f, best) or is_test_folder(f))
        ]
        return Resolution(fits[best], origin, others=others, passed_over=passed)

    def _is_surely_searched(self, folder: str, ambiguity: Ambiguity) -> bool:
        if ambiguity.is_quoted:
            return self._named.is_searched(self._source, folder, quoted=True)
        return self._named.is_searched_by_own_build(self._source, folder)

    def _named_by_build(self, folders: Iterable[str], ambiguity: Ambiguity) -> list[str]:
        """Keep the folders that the build surely searches for this source file."""
        usual = () if is_for_host(self._source) else filterfalse(FOR_ONE_PLATFORM.search, folders)
        exact = (folder for folder in usual if _is_exact(ambiguity, folder))
        return [folder for folder in exact if self._is_surely_searched(folder, ambiguity)]

    def _outside(self, folders: list[str], ambiguity: Ambiguity) -> Resolution:
        """Take a name for that of a header outside the project, though these folders have it."""
        source, fits, is_quoted = self._source, ambiguity.fits, ambiguity.is_quoted
        is_wrapped = any(
            self._clues.includes_next(fits[f]) for f in folders if not vendor_folder_of(f)
        )
        # A folder that is named under a condition mostly has another platform's missing headers.
        is_named = is_quoted and any(self._named.may_be_searched(source, f) for f in folders)
        if any(self._named.is_searched(source, f, quoted=is_quoted) for f in folders):
            origin = GENERATED if is_for_host(source) else CHOSEN
        elif is_wrapped or is_named or (folders and ambiguity.outside == Outside.UNLESS_NEAR):
            origin = GENERATED
        else:
            origin = OUTSIDE
        return Resolution(None, origin, others=[fits[folder] for folder in folders])

    def _choose_in_product(self, includer: str, ambiguity: Ambiguity) -> Resolution:
        fits, folders = ambiguity.fits, self._contenders(ambiguity.fits)
        if ambiguity.outside == Outside.NEVER:
            return self._best_of(folders, includer, ambiguity)
        wraps = self._clues.wraps_system_header
        possible = [folder for folder in folders if not wraps(fits[folder], ambiguity.ending)]
        if ambiguity.outside == Outside.UNLESS_NEAR:
            folders = list(filter(self._may_search, possible))
        else:
            folders = self._instead_of_system(possible, ambiguity)
        if folders:
            return self._best_of(folders, includer, ambiguity)
        if folders := self._named_by_build(possible, ambiguity):
            found = self._best_of(folders, includer, ambiguity)
            if ambiguity.is_quoted or not self._named.has_several_makefiles:
                return found
            # Another of them may compile this source file too, and for the host.
            outside = external_key(clean(ambiguity.ending))
            return found._replace(origin=CHOSEN, others=[*found.others, outside])
        return self._outside(list(filterfalse(is_docs_folder, possible)), ambiguity)

    def _choose(self, includer: str, ambiguity: Lookup) -> Resolution:
        if isinstance(ambiguity, Resolution):
            return ambiguity
        fits = ambiguity.fits
        for folder in self._given:
            if folder in fits:
                return Resolution(fits[folder], SEARCHED)
        if ambiguity.usual is None:
            return self._choose_in_product(includer, ambiguity)
        own = []
        if is_test_folder(self._folder):
            own = [
                f for f in self._contenders(fits) if self._searches(f) or self._depth_of_home(f) > 0
            ]
        if examples := list(filter(holds_example, own)):
            return self._best_of(examples, includer, ambiguity)
        found = self._choose(includer, ambiguity.usual)
        if found.is_missing and not own and (tests := side_part(self._source)):
            own = [folder for folder in self._contenders(fits) if folder.startswith(tests)]
        elif found.is_missing and not own and ambiguity.is_quoted:
            # The product may have a part that is called `tests`, as a memory tester has.
            own = [
                f for f in self._contenders(fits) if self._named.may_be_searched(self._source, f)
            ]
            if real := self._named_by_build(filterfalse(holds_fakes, own), ambiguity):
                return self._best_of(real, includer, ambiguity)
        # A fake never answers the product's include, but it has lost a choice.
        is_open = found.is_missing and bool(own)
        if not own and (serving := set(examples_serving(includer, ambiguity))):
            own = [folder for folder in self._contenders(fits) if folder in serving]
            own, is_open = own or sorted(serving)[:_NEAREST_COMPARED], True
        if is_open:
            found = found._replace(origin=CHOSEN if found.path else GENERATED)
        return found._replace(others=[*found.others, *(fits[folder] for folder in own)])

    def choose(self, site: Site) -> Resolution:
        return self._choose(site[0], self._clues.ambiguities[site])

    def choose_all(self) -> dict[Site, Resolution]:
        """Resolve every ambiguous include that the source file reaches, as one compiler would."""
        clues = self._clues
        waiting, done = clues.sites_below.get(self._source, 0), 0
        by_name: dict[int, Resolution] = {}  # one name is one `Ambiguity`, wherever it stands
        choices = {}
        while waiting:
            done |= waiting
            sites = [clues.sites[place] for place in places_of_bits(waiting)]
            waiting = 0
            for site in sorted(sites, key=lambda site: site[0] != self._source):
                name = id(clues.ambiguities[site])
                if name not in by_name:
                    by_name[name] = found = self.choose(site)
                    if found.path:
                        target = clues.files[found.path]
                        waiting |= clues.sites_below.get(target, 0) & ~done
                        if not found.others:
                            self._shown.update(clues.shown_by(target))
                choices[site] = by_name[name]
        return choices
