"""Arrows from many bare maps at once, each ruling out candidates of the others.

A file's own map holds all of its direct neighbours even when it is cut off, and they come
first. So an include is possible only if it can be in the opening run of the includer's include
map, and of the included file's included-by map.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from incmap_tui.model.graph import Direction
from incmap_tui.model.progress import Progress, with_progress
from incmap_tui.sources.doxygen.inference import single_map

Pair = tuple[str, str]
"""An include, by the stems of the includer and the included."""
_ROUNDS = 3


@dataclass(slots=True)
class BareMap:
    layout: single_map.MapLayout
    stems: list[str | None]  # None for an unlinked box
    direction: Direction
    intact: bool  # nothing is missing from it, so absence counts as evidence
    draws_externals: bool

    def pair(self, parent: int, child: int) -> Pair | None:
        above, below = self.stems[parent], self.stems[child]
        if above is None or below is None:
            return None
        return (below, above) if self.direction else (above, below)


class Recovered(NamedTuple):
    deduced: dict[Pair, None]  # ordered sets, so that results repeat
    likely: dict[Pair, None]
    settled: dict[str, bool]  # files whose linked includes are all deduced: do they have others?


class _Constraints:
    def __init__(self, stated: Callable[[Pair], bool | None]) -> None:
        self.stated = stated
        self.deduced: dict[Pair, None] = {}
        self.direct: tuple[dict[str, set[str | None]], ...] = ({}, {})  # by direction

    def possible(self, pair: Pair) -> bool:
        verdict = self.stated(pair)
        if verdict is not None:
            return verdict
        includer, included = pair
        includes = self.direct[Direction.INCLUDES].get(includer)
        includers = self.direct[Direction.INCLUDED_BY].get(included)
        return (includes is None or included in includes) and (
            includers is None or includer in includers
        )

    def certain(self, pair: Pair | None) -> bool:
        return pair is not None and (pair in self.deduced or self.stated(pair) is True)

    def options(self, bare: BareMap) -> list[list[int]]:
        """Candidate writers, less those that the other sources rule out."""
        # The root writes every box that it includes, so all before such a box are its own too.
        opening = max(
            (c for c in range(1, len(bare.stems)) if self.certain(bare.pair(0, c))), default=0
        )

        def allowed(parent: int, child: int) -> bool:
            if child <= opening:
                return parent == 0
            pair = bare.pair(parent, child)
            if pair is not None:
                return self.possible(pair)
            includes = self.direct[bare.direction].get(bare.stems[parent] or "")
            return includes is None or None in includes

        return single_map.candidates(bare.layout, allowed)

    def learn_from(self, bare: BareMap, options: list[list[int]]) -> None:
        root = bare.stems[0]
        if root is not None and bare.intact:
            self.direct[bare.direction][root] = {
                stem
                for stem, parents in zip(bare.stems, options, strict=True)
                if parents[:1] == [0] or not bare.layout.sound
            }


def _pairs(bare: BareMap, arrows: Iterator[tuple[int, int]]) -> Iterator[Pair]:
    return (pair for parent, child in arrows if (pair := bare.pair(parent, child)))


def recover(
    maps: list[BareMap], stated: Callable[[Pair], bool | None], progress: Progress
) -> Recovered:
    """`stated` says whether written sources confirm an include, deny it, or are silent (None)."""
    constraints = _Constraints(stated)
    for bare in with_progress(maps, "Comparing maps", progress):
        constraints.learn_from(bare, single_map.candidates(bare.layout))
    for _ in range(_ROUNDS - 1):
        for bare in with_progress(maps, "Deducing includes", progress):
            options = constraints.options(bare)
            constraints.learn_from(bare, options)
            for pair in _pairs(bare, single_map.deduced_arrows(bare.layout, options)):
                if constraints.possible(pair):
                    constraints.deduced[pair] = None
    result = Recovered(constraints.deduced, {}, {})
    for bare in with_progress(maps, "Weighing includes", progress):
        _conclude(bare, constraints, result)
    return result


def _conclude(bare: BareMap, constraints: _Constraints, result: Recovered) -> None:
    options = constraints.options(bare)
    for arrow in single_map.arrows(bare.layout, options):
        pair = bare.pair(arrow.parent, arrow.child)
        if pair is None or constraints.stated(pair) is False:
            continue
        if not constraints.possible(pair):
            if arrow.deduced and arrow.parent == 0:  # two maps disagree, so one is out of date
                result.likely[pair] = None
        elif arrow.deduced:
            result.deduced[pair] = None
        elif not any(
            constraints.certain(bare.pair(p, arrow.child)) for p in options[arrow.child]
        ) or (arrow.parent == 0 and not bare.direction):
            result.likely[pair] = None
    root = bare.stems[0]
    if root and bare.intact and bare.layout.sound and bare.direction == Direction.INCLUDES:
        opening = [child for child, parents in enumerate(options) if parents[:1] == [0]]
        if all(constraints.certain(bare.pair(0, child)) for child in opening if bare.stems[child]):
            result.settled[root] = not bare.draws_externals or any(
                bare.stems[child] is None for child in opening
            )
