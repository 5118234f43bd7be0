"""Which font drew a map, by the boxes whose labels can be guessed."""

from collections.abc import Iterable, Mapping

from incmap_tui.model.text import base_name, path_endings
from incmap_tui.sources.doxygen import stems
from incmap_tui.sources.doxygen.naming.label_sizes import KnownBox, Typesetter, recognise_font
from incmap_tui.sources.doxygen.parsers.parsed_graph import ParsedGraph

_BOXES_COMPARED = 40


def font_of(
    parsed: ParsedGraph, spellings: Mapping[int, Iterable[str]] | None = None
) -> list[Typesetter]:
    """`spellings` are how a checkout includes the file of each linked box."""
    if not parsed.root_drawn or parsed.labelled:
        return []
    folders = parsed.title.split("/")[:-1]
    starts = [
        "/".join([*folders[first:last], ""])
        for first in range(len(folders))
        for last in range(first + 1, min(first + 3, len(folders)) + 1)
    ]
    linked: list[KnownBox] = []
    for index, box in enumerate(parsed.boxes[1:], 1):
        shown = stems.decode(box.stem) if box.stem else None
        labels = list((spellings or {}).get(index, ()))
        if shown and not labels:
            labels = [*path_endings(shown), *(start + base_name(shown) for start in starts)]
        if labels and box.rect and len(linked) < _BOXES_COMPARED:
            linked.append(KnownBox(box.rect, labels))
    rect = parsed.boxes[0].rect
    return recognise_font(KnownBox(rect, [parsed.title]) if rect and parsed.title else None, linked)
