"""Decides which of the added files are removed ones under another path.

A wrong pair would excuse a new violation, and a missed one would blame an old. Git's likeness
alone makes both mistakes, because it counts licences and includes as content.
"""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import product

from incmap_tui.model.file_types import is_source
from incmap_tui.model.graph import Graph
from incmap_tui.model.text import base_name, clean, folder_of
from incmap_tui.sources.scan.trees.likeness import (
    Phrases,
    likely_pairs,
    likeness,
    phrases_of,
    without_style,
)
from incmap_tui.sources.scan.trees.tree import Tree
from incmap_tui.storage.git import read_blobs
from incmap_tui.storage.git_renames import FileChange, pair_similar_files

# In three real projects, half of the neighbouring files were under 0.1 alike, and 99% under 0.75.
_ALIKE, _ALIKE_WITH_A_HINT, _UNRELATED = 0.75, 0.4, 0.2
_FEWEST_PHRASES_TO_PAIR, _FEWEST_PHRASES_TO_DOUBT = 6, 3
_WORTH_OF_A_HINT = 0.2

Pair = tuple[str, str]


def _stem(path: str) -> str:
    return without_style(posixpath.splitext(base_name(path))[0])


def _name_of(path: str) -> tuple[str, bool]:
    """`TimeStep.h` and `time_step.hpp` have one name, and `time_step.c` has another."""
    return _stem(path), is_source(path)


def _are_unrelated(pair: Pair, old: Phrases, new: Phrases) -> bool:
    """Tell whether two files have different code, even with the one's name put for the other's."""
    if max(len(old), len(new)) < _FEWEST_PHRASES_TO_DOUBT:
        return False
    old_stem, new_stem = map(_stem, pair)
    respelled = frozenset(phrase.replace(old_stem, new_stem) for phrase in old)
    return max(likeness(old, new), likeness(respelled, new)) < _UNRELATED


def is_true_rename(repository: str, change: FileChange) -> bool:
    """Tell whether a rename that git saw in one commit kept the file's name or some of its code."""
    pair = change.old_path, change.path
    if _name_of(change.old_path) == _name_of(change.path):
        return True
    old, new = (phrases_of(data or b"") for data in read_blobs(repository, change.object_ids))
    return not _are_unrelated(pair, old, new)


def _folder_moves(renames: Mapping[str, str]) -> dict[str, str]:
    """Return where most of the files that left each folder went."""
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for old, new in renames.items():
        while old:
            old, new = folder_of(old), folder_of(new)
            if old != new:
                votes[old][new] += 1
            if base_name(old) != base_name(new):
                break
    return {folder: targets.most_common(1)[0][0] for folder, targets in votes.items()}


def _moved_with_folder(path: str, moves: Mapping[str, str]) -> str | None:
    folder = path
    while folder:
        folder = folder_of(folder)
        if folder in moves:
            return f"{moves[folder]}/{path[len(folder) :].lstrip('/')}".lstrip("/")
    return None


class UnpairedFiles:
    """These are the files of one side of a comparison that have no partner yet."""

    def __init__(self, tree: Tree, graph: Graph, only_here: set[str]) -> None:
        self.tree, self._graph = tree, graph
        self.nodes = {graph.location(node): node for node in graph.files()}
        self.unpaired = {path for path in tree.states if clean(path) in only_here}
        self._phrases: dict[str, Phrases] = {}

    @cached_property
    def contents(self) -> dict[str, bytes]:
        return dict(self.tree.readable(self.unpaired))

    def phrases(self, path: str) -> Phrases:
        if path not in self._phrases:
            self._phrases[path] = phrases_of(self.contents.get(path, b""))
        return self._phrases[path]

    def includers(self, path: str) -> set[str]:
        return set(map(self._graph.location, self._graph.included_by[self.nodes[clean(path)]]))


