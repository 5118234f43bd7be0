"""Which graphs a site has, whose they are, and which way they point."""

import os
import re
from collections import defaultdict

from incmap_tui.model.errors import FormatError
from incmap_tui.model.graph import Direction
from incmap_tui.model.progress import Progress, with_progress
from incmap_tui.model.text import base_name, clean, ends_with_path
from incmap_tui.sources.doxygen import origins, stems
from incmap_tui.sources.doxygen.parsers import content_type
from incmap_tui.sources.doxygen.parsers.parsed_graph import ParsedGraph
from incmap_tui.sources.doxygen.site_builder import FileRecord, GraphFile, InputKind, SiteBuilder
from incmap_tui.sources.doxygen.site_files import file_and_twin, graph_role

Role = tuple[str | None, Direction | None]  # the root's stem and the direction, where known
_MAP_TITLE = re.compile(rb'<map id="([^"]*)"')


def list_graph_files(site: SiteBuilder, progress: Progress) -> None:
    graphs = site.inputs.graphs
    for name, (stem, direction, page) in site.shown_graphs.items():
        if name not in graphs:
            site.graph_files.append(
                GraphFile(file=page, direction=direction, root=stem, embedded_as=name)
            )
    twins: dict[str, str] = {}
    for name, files in with_progress(sorted(graphs.items()), "Listing maps", progress):
        file, twin = file_and_twin(files)
        if name in site.shown_graphs:
            stem, direction, _ = site.shown_graphs[name]
            site.graph_files.append(GraphFile(file=file, direction=direction, root=stem, twin=twin))
        elif role := graph_role(name):
            site.graph_files.append(
                GraphFile(file=file, direction=role.direction, root=role.stem, twin=twin)
            )
        else:
            twins[file] = twin
            with site.noting_errors(file, expected=False):
                _read_unknown_graph(site, name, file)
    pages_known = _short_named_pages(site)
    unmatched = [
        graph_file
        for file, parsed in site.loose
        if (graph_file := _loose_graph_file(site, file, parsed, pages_known))
    ]
    for graph_file in unmatched:
        graph_file.twin = twins.get(graph_file.file, "")
    site.loose = []
    _warn_of_mixed_runs(site, unmatched)
    _match_roots(site, unmatched)
    site.graph_files += unmatched
    _mark_stale(site)


def _read_unknown_graph(site: SiteBuilder, name: str, file: str) -> None:
    if stems.is_hashed(name) and file not in site.inputs.named:
        start = stems.decode_start(name) or ""
        if "<" in start or "::" in start:  # a class's name
            site.inputs.other_graphs += 1
            return
    if stems.is_short(name) and file not in site.inputs.named:
        # Most of these are class and call graphs, and the first line says so.
        title = _MAP_TITLE.match(site.content(file, head=1024))
        if (
            title
            and title[1] != b"G"
            and not (
                b"/" in title[1] or content_type.looks_like_file(title[1].decode(errors="replace"))
            )
        ):
            site.inputs.other_graphs += 1
            return
    site.loose += [(file, parsed) for parsed in content_type.parse_graphs(site.content(file))]


def _graph_name(file: str) -> str:
    return clean(base_name(file).partition(".")[0])


def _loose_graph_file(
    site: SiteBuilder, file: str, parsed: ParsedGraph, pages_known: set[int]
) -> GraphFile | None:
    name = _graph_name(file)
    role = None if parsed.position or parsed.origin == origins.XML else graph_role(name)
    if not (role or parsed.origin == origins.XML or content_type.is_include_graph(parsed)):
        if stems.decode(name) is None and file not in site.inputs.named:
            site.inputs.other_graphs += 1
        else:
            cause = "a class, call or directory graph, not an include graph"
            if len(parsed.boxes) == 1 and not parsed.root_drawn:
                cause = "a map with no usable area"
            site.note_error(file, FormatError(cause), expected=False)
        return None
    root: str | None = None
    direction: Direction | None = None
    if role:
        root, direction = role
    elif stems.is_short(name):
        root, direction = _role_from_number(site, int(name[1:]), parsed, pages_known)
    elif stems.is_hashed(name):
        root, direction = _role_from_hash(name, parsed)
    if direction is None:
        direction = content_type.direction_of(parsed)
    return GraphFile(
        file=file,
        direction=direction or Direction.INCLUDES,
        root=root or parsed.boxes[0].stem,
        position=parsed.position,
        can_be_shown=parsed.origin != origins.XML,
        title=parsed.title,
        direction_guessed=direction is None,
        parsed=parsed,
    )


def _short_named_pages(site: SiteBuilder) -> set[int]:
    boxes = (box for _, parsed in site.loose for box in parsed.boxes)
    known = {*site.files, *(box.stem or "" for box in boxes)}
    return {int(stem[1:]) for stem in known if stems.is_short(stem)}


