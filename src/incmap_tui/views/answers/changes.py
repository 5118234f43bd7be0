"""What changed against an older site; or, among loose maps, what two maps share."""

from incmap_tui.analysis.changes import Changes, compare, overlap
from incmap_tui.analysis.costs import Basis
from incmap_tui.analysis.selection import without_globs
from incmap_tui.loading.load import load_site
from incmap_tui.model.errors import UserError
from incmap_tui.model.graph import Edge, Graph
from incmap_tui.model.progress import Progress
from incmap_tui.model.site import Note
from incmap_tui.model.text import first_few
from incmap_tui.settings import basis_of
from incmap_tui.views.answers.common import capped, caveat_rows
from incmap_tui.views.answers.cycles import cycle_rows
from incmap_tui.views.cells import wrap
from incmap_tui.views.links import edge_row, name_span, place_of_drawing, plain_nodes
from incmap_tui.views.navigation import ASK_FOR_PATH, MAP, SITE, Place
from incmap_tui.views.rows import BLANK, Listing, Part, Row, Run, heading
from incmap_tui.views.scene import Scene, Subject
from incmap_tui.views.session import Session

_ASK = Row([("  Type the path of an older site…", "bold")], key=ASK_FOR_PATH)
_GROWN_SHOWN = 10
_MAPS_OFFERED = 200


def _section(title: str, count: int, parts: list[Part]) -> list[Part]:
    return [BLANK, heading(title, count), *parts] if count else []


def _removed_row(changes: Changes, edge: Edge) -> Row:
    old = changes.old
    left = [("  ", ""), name_span(old, edge[0]), (" → ", "dim"), name_span(old, edge[1])]
    still_here = changes.matched.get(edge[0], changes.matched.get(edge[1]))
    return Row(left, key=("removed", edge), node=still_here)


def _removed_file_row(changes: Changes, node: int) -> Row:
    """It leads to a file that used to include it."""
    includer = next(
        (changes.matched[n] for n in changes.old.included_by[node] if n in changes.matched), None
    )
    aside = "" if includer is None else f"was included by {changes.new.labels[includer]}"
    return Row(
        [("  " + changes.old.ids[node], "")], key=("removed", node), node=includer, aside=aside
    )


def _compare(session: Session, old_path: str) -> tuple[Changes, list[Note]]:
    settings = session.settings

    def load(progress: Progress) -> tuple[Graph, Basis, list[Note]]:
        old = load_site([old_path], use_cache=settings.use_cache, progress=progress)
        graph = without_globs(old.graph, settings.exclude)
        return graph, basis_of(settings, old, graph, progress, is_baseline=True), old.troubles

    basis = session.basis()
    old, old_basis, troubles = session.site_wide(("old site", old_path), load, lasting=True)
    changes = session.site_wide(
        ("changes", old_path),
        lambda p: compare(old, old_basis, session.base, basis, p),
        lasting=True,
    )
    return changes, troubles


def _against_site(session: Session, path: str, width: int) -> Listing:
    try:
        changes, troubles = _compare(session, path)
    except UserError as error:
        return Listing([*wrap(str(error), width, "warning"), BLANK, _ASK], "Changes")
    basis, graph = session.basis(), session.base
    parts: list[Part] = [row for line in changes.headlines(basis) for row in wrap(line, width, "")]
    parts += wrap(f"The old side: {first_few(troubles, 1)}", width, "warning") if troubles else []
    parts += caveat_rows(changes.trust, width)
    grown: list[Part] = [
        Row(
            [(f"{g.after - g.before:+8,}  ", "warning"), name_span(graph, g.node)],
            [(f"{g.before:,} → {g.after:,}", "dim")],
            ("grown", g.node),
            node=g.node,
        )
        for g in changes.grown[:_GROWN_SHOWN]
    ]
    parts += _section("Cost grew most", len(grown), grown)
    added, removed, gone = changes.added_includes, changes.removed_includes, changes.removed_files
    parts += _section(
        "Added files",
        len(changes.added_files),
        [Run(changes.added_files, plain_nodes(graph, "added"))],
    )
    parts += _section(
        "Removed files",
        len(gone),
        [*capped((_removed_file_row(changes, n) for n in gone), gone, "diff")],
    )
    parts += _section(
        "Added includes",
        len(added),
        [*capped((edge_row(session, e, "added") for e in added), added, "diff")],
    )
    parts += _section(
        "Removed includes",
        len(removed),
        [*capped((_removed_row(changes, e) for e in removed), removed, "diff")],
    )
    parts += _section(
        "New cycles",
        len(changes.new_cycles),
        [p for c in changes.new_cycles for p in cycle_rows(session, c)],
    )
    return Listing([*parts, BLANK, _ASK], f"Changes since {path}")


def _against_map(session: Session, place: Place, index: int, width: int) -> Listing:
    subjects = Subject(session, place), Subject(session, place_of_drawing(session.site, index))
    graph, headers = session.base, []
    for subject in subjects:
        scene = subject.drawn()
        nodes = (
            [scene.node(item) for item in scene.row_of if item] if isinstance(scene, Scene) else []
        )
        headers.append({graph.ids[node] for node in nodes if node is not None})
    parts: list[Part] = [*wrap("Unnamed boxes cannot be compared.", width)]
    titles = "In both", *(f"Only in {subject.title}" for subject in subjects)
    for title, ids in zip(titles, overlap(*headers), strict=True):
        parts += _section(
            title, len(ids), [Run([graph.by_id[i] for i in ids], plain_nodes(graph, title))]
        )
    return Listing(parts, f"{subjects[0].title} and {subjects[1].title}")


def _offer(session: Session, place: Place, width: int) -> Listing:
    text = (
        "Compare with an older Doxygen folder, or a graph saved by `incmap export`. "
        "`--against OLD` does so from the start."
    )
    parts: list[Part] = [
        *wrap(text, width),
        BLANK,
        _ASK,
    ]
    site, subject = session.site, Subject(session, place)
    if subject.drawing is not None and not site.has_lists and len(site.drawings) > 1:
        parts += [BLANK, heading(f"Or compare {subject.title} with another map")]
        for index in range(min(len(site.drawings), _MAPS_OFFERED)):
            if index != subject.drawing:
                link = Place("changes", place.subject, place.direction, (MAP, str(index)))
                parts.append(
                    Row([("  " + site.drawing_title(index), "")], key=(MAP, index), link=link)
                )
    elif not site.has_lists and len(site.drawings) > 1:
        parts += [BLANK, *wrap("To compare two maps, open one of them first.", width)]
    return Listing(parts, "Changes")


def build(session: Session, place: Place, width: int) -> Listing:
    kind, other = place.args or ("", "")
    if kind == SITE:
        return _against_site(session, other, width)
    if kind == MAP and int(other) < len(session.site.drawings):
        return _against_map(session, place, int(other), width)
    return _offer(session, place, width)
