"""Which graphs a site has, whose they are, and which way they point."""

import os
import re
from collections import defaultdict

from incmap_tui.loading.assembly.facts import Facts, File, Sheet
from incmap_tui.loading.files import to_text
from incmap_tui.loading.inventory import file_and_twin, graph_role
from incmap_tui.loading.readers import sniff
from incmap_tui.model import stems
from incmap_tui.model.drawing import Drawing
from incmap_tui.model.errors import FormatError
from incmap_tui.model.graph import GRAPH_SUFFIXES, Direction, Origin
from incmap_tui.model.progress import Progress, reporting
from incmap_tui.model.text import base_name, clean, ends_with_path

Role = tuple[str | None, Direction | None]  # the root's stem and the direction, where known
_MAP_TITLE = re.compile(rb'<map id="([^"]*)"')


def list_sheets(facts: Facts, progress: Progress) -> None:
    graphs = facts.stock.graphs
    for name, (stem, direction, page) in facts.shown_graphs.items():
        if name not in graphs:
            facts.sheets.append(Sheet(page, direction, stem, part="#" + name))
    twins: dict[str, str] = {}
    for name, files in reporting(sorted(graphs.items()), "Listing maps", progress, every=512):
        file, twin = file_and_twin(files)
        if name in facts.shown_graphs:
            stem, direction, _ = facts.shown_graphs[name]
            facts.sheets.append(Sheet(file, direction, stem, twin))
        elif role := graph_role(name):
            facts.sheets.append(Sheet(file, role[1], role[0], twin))
        else:
            twins[file] = twin
            with facts.guard(file, expected=False):
                _read_unknown_graph(facts, name, file)
    pages_known = _short_named_pages(facts)
    unmatched = [
        sheet
        for file, drawing in facts.loose
        if (sheet := _loose_sheet(facts, file, drawing, pages_known))
    ]
    for sheet in unmatched:
        sheet.twin = twins.get(sheet.file, "")
    facts.loose = []
    _warn_of_mixed_runs(facts, unmatched)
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


def _loose_sheet(facts: Facts, file: str, drawing: Drawing, pages_known: set[int]) -> Sheet | None:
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
    root: str | None
    direction: Direction | None
    if role is None and stems.is_short(name):
        root, direction = _role_from_number(facts, int(name[1:]), drawing, pages_known)
    else:
        root, direction = role or (
            _role_from_hash(name, drawing) if stems.is_hashed(name) else (None, None)
        )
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


def _short_named_pages(facts: Facts) -> set[int]:
    boxes = (box for _, drawing in facts.loose for box in drawing.boxes)
    known = {*facts.files, *(box.stem or "" for box in boxes)}
    return {int(stem[1:]) for stem in known if stems.is_short(stem)}


def _role_from_number(facts: Facts, number: int, drawing: Drawing, pages_known: set[int]) -> Role:
    """With SHORT_NAMES a file takes three numbers in a row: its page, then its two graphs."""

    def page(direction: Direction) -> str:
        return f"a{number - 1 - direction:05}"

    for direction in Direction:
        on_disk = (facts.full_path(page(direction) + end) for end in (".html", ".xhtml"))
        if number - 1 - direction in pages_known or any(map(os.path.isfile, on_disk)):
            return page(direction), direction
    shown = sniff.direction_of(drawing)
    return None if shown is None else page(shown), shown


def _role_from_hash(name: str, drawing: Drawing) -> Role:
    title = base_name(drawing.title)
    for keep_case in (True, False):
        for direction, suffix in GRAPH_SUFFIXES.items():
            if stems.encode(title, keep_case=keep_case, suffix=suffix) == name:
                return stems.encode(title, keep_case=keep_case), direction
    return None, None


def _warn_of_mixed_runs(facts: Facts, sheets: list[Sheet]) -> None:
    """Serial numbers are dealt anew in each run, and only pages say which maps are current."""
    seen: set[tuple[str, Direction]] = set()
    for sheet in sheets if not facts.has_lists else ():
        if stems.is_short(_graph_name(sheet.file)) and (sheet.title, sheet.direction) in seen:
            cause = (
                f"a second graph of {sheet.title}: if runs of Doxygen are mixed here, "
                "names may be wrong"
            )
            facts.warn(sheet.file, cause)
            return
        seen.add((sheet.title, sheet.direction))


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
    taken: set[str] = set()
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
                if ends_with_path(title, shown) and stem not in own_boxes and stem not in taken
            ]
            stem = max(fits)[1] if fits else stems.encode(base_name(title), keep_case=keep_case)
            if not fits and (stem in taken or stem in own_boxes or stem in facts.files):
                stem = "=" + title
                facts.files[stem] = File(stem, "")
            taken.add(stem)
            key_of[title] = stem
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
