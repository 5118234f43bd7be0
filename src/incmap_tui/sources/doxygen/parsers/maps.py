"""Image maps, in every dialect, wherever they stand in a file."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise

from lxml.etree import _Element

from incmap_tui.model.drawing import Rect
from incmap_tui.model.errors import ContentTooLargeError
from incmap_tui.model.text import clean, clean_prose
from incmap_tui.sources.doxygen.parsers.edge_areas import Outline, is_edge_shaped, join_outlines
from incmap_tui.sources.doxygen.parsers.escaped_maps import unescape_maps
from incmap_tui.sources.doxygen.parsers.markup import MAX_BOXES, check_box_count, parse_html
from incmap_tui.sources.doxygen.parsers.parsed_graph import ParsedBox, ParsedGraph, group_by_centre

MAX_MAPS = 10_000
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.S)
_MAP_START = re.compile(r"<map\s+[\w:-]+\s*=|<map\s*>(?=[^<`]{0,40}<area\s)", re.I)
_MAP_END = re.compile(r"</map\s*>", re.I)
_AREA = re.compile(r"<area\s+[\w:-]+\s*=", re.I)
_BOX_AREA = re.compile(r"shape\s*=\s*[\"']?(?:rect|circ)", re.I)
_QUOTED_TAG = re.compile(r"^>[> ]{0,20}<(?:map|area)\s", re.I | re.M)
_QUOTE_MARKS = re.compile(r"^>[> ]*", re.M)
_IMAP_START = re.compile(r"\bbase referer\b")
_IMAP_SHAPE = re.compile(r"\b(?:rect|poly|circle) ")
_IMAP_AREA = re.compile(r"\b(rect|poly|circle) (\S{1,4096})((?: -?[\d.]{1,20},-?[\d.]{1,20})++)")
_NODE_ID = re.compile(r"(node|Node)(\d{1,9})", re.A)
_EDGE_ID = re.compile(r"edge\d+_Node(\d{1,9})_Node(\d{1,9})", re.A)
_ABSOLUTE = re.compile(r"(?:\w+:)?/[^$]*$")
_LAYER_GAP = 30  # pixels; Graphviz leaves about 48 between layers and 24 inside one


def read_maps(text: str) -> list[ParsedGraph]:
    """Every map in the text; none is not an error here."""
    text = unescape_maps(text).replace("\r\n", "\n").replace("\r", "\n")
    if _QUOTED_TAG.search(text):
        text = _QUOTE_MARKS.sub("", text)
    if "<!--" in text:
        text = _COMMENT.sub("", text)
    drawings = [_read_markup(markup, closed) for markup, closed in _map_segments(text)]
    if not drawings:
        parts = _IMAP_START.split(text, MAX_MAPS + 1)[1:]
        _check_map_count(len(parts))
        drawings = list(map(_read_imap, parts))
    for number, parsed in enumerate(drawings):
        parsed.position = number
    return drawings


def _check_map_count(count: int) -> None:
    if count > MAX_MAPS:
        raise ContentTooLargeError(f"more than the limit of {MAX_MAPS:,} maps a file")


def _map_segments(text: str) -> Iterator[tuple[str, bool]]:
    starts = [match.start() for match in islice(_MAP_START.finditer(text), MAX_MAPS + 1)]
    _check_map_count(len(starts))
    if not starts:
        if first := _AREA.search(text):  # Doxygen 1.5 wrote areas with no <map> round them
            yield text[first.start() :], text.rfind(">") > text.rfind("<")
        return
    for start, limit in pairwise([*starts, len(text)]):
        end = _MAP_END.search(text, start, limit)
        yield text[start : end.start() if end else limit], end is not None


def _numbers(text: str) -> list[int]:
    try:
        return list(map(int, text.split(",")))
    except ValueError:
        try:
            return [round(float(part)) for part in text.replace(",", " ").split()]
        except (ValueError, OverflowError):
            return []


def _rect(numbers: list[int]) -> Rect | None:
    if len(numbers) != 4 or max(numbers) > 1 << 30 or min(numbers) < -(1 << 30):
        return None
    x1, y1, x2, y2 = numbers
    return min(x1, x2), min(y1, y2), max(x1, x2), max(y1, y2)


def _bounds(shape: str, numbers: list[int]) -> Rect | None:
    """The rectangle round an area of any shape."""
    if shape.startswith("circ"):
        if len(numbers) != 3:
            return None
        x, y, radius = numbers
        return _rect([x - radius, y - radius, x + radius, y + radius])
    if shape.startswith("poly"):
        if len(numbers) < 6 or len(numbers) % 2:
            return None
        xs, ys = numbers[::2], numbers[1::2]
        return _rect([min(xs), min(ys), max(xs), max(ys)])
    return _rect(numbers)


def _read_markup(markup: str, closed: bool) -> ParsedGraph:
    if len(markup) > 10 * MAX_BOXES:
        check_box_count(sum(1 for _ in _BOX_AREA.finditer(markup)))
    root = parse_html(markup if closed else markup[: markup.rfind(">") + 1])
    parsed = ParsedGraph(boxes=[], ends_early=not closed)
    if root is not None:
        for element in root.iter("map"):
            title = element.get("id") or element.get("name") or ""
            parsed.title = "" if title == "G" else clean(title)
    if root is not None and next(root.iter("area"), None) is not None:
        _read_areas(root, parsed)
    else:  # some versions wrap the lines of a server-side map
        _read_imap_areas(markup, parsed)
    return parsed


def _read_areas(root: _Element, parsed: ParsedGraph) -> None:
    outlines: list[Outline] = []
    numbers_seen: set[int] = set()
    skipped = 0
    for area in root.iter("area"):
        coordinates = _numbers(area.get("coords") or "")
        area_id = area.get("id") or ""
        shape = (area.get("shape") or "").lower()
        href = clean((area.get("href") or "").strip()) or None
        node_id = _NODE_ID.fullmatch(area_id)
        if shape.startswith("poly") and not node_id:
            if ends := _EDGE_ID.fullmatch(area_id):
                outlines.append(Outline((int(ends[1]), int(ends[2])), coordinates))
                continue
            if not href and is_edge_shaped(coordinates):
                outlines.append(Outline(None, coordinates))
                continue
        number = int(node_id[2]) if node_id else None
        rect = _bounds(shape, coordinates)
        if rect is None or number in numbers_seen:
            skipped += 1
            continue
        if node_id:
            numbers_seen.add(int(node_id[2]))
            parsed.numbered_before_cut = node_id[1] == "Node"
        # In a page, only these mark a link through a tag file; in a map file, its `$` does.
        foreign = area.get("target") in ("_parent", "_blank") or area.get("doxygen") is not None
        parsed.boxes.append(
            ParsedBox(
                number=number,
                href=href,
                rect=rect,
                brief=clean_prose(area.get("title") or ""),
                foreign=foreign,
                saved=href is not None and _ABSOLUTE.match(href) is not None,
            )
        )
    check_box_count(len(parsed.boxes))
    parsed.skipped_areas = skipped
    _settle_root(parsed)
    if outlines:
        join_outlines(parsed, outlines)


def _read_imap(text: str) -> ParsedGraph:
    parsed = ParsedGraph(boxes=[])
    _read_imap_areas(text, parsed)
    return parsed


def _read_imap_areas(text: str, parsed: ParsedGraph) -> None:
    for match in _IMAP_AREA.finditer(text):
        shape, numbers = match[1], _numbers(match[3].strip().replace(" ", ","))
        if shape == "circle" and len(numbers) == 4:  # its centre, and a point on it
            numbers = [*numbers[:2], abs(numbers[2] - numbers[0]) or abs(numbers[3] - numbers[1])]
        if rect := _bounds(shape, numbers):
            parsed.boxes.append(ParsedBox(href=clean(match[2]), rect=rect))
            check_box_count(len(parsed.boxes))
    parsed.skipped_areas = len(_IMAP_SHAPE.findall(text)) - len(parsed.boxes)
    _settle_root(parsed, usually_sideways=bool(parsed.boxes))


def _is_sideways(boxes: list[ParsedBox], *, usually: bool) -> bool:
    """Whether the boxes fit only a left-to-right layout; `usually` settles a tie."""
    rects = [box.rect for box in boxes if box.rect]

    def fits(axis: int) -> bool:
        layers = group_by_centre({i: rect[axis] + rect[axis + 2] for i, rect in enumerate(rects)})
        spans = [
            (min(rects[i][axis] for i in layer), max(rects[i][axis + 2] for i in layer))
            for layer in layers
        ]
        # The first layer is the root's, which has no area here.
        return all(
            start - end >= _LAYER_GAP for (_, end), (start, _) in pairwise([(0, 20), *spans])
        )

    across, down = fits(0), fits(1)
    return usually if across == down else across


def _settle_root(parsed: ParsedGraph, *, usually_sideways: bool = False) -> None:
    """Put the root first. Up to Doxygen 1.8.14 it has no area, and neither do externals."""
    boxes = parsed.boxes
    numbered = bool(boxes) and all(box.number is not None for box in boxes)
    root = next((i for i, box in enumerate(boxes) if box.number == 1 and not box.href), None)
    if root is None and boxes and not numbered and not boxes[0].href:
        root = 0
    if root is not None:
        boxes.insert(0, boxes.pop(root))
        return
    parsed.root_drawn = False
    parsed.sideways = not numbered and _is_sideways(boxes, usually=usually_sideways)
    lowest = min((box.number or 0 for box in boxes), default=0)
    boxes.insert(0, ParsedBox(number=min(1, lowest - 1) if numbered else None))