def _role_from_number(
    site: SiteBuilder, number: int, parsed: ParsedGraph, pages_known: set[int]
) -> Role:
    """With SHORT_NAMES a file takes three numbers in a row: its page, then its two graphs."""

    def page(direction: Direction) -> str:
        return f"a{number - 1 - direction:05}"

    for direction in Direction:
        on_disk = (site.full_path(page(direction) + end) for end in (".html", ".xhtml"))
        if number - 1 - direction in pages_known or any(map(os.path.isfile, on_disk)):
            return page(direction), direction
    shown = content_type.direction_of(parsed)
    return None if shown is None else page(shown), shown


def _role_from_hash(name: str, parsed: ParsedGraph) -> Role:
    title = base_name(parsed.title)
    for keep_case in (True, False):
        for direction, suffix in stems.GRAPH_SUFFIXES.items():
            if stems.encode(title, keep_case=keep_case, suffix=suffix) == name:
                return stems.encode(title, keep_case=keep_case), direction
    return None, None


def _warn_of_mixed_runs(site: SiteBuilder, graph_files: list[GraphFile]) -> None:
    """Serial numbers are dealt anew in each run, and only pages say which maps are current."""
    if site.has_lists:
        return
    seen: set[tuple[str, Direction]] = set()
    for graph_file in graph_files:
        if (
            stems.is_short(_graph_name(graph_file.file))
            and (graph_file.title, graph_file.direction) in seen
        ):
            cause = (
                f"a second graph of {graph_file.title}: if runs of Doxygen are mixed here, "
                "names may be wrong"
            )
            site.warn(graph_file.file, cause)
            return
        seen.add((graph_file.title, graph_file.direction))


def _match_roots(site: SiteBuilder, graph_files: list[GraphFile]) -> None:
    """A root has no href, so a map under a name of the user's is tied to its file by its title."""
    graph_files = [graph_file for graph_file in graph_files if graph_file.root is None]
    if not graph_files:
        return
    linked = {
        box.stem
        for graph_file in graph_files
        if graph_file.parsed
        for box in graph_file.parsed.boxes
    }
    known = {
        *site.files,
        *(stem for stem in linked if stem),
        *(s.root for s in site.graph_files if s.root),
    }
    by_name: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for stem in sorted(known):
        file = site.files.get(stem)
        shown = (file.shown if file else stems.decode(stem)) or ""
        by_name[base_name(shown)].append((shown, stem))
    keep_case = not any(map(stems.escapes_capitals, known))
    taken: set[str] = set()
    key_of: dict[str, str] = {}
    for graph_file in graph_files:
        assert graph_file.parsed is not None
        title = graph_file.title
        if not title:
            continue
        if title not in key_of:
            own_boxes = {box.stem for box in graph_file.parsed.boxes}
            fits = [
                (len(shown), stem)
                for shown, stem in by_name[base_name(title)]
                if ends_with_path(title, shown) and stem not in own_boxes and stem not in taken
            ]
            stem = max(fits)[1] if fits else stems.encode(base_name(title), keep_case=keep_case)
            if not fits and (stem in taken or stem in own_boxes or stem in site.files):
                stem = "=" + title
                site.files[stem] = FileRecord(key=stem)
            taken.add(stem)
            key_of[title] = stem
        graph_file.root = key_of[title]


def _mark_stale(site: SiteBuilder) -> None:
    """Doxygen never deletes a graph, so one that no page shows may be from an earlier run."""
    pages_read = site.read[InputKind.PAGE]
    if not (pages_read or site.left_over):
        return
    shown = {(stem, direction): name for name, (stem, direction, _) in site.shown_graphs.items()}
    roots = {graph_file.root for graph_file in site.graph_files}
    orphans = roots - site.files.keys() - site.left_over
    # With only a few pages among many maps, it is the pages that are missing.
    mostly_pages = site.inputs.browsed and pages_read > len(orphans)
    for graph_file in site.graph_files:
        name = _graph_name(graph_file.file)
        if graph_file.embedded_as or (
            graph_file.root and shown.get((graph_file.root, graph_file.direction)) == name
        ):
            continue
        if graph_file.parsed and graph_file.parsed.origin == origins.XML:
            continue
        file = site.files.get(graph_file.root or "")
        is_of_gone_file = graph_file.root in site.left_over
        graph_file.stale = file.documented if file else mostly_pages or is_of_gone_file
        if graph_file.stale and (file is None or stems.is_short(name)):
            graph_file.title = graph_file.title or stems.decode(graph_file.root or "") or ""
            graph_file.root = None  # serial numbers are dealt anew in each run
