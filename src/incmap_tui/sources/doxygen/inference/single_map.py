"""Arrows from a map that has none.

Graphviz numbers boxes in depth-first preorder, and writes each box's area while it lists the
children of the box's lowest-numbered parent, its *writer*. So a writer is numbered before its
box, stands above every box numbered from there up to it, and never decreases along the file.
docs/architecture.md has the method in full.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from incmap_tui.sources.doxygen.parsers.parsed_graph import ParsedGraph

# Keeps the work linear. A map with more rows than this gets likely edges only.
_MAX_CANDIDATES = 48

# Odds that rank the candidates, fitted to the dot files of armnn, cbmc and spdlog.
_NUMBERED_JUST_BEFORE = 11.0
_SAME_RUN = 3.3
_ROOT = 0.4

Allowed = Callable[[int, int], bool]
"""Whether other sources leave room for an arrow from this parent box to this child box."""


class Arrow(NamedTuple):
    parent: int
    child: int
    deduced: bool


@dataclass(slots=True)
class MapLayout:
    """What the inference needs of a map, for each box in file order."""

    rank: list[int]  # place in the preorder; without ids, place in the file
    row: list[int]
    x: list[int]
    nearest: list[int]  # the last box before it, in rank, that could be its ancestor
    linked: list[bool]  # only a linked box has children
    numbered: bool
    sound: bool  # False once something shows that the rules do not hold here

    @classmethod
    def of(cls, parsed: ParsedGraph) -> "MapLayout":
        boxes = parsed.boxes
        numbered = all(box.number is not None for box in boxes)
        order = list(range(len(boxes)))
        if numbered:
            order[1:] = sorted(order[1:], key=lambda index: boxes[index].number or 0)
        rank = [0] * len(boxes)
        for place, index in enumerate(order):
            rank[index] = place
        axis = int(parsed.sideways)
        x = [(box.rect[axis] + box.rect[axis + 2]) // 2 if box.rect else -1 for box in boxes]
        row = parsed.row_numbers()
        sound = row.count(0) == 1 and row[0] == 0 and not parsed.skipped_areas
        linked = [box.stem is not None for box in boxes]
        nearest, stack = [0] * len(boxes), [0]
        for index in order[1:]:
            while len(stack) > 1 and row[stack[-1]] >= row[index]:
                stack.pop()
            nearest[index] = stack[-1]
            if linked[index]:
                stack.append(index)
        return cls(
            rank=rank, row=row, x=x, nearest=nearest, linked=linked, numbered=numbered, sound=sound
        )


def candidates(layout: MapLayout, allowed: Allowed | None = None) -> list[list[int]]:
    """Each box's possible writers, in rising rank. The root's list is empty."""
    if not layout.numbered:
        return _candidates_without_ids(layout, allowed)
    options: list[list[int]] = [[]]
    for child in range(1, len(layout.rank)):
        chain: list[int] = []
        parent = layout.nearest[child]
        while parent and len(chain) < _MAX_CANDIDATES:
            chain.append(parent)
            parent = layout.nearest[parent]
        layout.sound = layout.sound and not parent
        options.append([0, *(parent for parent in reversed(chain) if parent < child)])
    if allowed:
        kept = [[p for p in parents if allowed(p, child)] for child, parents in enumerate(options)]
        if narrowed := _narrow(layout, kept):
            return narrowed
    if narrowed := _narrow(layout, options):
        return narrowed
    layout.sound = False  # a cycle has drawn some arrow upwards
    return options


def _narrow(layout: MapLayout, options: list[list[int]]) -> list[list[int]] | None:
    """One pass each way leaves the writers that fit some whole solution; None if none does."""
    rank = layout.rank
    narrowed: list[list[int]] = [[]]
    floor = 0
    for child in range(1, len(rank)):
        floor += rank[child] < rank[child - 1]
        parents = [p for p in options[child] if rank[p] >= floor and (child > 1 or p == 0)]
        if not parents:
            return None
        narrowed.append(parents)
        floor = rank[parents[0]]
    for child in range(len(rank) - 2, 0, -1):
        ceiling = rank[narrowed[child + 1][-1]] - (rank[child + 1] < rank[child])
        narrowed[child] = [parent for parent in narrowed[child] if rank[parent] <= ceiling]
    return narrowed


def _candidates_without_ids(layout: MapLayout, allowed: Allowed | None) -> list[list[int]]:
    """The root's children come first, and the top row can have no other parent."""
    row = layout.row
    last_of_top_row = max((index for index, number in enumerate(row) if number == 1), default=0)
    options: list[list[int]] = [[]]
    for child in range(1, len(row)):
        earlier = range(max(1, child - _MAX_CANDIDATES), child) if child > last_of_top_row else ()
        parents = [0, *(p for p in earlier if row[p] < row[child] and layout.linked[p])]
        kept = [p for p in parents if allowed(p, child)] if allowed else parents
        if child > max(last_of_top_row, _MAX_CANDIDATES) and len(kept) < 2:
            kept = sorted({*parents, 1})  # boxes out of view remain possible: deduce nothing
        options.append(kept or parents)
    return options


