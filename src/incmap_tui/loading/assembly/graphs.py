"""Edges and names from the graphs, for what the written sources leave open."""

import re
from collections import defaultdict

from incmap_tui.loading.assembly.facts import Facts, File, Sheet, external
from incmap_tui.loading.files import to_text
from incmap_tui.loading.readers import sniff
from incmap_tui.loading.recovery import joint, writers
from incmap_tui.model import stems
from incmap_tui.model.drawing import Drawing
from incmap_tui.model.errors import InputError
from incmap_tui.model.graph import Direction, Known, Origin
from incmap_tui.model.progress import Progress, reporting
from incmap_tui.model.text import base_name

_HREF = re.compile(r'(?:href=|URL=|rect )"?([^"\s]+)')
_KINDS = {
    Origin.EDGE_AREA: "maps",
    Origin.SVG: "SVG graphs",
    Origin.DOT: "dot files",
    Origin.XML: "XML graphs",
}


def linked_stems(facts: Facts, sheet: Sheet) -> set[str] | None:
    """The files that a graph links to, found without parsing it; None if it cannot be read."""
    try:
        text = sniff.graph_source(facts.content(sheet.file), sheet.part)
    except InputError:
        return None
    links = map(stems.parse_href, _HREF.findall(to_text(text)))
    return (
        {link.stem for link in links if link.stem and not (link.foreign or link.anchored)}
        if text
        else None
    )


def own_sheets(facts: Facts) -> dict[str, Sheet]:
    return {
        s.root: s
        for s in facts.sheets
        if s.root and not s.stale and s.direction == Direction.INCLUDES
    }


def probe_for_pageless(facts: Facts) -> None:
    """A list does not link to an undocumented file, but the map does: try one map a spelling."""
    own = own_sheets(facts)
    probes = {
        include.spelling: own[file.key] for file, include in facts.unlinked if file.key in own
    }
    for spelling, sheet in probes.items():
        for stem in linked_stems(facts, sheet) or ():
            if base_name(stems.decode(stem) or "") == base_name(spelling):
                facts.file(stem)


def read_graphs(facts: Facts, progress: Progress) -> list[joint.BareMap]:
    """Take what the graphs state. Returns those that state no edges."""
    unsettled = {key for key, file in facts.files.items() if not file.listed}
    unsettled.update(
        s.root for s in facts.sheets if s.root and not s.stale and s.root not in facts.files
    )
    bare_maps: list[joint.BareMap] = []
    sheets = [
        s
        for s in facts.sheets
        if not s.stale and (unsettled or s.drawing or s.file in facts.stock.named)
    ]
    sheets.sort(key=lambda sheet: sheet.direction)
    for sheet in reporting(sheets, "Reading graphs", progress, every=16):
        wanted = sheet.drawing or sheet.root in unsettled or sheet.file in facts.stock.named
        if not wanted and (not unsettled or unsettled.isdisjoint(linked_stems(facts, sheet) or ())):
            continue
        drawing = _read(facts, sheet)
        if drawing is None:
            continue
        files = _take_boxes(facts, sheet, drawing)
        if drawing.arrows is None and len(files) > 1:
            keys = [file.key if file else None for file in files]
            intact = not drawing.problems and not sheet.direction_guessed
            bare = joint.BareMap(
                writers.Layout.of(drawing), keys, sheet.direction, intact, drawing.root_drawn
            )
            if sheet.direction_guessed:
                _take_guesses(facts, bare)
            else:
                bare_maps.append(bare)
        else:
            _take_arrows(sheet, drawing, files)
        unsettled.update(file.key for file in files if file and not file.listed)
        unsettled.difference_update(file.key for file in files if file and file.listed)
    return bare_maps


