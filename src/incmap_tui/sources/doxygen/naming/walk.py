"""Walking a checkout's includes in step with a map's boxes.

Boxes are numbered depth first, in `#include` order. A *reading* says which include drew each box.
It pays for every include that it skips and every box that it leaves unexplained, so that the
cheapest readings still hold where the checkout is of another version.
"""

from collections.abc import Iterator, Mapping, Sequence
from heapq import nsmallest
from typing import NamedTuple

from incmap_tui.sources.doxygen.inference.single_map import MapLayout
from incmap_tui.sources.doxygen.naming.box_files import BoxInclude

_SKIPPED, _SKIPPED_IN_CONDITION = 1.0, 0.3
_UNEXPLAINED, _UNEXPLAINED_UNDER_MISSING_FILE = 2.5, 1.0
_READINGS_KEPT = 40
_NEARLY_AS_GOOD = 0.9
_HOPELESS = 8.0  # above the best reading so far


class Step(NamedTuple):
    """The include that drew a box."""

    includer: int
    include: BoxInclude


class _OpenFile(NamedTuple):
    box: int
    place: int  # of its next include


class _WalkResult(NamedTuple):
    cost: float
    stack: tuple[_OpenFile, ...]
    used: frozenset[str]  # the spellings of unlinked boxes
    steps: tuple[Step | None, ...]  # for the boxes so far, in number order


class Walk:
    def __init__(
        self,
        layout: MapLayout,
        includes: Mapping[int, Sequence[BoxInclude]],
        allowed: Mapping[int, frozenset[str]],
    ) -> None:
        """`allowed` has the spellings that each unlinked box can have."""
        self._layout, self._includes, self._allowed = layout, includes, allowed

    def _skip_cost(self, include: BoxInclude, reading: _WalkResult, rank: int) -> float:
        if include.box is None:
            is_drawn = include.spelling in reading.used
        else:
            is_drawn = self._layout.rank[include.box] < rank
        if is_drawn:
            return 0.0
        return _SKIPPED_IN_CONDITION if include.conditional else _SKIPPED

    def _after(
        self,
        reading: _WalkResult,
        cost: float,
        stack: tuple[_OpenFile, ...],
        box: int,
        step: Step | None,
    ) -> _WalkResult:
        used = reading.used
        if self._layout.linked[box]:
            stack = (*stack, _OpenFile(box, 0))
        elif step:
            used = used | {step.include.spelling}
        return _WalkResult(cost, stack, used, (*reading.steps, step))

    def _continuations(self, reading: _WalkResult, box: int) -> Iterator[_WalkResult]:
        layout, cost = self._layout, reading.cost
        allowed = self._allowed.get(box, frozenset()) - reading.used
        may_stay_unexplained = True
        for depth in range(len(reading.stack) - 1, -1, -1):
            includer, start = reading.stack[depth]
            is_above = layout.row[includer] < layout.row[box] or depth == 0
            is_missing = includer not in self._includes
            if is_above and (may_stay_unexplained or is_missing):
                price = _UNEXPLAINED_UNDER_MISSING_FILE if is_missing else _UNEXPLAINED
                yield self._after(reading, cost + price, reading.stack[: depth + 1], box, None)
                may_stay_unexplained = False
            includes = self._includes.get(includer, ())
            for place in range(start, len(includes)):
                include = includes[place]
                is_match = include.box == box or (
                    include.box is None and include.spelling in allowed
                )
                if is_above and is_match:
                    stack = (*reading.stack[:depth], _OpenFile(includer, place + 1))
                    yield self._after(reading, cost, stack, box, Step(includer, include))
                cost += self._skip_cost(include, reading, layout.rank[box])

    def _closed(self, reading: _WalkResult) -> _WalkResult:
        rank = len(self._layout.rank)
        rest = (i for box, start in reading.stack for i in self._includes.get(box, ())[start:])
        return reading._replace(
            cost=reading.cost + sum(self._skip_cost(include, reading, rank) for include in rest)
        )

    def agreed_steps(self) -> dict[int, Step]:
        """For each box on whose spelling the cheapest readings agree, the best one's step."""
        order = sorted(range(1, len(self._layout.rank)), key=self._layout.rank.__getitem__)
        readings = [_WalkResult(0.0, (_OpenFile(0, 0),), frozenset(), ())]
        for box in order:
            grown = [after for before in readings for after in self._continuations(before, box)]
            readings = nsmallest(_READINGS_KEPT, grown, key=lambda reading: reading.cost)
            readings = [r for r in readings if r.cost <= readings[0].cost + _HOPELESS]
        best, *others = sorted(map(self._closed, readings), key=lambda reading: reading.cost)
        rivals = [reading for reading in others if reading.cost <= best.cost + _NEARLY_AS_GOOD]
        agreed = {}
        for place, (box, step) in enumerate(zip(order, best.steps, strict=True)):
            steps = (rival.steps[place] for rival in rivals)
            if step and all(s and s.include.spelling == step.include.spelling for s in steps):
                agreed[box] = step
        return agreed
