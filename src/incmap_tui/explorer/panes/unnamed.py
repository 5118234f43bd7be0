"""What can be said of the boxes that are no node of the project."""

from dataclasses import replace

from incmap_tui.explorer.background.tasks import Pending
from incmap_tui.explorer.background.workspace import Workspace
from incmap_tui.explorer.content.base import Caption
from incmap_tui.explorer.content.lines import Name, Span
from incmap_tui.explorer.content.listing import Listing, Part
from incmap_tui.explorer.content.rows import BLANK, Row, RowKey, heading, note, wrap
from incmap_tui.explorer.interface import keys
from incmap_tui.explorer.interface.screen import PaneContext
from incmap_tui.explorer.panes.row_builders import link_to_drawing, link_to_node
from incmap_tui.model.text import count_of
from incmap_tui.queries.graph_view import GraphView
from incmap_tui.queries.unnamed import Guess, UnnamedIncludes, guesses_for, list_guesses, size_hint

UNNAMED = "unnamed"  # the section of the keys of their folds
_KEY_WAIT = 2.0  # seconds
_WHAT_THEY_ARE = "Doxygen had no page to link to: usually a system or third-party header."


def row_title(view: GraphView, number: int) -> str:
    is_added = view.has_added_row and number == len(view.rows) - 1
    return "Left out of the map" if is_added else f"Row {number + 1}"


def source_hint_rows(workspace: Workspace, width: int) -> list[Row]:
    if workspace.project.checkout:
        return []
    return wrap(
        f"A checkout names the unnamed headers: press {keys.SOURCE}, or give --source DIR.", width
    )


def _neighbour_rows(view: GraphView, items: list[int], title: str) -> list[Part]:
    rows: list[Part] = []
    for item in items:
        if (node := view.node(item)) is not None:
            link = link_to_node(view.graph, node)
            key = RowKey(title, view.graph.keys[node])
            rows.append(Row([("  " + view.label(item), "")], key=key, link=link, node=node))
    return [heading(title), *rows] if rows else []


def describe_unnamed(page: PaneContext, view: GraphView, item: int) -> list[Part]:
    parts: list[Part] = []
    box = view.box(item)
    is_blank = view.is_unnamed(item) and not box.href
    if box.fits:
        title = "Fits, most probable first" if len(box.fits) > 1 else "Its size fits"
        parts += [heading(title), *wrap(" ".join(f"<{name}>" for name in box.fits), page.width, "")]
    elif hint := size_hint(box, 2 * page.width):
        parts += wrap(f"By its size: {hint}.", page.width, "")
    elif is_blank:
        parts += wrap(_WHAT_THEY_ARE, page.width)
    above, below = view.direction.flipped.words, view.direction.words
    parts += _neighbour_rows(view, list(view.above[item]), above.capitalize())
    parts += _neighbour_rows(view, list(view.below[item]), below.capitalize())
    return [*parts, BLANK, *source_hint_rows(page.workspace, page.width)] if is_blank else parts


def unnamed_rows(page: PaneContext, node: int, unnamed: UnnamedIncludes) -> list[Row]:
    """For the end of a file's list of includes: a count, which opens to what their sizes fit."""
    view, direct = unnamed.view, unnamed.direct
    if not (view and direct):
        return []
    text = f"{len(direct):,} unnamed"
    hints = list(filter(None, (size_hint(view.box(item), page.width - 4) for item in direct)))
    if not hints:
        return [note(f"  {text}")]
    fold = RowKey(UNNAMED, page.workspace.graph.keys[node])
    is_open = fold in page.toggled
    top = Row([(f"{'▾' if is_open else '▸'} {text}", "dim")], key=fold, fold=fold)
    top.folded = not is_open
    return [top, *(note(f"    {hint}") for hint in hints if is_open)]


def describe_fold(page: PaneContext, view: GraphView, items: list[int]) -> Listing:
    includers = list(dict.fromkeys(parent for item in items for parent in view.above[item]))
    text = _WHAT_THEY_ARE
    if any(view.box(item).fits for item in items):
        text += f" {keys.FOLD} lists what their sizes fit."
    parts = _neighbour_rows(view, includers, view.direction.flipped.words.capitalize())
    parts += [BLANK, *wrap(text, page.width), BLANK, *source_hint_rows(page.workspace, page.width)]
    return Listing(parts, Caption(count_of(len(items), "unnamed header")))


def _guess_row(workspace: Workspace, alike: list[Guess], *, names_map: bool) -> Row:
    project, guess = workspace.project, alike[0]
    view = guess.view
    fold = RowKey(UNNAMED, row_title(view, view.row_of[guess.item]))
    link = link_to_drawing(project, guess.drawing)
    left: list[Span] = [(f"<{guess.header}>?", "likely"), (" from ", "dim")]
    left.append((Name(guess.includer), ""))
    maps = {each.drawing for each in alike}
    if names_map and len(maps) > 1:
        left.append((f", in {len(maps):,} maps", "dim"))
    elif names_map:
        left += [(", in the map of ", "dim"), (Name(project.drawing_title(guess.drawing)), "dim")]
    return Row(
        left,
        key=RowKey("guess", (guess.drawing, guess.item, guess.header)),
        link=replace(link, cursor=guess.item, opened=frozenset([fold])),
    )


def guess_rows(workspace: Workspace, width: int, drawing: int | None, query: str) -> list[Row]:
    """The unnamed boxes whose size fits the header that is typed: of one drawing, or of all."""
    try:
        guesses = guesses_for(workspace.wait_for(_KEY_WAIT, list_guesses), query)
    except Pending:
        return []
    alike: dict[tuple[str, str], list[Guess]] = {}
    for guess in guesses:
        if drawing in (None, guess.drawing):
            alike.setdefault((guess.header, guess.includer), []).append(guess)
    rows = [_guess_row(workspace, found, names_map=drawing is None) for found in alike.values()]
    if not rows:
        return []
    title = note("Guesses, by unnamed headers' widths", "heading")
    return [title, *rows, BLANK, *source_hint_rows(workspace, width)]