def _weight(layout: MapLayout, parent: int, child: int) -> float:
    """Parents tend to stand one row up, near in x, and to be numbered just before."""
    rows_apart = max(layout.row[child] - layout.row[parent], 1)
    distance = abs(layout.x[child] - layout.x[parent]) if layout.x[parent] >= 0 else 200
    weight: float = rows_apart**-2 * (1 + distance / 100) ** -1.2
    if layout.numbered and layout.rank[child] == layout.rank[parent] + 1:
        weight *= _NUMBERED_JUST_BEFORE
    return weight if parent else weight * _ROOT


def _best_writers(layout: MapLayout, options: list[list[int]]) -> list[int]:
    """The most probable writer of each box, summed over all solutions."""
    rank = layout.rank
    weights = [
        [_weight(layout, parent, child) for parent in parents] if len(parents) > 1 else [1.0]
        for child, parents in enumerate(options)
    ]

    def passed_on(child: int, step: int, scores: list[float]) -> list[float]:
        """How much each writer of `child` is backed by those of the box `step` places on."""
        own, other = options[child], options[child + step]
        if len(own) == 1 or not layout.numbered:
            return [1.0] * len(own)
        strict = rank[max(child, child + step)] < rank[min(child, child + step)]
        sums = [
            sum(
                score * _SAME_RUN if q == p else score
                for q, score in zip(other, scores, strict=False)
                if (rank[q] - rank[p]) * step >= strict
            )
            for p in own
        ]
        top = max(sums)
        return [value / top for value in sums] if top else [1.0] * len(own)

    count = len(options)
    forward = [[1.0]] * count
    for child in range(1, count):
        backing = passed_on(child, -1, forward[child - 1])
        forward[child] = [a * b for a, b in zip(backing, weights[child], strict=True)]
    best, later = [0] * count, [1.0]
    for child in range(count - 1, 0, -1):
        backing = passed_on(child, 1, later) if child < count - 1 else [1.0] * len(options[child])
        later = [a * b for a, b in zip(backing, weights[child], strict=True)]
        scores = [a * b for a, b in zip(backing, forward[child], strict=True)]
        best[child] = options[child][scores.index(max(scores))]
    return best


def deduced_arrows(layout: MapLayout, options: list[list[int]]) -> Iterator[tuple[int, int]]:
    if not layout.sound:
        if len(options) > 1 and layout.rank[1] == 1 and layout.numbered:
            yield 0, 1
        return
    last_descendant: dict[int, int] = {}
    for child, parents in enumerate(options):
        if len(parents) == 1:
            yield parents[0], child
            last_descendant[parents[0]] = layout.rank[child]
    if layout.numbered:
        # A box inside a parent's subtree, with no other possible ancestor between, is its child.
        for child in range(1, len(options)):
            parent = layout.nearest[child]
            if last_descendant.get(parent, 0) > layout.rank[child] and options[child] != [parent]:
                yield parent, child


def arrows(layout: MapLayout, options: list[list[int]]) -> list[Arrow]:
    """At least one arrow into every box: the deduced ones, or else the likeliest."""
    found = [Arrow(parent, child, True) for parent, child in deduced_arrows(layout, options)]
    explained = {arrow.child for arrow in found}
    if len(explained) < len(options) - 1:
        best = _best_writers(layout, options)
        found += [Arrow(best[c], c, False) for c in range(1, len(options)) if c not in explained]
    return found
