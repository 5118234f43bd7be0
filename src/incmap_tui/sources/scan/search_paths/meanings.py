"""Every meaning of every include, with the views that give it that meaning."""

from collections import defaultdict, deque
from collections.abc import Collection, Iterator, Mapping

from incmap_tui.model.progress import Progress, with_progress
from incmap_tui.model.settings import Settings
from incmap_tui.sources.scan.following import Followed, Follower
from incmap_tui.sources.scan.reading import ScannedInclude
from incmap_tui.sources.scan.resolving import CHOSEN, OUTSIDE, Ambiguity, Resolution
from incmap_tui.sources.scan.search_paths.clues import SearchClues
from incmap_tui.sources.scan.search_paths.search_path import SearchPath
from incmap_tui.sources.scan.search_paths.views import Site, find_views
from incmap_tui.sources.scan.trees import Tree

ALL_VIEWS = -1


def _folders_for_parts(tree: Tree, settings: Settings) -> list[tuple[str, str]]:
    """Return the user's search folders for parts of the tree, the smallest part first."""
    pairs = [
        (tree.own_part(part), tree.own_folder(folder)) for part, folder in settings.include_for
    ]
    return sorted(pairs, key=lambda pair: -len(pair[0]))


def _is_settled(choices: Mapping[Site, Resolution]) -> bool:
    """Tell whether a source file has no open choice. A system header's namesake is none."""
    return not any(found.others and found.origin != OUTSIDE for found in choices.values())


class Meanings:
    def __init__(
        self, tree: Tree, follower: Follower, settings: Settings, progress: Progress
    ) -> None:
        self._follower, self.given = follower, _folders_for_parts(tree, settings)
        self.clues = SearchClues(follower.index.files, follower.followed, follower.set_from_outside)
        sources = self.clues.sources if self.clues.sites else []
        in_turn = with_progress(sources, "Working out search paths", progress)
        choices = {source: self._search_path(source).choose_all() for source in in_turn}
        if any(found.passed_over for own in choices.values() for found in own.values()):
            self._reopen_for_unincluded(choices.values())
        self.views = find_views(self._meant_by_each(choices))
        self.settled = {source for source, own in choices.items() if _is_settled(own)}
        if self.settled:
            self.settled -= follower.reaching_fixed_choices()
        self._by_site: dict[Site, dict[str | None, Resolution]] = defaultdict(dict)
        for own in choices.values():
            for site, found in own.items():
                self._add(site, found)
        for site in self.clues.sites:
            if site not in self._by_site:  # no source file reaches it, so its own file stands in
                self._add(site, self._search_path(site[0]).choose(site))
        self._readers: dict[str, int] = {}
        if follower.definers:
            self._readers = self._find_readers()

    def _search_path(self, path: str) -> SearchPath:
        given = [folder for part, folder in self.given if (path + "/").startswith(part)]
        return SearchPath(self.clues, self._follower.named, path, given)

    def _meant_by_each(
        self, choices: Mapping[str, Mapping[Site, Resolution]]
    ) -> dict[str, dict[Site, str | None]]:
        """List what source files can disagree on: a path, or who defines an include's macro."""
        meant: dict[str, dict[Site, str | None]] = {
            source: {site: found.path for site, found in choices.get(source, {}).items()}
            for source in self.clues.sources
        }
        for (path, line), by_source in self._follower.set_from_outside.items():
            for source, definers in by_source.items():
                meant[source][path, -line] = " ".join(definers)  # no include has such a place
        return meant

    def _reopen_for_unincluded(self, choices: Collection[dict[Site, Resolution]]) -> None:
        """A configuration that no file would get is there for something, so it may be meant."""
        files = self.clues.files
        lookups = (each.lookup for own in self._follower.followed.values() for each in own)
        paths = {found.path for found in lookups if isinstance(found, Resolution)}
        paths.update(found.path for own in choices for found in own.values())
        included = {files[path] for path in paths if path}
        for own in choices:
            for site, found in own.items():
                idle = [path for path in found.passed_over if files[path] not in included]
                if idle and not found.others:
                    own[site] = found._replace(origin=CHOSEN, others=idle)

    def _add(self, site: Site, found: Resolution) -> None:
        """Of several source files that choose one path, keep the choice that is least sure."""
        known = self._by_site[site].get(found.path)
        if known is None or len(found.others) > len(known.others):
            self._by_site[site][found.path] = found

    def _find_readers(self) -> dict[str, int]:
        """Map each file to a bit set of the views that read it."""
        readers = {source: 1 << view for source, view in self.views.of_source.items()}
        waiting = deque(readers)
        while waiting:
            path = waiting.popleft()
            for _, found, choosing in self.in_file(path):
                target = found.path and self.clues.files[found.path]
                if target and (fresh := readers[path] & choosing & ~readers.get(target, 0)):
                    readers[target] = readers.get(target, 0) | fresh
                    waiting.append(target)
        return readers

    def _views_defining(self, path: str, include: ScannedInclude) -> int:
        """Return the views in which a macro has this meaning: each board's may have its own."""
        definers = self._follower.definers.get((path, include.line, include.spelling))
        if not definers or path in definers:
            return ALL_VIEWS
        views = 0
        for definer in definers:
            views |= self._readers.get(definer, 0)
        return views

    def in_file(self, path: str) -> Iterator[tuple[Followed, Resolution, int]]:
        """Yield each meaning of each include of a file, with a bit set of its views."""
        for place, each in enumerate(self._follower.followed[path]):
            defining = self._views_defining(path, each.include) if self._readers else ALL_VIEWS
            if not isinstance(each.lookup, Ambiguity):
                yield each, each.lookup, defining
                continue
            choosing = self.views.choosing.get((path, place), {})
            for meant, found in self._by_site[path, place].items():
                yield each, found, choosing.get(meant, ALL_VIEWS) & defining