class RenameFinder:
    def __init__(self, old: UnpairedFiles, new: UnpairedFiles) -> None:
        self._old, self._new = old, new
        self.renames: dict[str, str] = {}  # by the paths that a graph shows

    def is_open(self, old: str, new: str) -> bool:
        return old in self._old.unpaired and new in self._new.unpaired

    @property
    def is_done(self) -> bool:
        return not (self._old.unpaired and self._new.unpaired)

    def take(self, pairs: Iterable[Pair]) -> None:
        for old, new in pairs:
            if self.is_open(old, new):
                self.renames[clean(old)] = clean(new)
                self._old.unpaired.remove(old)
                self._new.unpaired.remove(new)

    def _are_unrelated(self, old: str, new: str) -> bool:
        return _are_unrelated((old, new), self._old.phrases(old), self._new.phrases(new))

    def _pairs_of_git(self) -> dict[str, str]:
        pairs = pair_similar_files(self._old.contents.items(), self._new.contents.items())
        return {
            old: new
            for old, new in pairs.items()
            if _name_of(old) == _name_of(new) or not self._are_unrelated(old, new)
        }

    def _follow_folders(self, moves: Mapping[str, str]) -> None:
        """Folders tell files of one content apart, and carry those too short to look alike."""
        remaining = set(map(folder_of, self._new.tree.states))
        for old in sorted(self._old.unpaired):
            new = _moved_with_folder(old, moves)
            if new is None or not self.is_open(old, new):
                continue
            if folder_of(old) not in remaining or not self._are_unrelated(old, new):
                self.take([(old, new)])

    def _candidates(self) -> set[Pair]:
        old, new = ({p: side.phrases(p) for p in side.unpaired} for side in (self._old, self._new))
        found = set(likely_pairs(old, new))
        found.update(product((p for p in old if not old[p]), (p for p in new if not new[p])))
        by_name = defaultdict(list)
        for path in new:
            by_name[_name_of(path)].append(path)
        found.update((path, other) for path in old for other in by_name[_name_of(path)])
        return found

    def _includers_switched(self, old: str, new: str) -> bool:
        """Tell whether most of the old file's remaining includers now include the new one."""
        before = {self.renames.get(path, path) for path in self._old.includers(old)}
        remaining = {path for path in before if path in self._new.nodes}
        return 2 * len(remaining & self._new.includers(new)) > len(remaining)

    def _score(self, old: str, new: str, *, is_pair_of_git: bool) -> float | None:
        """Return how good a pair is, or None if there is too little reason for it."""
        before, after = self._old.phrases(old), self._new.phrases(new)
        alike = likeness(before, after)
        hints = sum([_name_of(old) == _name_of(new), self._includers_switched(old, new)])
        if is_pair_of_git or hints == 2:
            is_enough = True
        elif hints:
            is_enough = alike >= _ALIKE_WITH_A_HINT or not (before or after)
        else:
            is_enough = alike >= _ALIKE and len(before & after) >= _FEWEST_PHRASES_TO_PAIR
        return alike + _WORTH_OF_A_HINT * (hints + is_pair_of_git) if is_enough else None

    def _take_the_best(self, of_git: Mapping[str, str]) -> None:
        """Each round's pairs may show that the includers of more files have switched."""
        candidates = self._candidates().union(of_git.items())
        while True:
            scores = {}
            for old, new in candidates:
                if self.is_open(old, new):
                    score = self._score(old, new, is_pair_of_git=of_git.get(old) == new)
                    if score is not None:
                        scores[old, new] = score
            if not scores:
                return
            self.take(sorted(scores, key=lambda pair: (-scores[pair], pair)))

    def pair_by_content(self) -> None:
        of_git, states = self._pairs_of_git(), self._old.tree.states
        copies = Counter(states[path] for path in self._old.unpaired)
        sure = {old: new for old, new in of_git.items() if copies[states[old]] == 1}
        self.take((old, new) for old, new in sure.items() if base_name(old) == base_name(new))
        self._follow_folders(_folder_moves(of_git) | _folder_moves(sure))
        if not self.is_done:
            self._take_the_best(of_git)
