"""What a checkout adds to one include map: names, includes and paths."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from incmap_tui.model.evidence import Evidence
from incmap_tui.sources.checkout import Checkout
from incmap_tui.sources.doxygen.inference import single_map
from incmap_tui.sources.doxygen.naming.box_files import BoxFiles
from incmap_tui.sources.doxygen.naming.fonts import font_of
from incmap_tui.sources.doxygen.naming.label_sizes import Typesetter, labels_that_fit
from incmap_tui.sources.doxygen.naming.walk import Step, Walk
from incmap_tui.sources.doxygen.parsers.parsed_graph import ParsedGraph

_MOST_BOXES = 2000  # the walk's work grows with their square


class MapNaming(NamedTuple):
    """By box index."""

    names: dict[int, str]
    files: dict[int, str]
    includes: dict[int, list[int]]  # of each box that has a file, in `#include` order
    evidence: Evidence
    knows_font: bool


def _arrows_into(parsed: ParsedGraph) -> dict[int, list[int]]:
    includers = defaultdict(list)
    for parent, child in parsed.arrows or ():
        includers[child].append(parent)
    return includers


class _Namer:
    def __init__(self, parsed: ParsedGraph, files: BoxFiles, font: list[Typesetter]) -> None:
        self._parsed, self._includes, self._font = parsed, files.includes, font
        self._layout = single_map.MapLayout.of(parsed)
        self._writers = single_map.candidates(self._layout)
        self._arrows_into = _arrows_into(parsed)
        self._spellings = {
            box: frozenset(include.spelling for include in includes if include.box is None)
            for box, includes in files.includes.items()
        }

    def _allowed(self, box: int) -> frozenset[str]:
        """The spellings of its size that the boxes which include it have."""
        writers, lists = self._writers[box], self._spellings
        if includers := [lists[n] for n in self._arrows_into.get(box, ()) if n in lists]:
            listed = frozenset.intersection(*includers)
        elif self._layout.sound and all(writer in lists for writer in writers):
            listed = frozenset().union(*(lists[writer] for writer in writers))
        else:
            listed = frozenset().union(*lists.values())
        rect = self._parsed.boxes[box].rect
        return frozenset(labels_that_fit(self._font, listed, rect) if rect else ())

    def find_steps(self) -> dict[int, Step]:
        unlinked = [i for i, box in enumerate(self._parsed.boxes) if i and not box.href]
        allowed = {box: self._allowed(box) for box in unlinked}
        if self._layout.numbered:
            return Walk(self._layout, self._includes, allowed).agreed_steps()
        return self._steps_without_order(allowed)

    def _steps_without_order(self, allowed: Mapping[int, frozenset[str]]) -> dict[int, Step]:
        """A map inlined in a page has no numbers: take a spelling that only one box can have."""
        uses = Counter(spelling for spellings in allowed.values() for spelling in spellings)
        steps = {}
        for box, spellings in allowed.items():
            for includer in self._arrows_into.get(box) or self._writers[box]:
                for include in self._includes.get(includer, ()):
                    if spellings == {include.spelling} and uses[include.spelling] == 1:
                        steps[box] = Step(includer, include)
        return steps

    def drawn_includes(self, steps: Mapping[int, Step]) -> dict[int, list[int]]:
        """Those of the checkout's includes that the map leaves room for."""
        layout = self._layout
        box_named = {s.include.spelling: box for box, s in steps.items() if s.include.box is None}
        found = {}
        for includer, includes in self._includes.items():
            boxes: dict[int, None] = {}
            for include in includes:
                box = box_named.get(include.spelling) if include.box is None else include.box
                if not box:
                    continue
                if self._parsed.arrows is not None:
                    is_drawn = includer in self._arrows_into[box]
                else:
                    first_writer = self._writers[box][0] if layout.sound else 0
                    is_drawn = steps.get(box) == (includer, include) or (
                        not include.conditional
                        and layout.row[includer] < layout.row[box]
                        and layout.rank[includer] >= layout.rank[first_writer]
                    )
                if is_drawn:
                    boxes[box] = None
            found[includer] = list(boxes)
        return found

    def replays(self, steps: Mapping[int, Step], drawn: Mapping[int, list[int]]) -> bool:
        """Whether Doxygen, run on the checkout, would write these very boxes in this order."""
        layout = self._layout
        if len(steps) < len(layout.rank) - 1 or not layout.numbered or self._parsed.damaged:
            return False
        names = {step.include.spelling for step in steps.values()}
        for includes in self._includes.values():
            if any(
                not (i.conditional or i.box is not None or i.spelling in names) for i in includes
            ):
                return False
        if any(linked and box not in drawn for box, linked in enumerate(layout.linked)):
            return False
        written = {0: None}
        for parent in sorted(drawn, key=layout.rank.__getitem__):
            written.update(dict.fromkeys(sorted(drawn[parent], key=layout.rank.__getitem__)))
        return list(written) == list(range(len(layout.rank)))


def name_map(
    checkout: Checkout, parsed: ParsedGraph, paths: Sequence[str | None]
) -> MapNaming | None:
    """None if the checkout does not fit the map. `paths` is as for `BoxFiles`."""
    files = BoxFiles(checkout, paths)
    if not files.fits:
        return None
    font = font_of(parsed, files.spellings())
    if not parsed.rows or len(parsed.boxes) > _MOST_BOXES or not font:
        return MapNaming({}, files.files, {}, Evidence.LIKELY, knows_font=bool(font))
    namer = _Namer(parsed, files, font)
    steps = namer.find_steps()
    drawn = namer.drawn_includes(steps)
    return MapNaming(
        names={box: s.include.spelling for box, s in steps.items() if s.include.box is None},
        files=files.files,
        includes=drawn,
        evidence=Evidence.DEDUCED if namer.replays(steps, drawn) else Evidence.LIKELY,
        knows_font=True,
    )
