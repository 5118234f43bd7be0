"""Which graphs a site has, whose they are, and which way they point."""

import re
from collections import defaultdict

from incmap_tui.loading.assembly.facts import Facts, File, Sheet
from incmap_tui.loading.files import to_text
from incmap_tui.loading.inventory import GRAPH_EXTENSIONS, graph_role
from incmap_tui.loading.readers import pages, sniff
from incmap_tui.model import stems
from incmap_tui.model.drawing import Drawing
from incmap_tui.model.errors import FormatError
from incmap_tui.model.graph import Direction, Origin
from incmap_tui.model.progress import Progress, reporting
from incmap_tui.model.text import base_name, clean, ends_with_path

_MAP_TITLE = re.compile(rb'<map id="([^"]*)"')


def list_sheets(facts: Facts, progress: Progress) -> None:
    graphs = facts.stock.graphs
    for name, (stem, direction, page) in facts.shown_graphs.items():
        if name not in graphs:
            facts.sheets.append(Sheet(page, direction, stem, part="#" + name))
    twins: dict[str, str] = {}
    for name, files in reporting(sorted(graphs.items()), "Listing maps", progress, every=512):
        file, *others = (files[extension] for extension in GRAPH_EXTENSIONS if extension in files)
        twin = others[0] if others else ""
        if name in facts.shown_graphs:
            stem, direction, _ = facts.shown_graphs[name]
            facts.sheets.append(Sheet(file, direction, stem, twin))
        elif role := graph_role(name):
            facts.sheets.append(Sheet(file, role[1], role[0], twin))
        else:
            twins[file] = twin
            with facts.guard(file, expected=False):
                _read_unknown_graph(facts, name, file)
    unmatched = [
        sheet for file, drawing in facts.loose if (sheet := _loose_sheet(facts, file, drawing))
    ]
    for sheet in unmatched:
        sheet.twin = twins.get(sheet.file, "")
    facts.loose = []
    _match_roots(facts, unmatched)
    facts.sheets += unmatched
    _mark_stale(facts)


def _read_unknown_graph(facts: Facts, name: str, file: str) -> None:
    if stems.is_short(name) and file not in facts.stock.named:
        # Most of these are class and call graphs, and the first line says so.
        title = _MAP_TITLE.match(facts.content(file, head=1024))
        if (
            title
            and title[1] != b"G"
            and not (b"/" in title[1] or sniff.looks_like_file(to_text(title[1])))
        ):
            facts.stock.other_graphs += 1
            return
    facts.loose += [(file, drawing) for drawing in sniff.read_drawings(facts.content(file))]


def _graph_name(file: str) -> str:
    return clean(base_name(file).partition(".")[0])


def _loose_sheet(facts: Facts, file: str, drawing: Drawing) -> Sheet | None:
    name = _graph_name(file)
    role = graph_role(name) if drawing.part in ("", "0") else None
    if not (role or drawing.origin == Origin.XML or sniff.is_include_graph(drawing)):
        if stems.decode(name) is None and file not in facts.stock.named:
            facts.stock.other_graphs += 1
        else:
            with facts.guard(file, expected=False):
                empty = len(drawing.boxes) == 1 and not drawing.root_drawn
                raise FormatError(
                    "a map with no usable area"
                    if empty
                    else "a class, call or directory graph, not an include graph"
                )
        return None
    root, direction = role or _role_from_odd_name(name, drawing)
    if direction is None:
        direction = sniff.direction_of(drawing)
    return Sheet(
        file,
        direction or Direction.INCLUDES,
        root or drawing.boxes[0].stem,
        part=drawing.part,
        title=drawing.title,
        direction_guessed=direction is None,
        drawing=drawing,
    )


def _role_from_odd_name(name: str, drawing: Drawing) -> tuple[str | None, Direction | None]:
    if stems.is_short(name):
        # Each file takes three numbers in a row: its page, then its two graphs.
        pages_linked = [
            int(s[1:]) for box in drawing.boxes if (s := box.stem) and stems.is_short(s)
        ]
        step = (int(name[1:]) - pages_linked[0]) % 3 if pages_linked else 1
        if step:
            return f"a{int(name[1:]) - step:05}", Direction(step - 1)
    elif stems.is_hashed(name):
        for keep_case in (True, False):
            for direction, suffix in pages.GRAPH_SUFFIXES.items():
                title = base_name(drawing.title)
                if stems.encode(title, keep_case=keep_case, suffix=suffix) == name:
                    return stems.encode(title, keep_case=keep_case), direction
    return None, None


def _match_roots(facts: Facts, sheets: list[Sheet]) -> None:
    """A root has no href, so a map under a name of the user's is tied to its file by its title."""
    sheets = [sheet for sheet in sheets if sheet.root is None]
    if not sheets:
        return
    linked = {box.stem for sheet in sheets if sheet.drawing for box in sheet.drawing.boxes}
    known = {
        *facts.files,
        *(stem for stem in linked if stem),
        *(s.root for s in facts.sheets if s.root),
    }
    by_name: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for stem in sorted(known):
        file = facts.files.get(stem)
        shown = (file.shown if file else stems.decode(stem)) or ""
        by_name[base_name(shown)].append((shown, stem))
    keep_case = not any(map(stems.escapes_capitals, known))
    owner: dict[str, str] = {}
    key_of: dict[str, str] = {}
    for sheet in sheets:
        assert sheet.drawing is not None
        title = sheet.title
        if not title:
            continue
        if title not in key_of:
            own_boxes = {box.stem for box in sheet.drawing.boxes}
            fits = [
                (len(shown), stem)
                for shown, stem in by_name[base_name(title)]
                if ends_with_path(title, shown) and stem not in own_boxes and stem not in owner
            ]
            stem = max(fits)[1] if fits else stems.encode(base_name(title), keep_case=keep_case)
            if not fits and (stem in owner or stem in own_boxes or stem in facts.files):
                stem = "=" + title
                facts.files[stem] = File(stem, "")
            owner[stem], key_of[title] = title, stem
        sheet.root = key_of[title]


def _mark_stale(facts: Facts) -> None:
    """Doxygen never deletes a graph, so one that no page shows may be from an earlier run."""
    pages_read = facts.read["file pages"]
    if not pages_read:
        return
    shown = {(stem, direction): name for name, (stem, direction, _) in facts.shown_graphs.items()}
    orphans = {sheet.root for sheet in facts.sheets if sheet.root not in facts.files}
    # With only a few pages among many maps, it is the pages that are missing.
    mostly_pages = facts.stock.browsed and pages_read > len(orphans)
    for sheet in facts.sheets:
        name = _graph_name(sheet.file)
        if sheet.part.startswith("#") or (
            sheet.root and shown.get((sheet.root, sheet.direction)) == name
        ):
            continue
        if sheet.drawing and sheet.drawing.origin == Origin.XML:
            continue
        file = facts.files.get(sheet.root or "")
        sheet.stale = file.documented if file else mostly_pages
        if sheet.stale and (file is None or stems.is_short(name)):
            sheet.title = sheet.title or stems.decode(sheet.root or "") or ""
            sheet.root = None  # serial numbers are dealt anew in each run