def _read(facts: Facts, sheet: Sheet) -> Drawing | None:
    """The twin if there is one and it reads, as it states more than the map."""
    drawing, sheet.drawing = sheet.drawing, None
    if drawing is None and (not sheet.twin or sheet.file in facts.stock.named):
        drawing = _read_file(facts, sheet, sheet.file)
    if sheet.twin:
        drawing = (
            _read_file(facts, sheet, sheet.twin) or drawing or _read_file(facts, sheet, sheet.file)
        )
    if drawing is None:
        sheet.boxes = -1
        return None
    for problem in drawing.problems:
        facts.warn(sheet.twin if drawing.labelled and sheet.twin else sheet.file, problem)
    facts.read[
        "maps inlined in pages" if sheet.part.startswith("#") else _KINDS[drawing.origin]
    ] += 1
    sheet.boxes = len(drawing.boxes)
    sheet.title = drawing.title
    if sheet.direction_guessed and drawing.direction is not None:
        sheet.direction, sheet.direction_guessed = drawing.direction, False
    return drawing


def _read_file(facts: Facts, sheet: Sheet, file: str) -> Drawing | None:
    with facts.guard(file):
        return sniff.read_part(facts.content(file), sheet.part if file == sheet.file else "")
    return None


def _take_boxes(facts: Facts, sheet: Sheet, drawing: Drawing) -> list[File | None]:
    root = facts.file(sheet.root) if sheet.root else None
    if root:
        root.learn_path(drawing.title)
    files = [root, *(facts.file(box.stem) if box.stem else None for box in drawing.boxes[1:])]
    for file, box in zip(files, drawing.boxes, strict=True):
        if file is None or file.documented:
            continue
        if sheet.direction == Direction.INCLUDED_BY:
            file.learn_path(box.label)  # here a label is a path; in an include graph, a spelling
        if box.label and (not file.name or file.name.endswith("…")):
            file.name = file.shown = base_name(box.label)
        # Doxygen 1.7 and 1.8 put the name where there is no brief.
        if not file.brief and base_name(box.brief) != file.name:
            file.brief = box.brief
    return files


def _take_arrows(sheet: Sheet, drawing: Drawing, files: list[File | None]) -> None:
    targets = [
        file.key if file else external(name) if (name := box.external_name) else None
        for file, box in zip(files, drawing.boxes, strict=True)
    ]
    stated: dict[int, list[int]] = defaultdict(list)
    for arrow in drawing.arrows or ():
        includer, included = sheet.direction.edge(*arrow)
        stated[includer].append(included)
    origin = Origin.DIRECTION_GUESS if sheet.direction_guessed else drawing.origin
    trusted = sheet.direction == Direction.INCLUDES and not (
        drawing.problems or drawing.arrows_missing or sheet.direction_guessed
    )
    for index, file in enumerate(files):
        if file is None or file.listed:
            continue
        found = [targets[included] for included in stated.get(index, ())]
        # All the root's neighbours are drawn, and so are those of a box known not to be red.
        all_drawn = trusted and (
            index == 0 or (drawing.labelled and not drawing.boxes[index].cut_off)
        )
        if all_drawn and drawing.root_drawn:
            if None not in found:
                file.includes.clear()
                file.known, file.listed = Known.ALL, True
            file.known = max(file.known, Known.FILES)
        for target in filter(None, found):
            file.add(target, origin)


def _take_guesses(facts: Facts, bare: joint.BareMap) -> None:
    for arrow in writers.arrows(bare.layout, writers.candidates(bare.layout)):
        pair = bare.pair(arrow.parent, arrow.child)
        if pair and not facts.files[pair[0]].listed:
            facts.files[pair[0]].add(pair[1], Origin.DIRECTION_GUESS)


def recover_edges(facts: Facts, bare_maps: list[joint.BareMap], progress: Progress) -> None:
    def stated(pair: joint.Pair) -> bool | None:
        file = facts.files[pair[0]]
        origin = file.includes.get(pair[1])
        if origin is None:
            return False if file.listed else None
        return True if origin.evidence != "likely" else None

    recovered = joint.recover(bare_maps, stated, progress)
    for pairs, origin in (
        (recovered.deduced, Origin.LAYOUT),
        (recovered.likely, Origin.LAYOUT_GUESS),
    ):
        for includer, included in pairs:
            facts.files[includer].add(included, origin)
    for key, has_unnamed in recovered.settled.items():
        file = facts.files[key]
        file.known = max(file.known, Known.FILES if has_unnamed else Known.ALL)
