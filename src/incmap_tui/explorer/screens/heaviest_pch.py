"""A view of the heaviest files: those to precompile, and what that was measured to save."""

import os

from incmap_tui.explorer.content.base import Caption
from incmap_tui.explorer.content.lines import Name
from incmap_tui.explorer.content.listing import Listing, Part
from incmap_tui.explorer.content.rows import BLANK, Row, RowKey, heading, note, wrap, wrap_at_most
from incmap_tui.explorer.interface import keys
from incmap_tui.explorer.interface.links import SaveText
from incmap_tui.explorer.interface.screen import PaneContext
from incmap_tui.explorer.panes.row_builders import action_row
from incmap_tui.export.pch_files import build_lines, header_text
from incmap_tui.model.pch import HIDES_INCLUDES, PchGroup
from incmap_tui.model.text import from_here
from incmap_tui.model.units import time_change
from incmap_tui.queries.costs import find_costs
from incmap_tui.queries.pch import advise_pch
from incmap_tui.queries.scope import Scope, project_wide
from incmap_tui.queries.source import open_source_text

_OFFER = (
    "The headers that most source files read can be compiled once for all of them. Choosing "
    "them takes up to three builds, in a temporary folder. You can browse meanwhile."
)


@project_wide
def _nodes_by_file(scope: Scope) -> dict[str | None, int]:
    text = scope.ask(open_source_text)
    return {text.file_of(node): node for node in scope.graph.nodes()}


def _save_row(title: str, name: str, text: str) -> Row:
    return Row([(f"  {title}…", "bold")], key=RowKey("save", name), link=SaveText(name, text))


def _header_rows(page: PaneContext, group: PchGroup, place: int) -> list[Row]:
    workspace = page.workspace
    nodes = workspace.require(_nodes_by_file)
    costs = workspace.if_ready(find_costs, workspace.graph)
    changes = dict.fromkeys(group.to_add, "add") | dict.fromkeys(group.to_drop, "drop")
    rows = []
    for header in dict.fromkeys([*group.headers, *group.to_drop]):
        node = nodes.get(header.path)
        share = f"{costs.share(node):.1%}" if costs and node is not None else ""
        rows.append(
            Row(
                [(f"{share:>8}  ", "dim"), (Name(header.spelling), "")],
                [(changes.get(header, ""), "key")],
                key=RowKey(place, header.path),
                node=node,
            )
        )
    return [note(f"{'share':>8}  header"), *rows]


def _group_parts(page: PaneContext, group: PchGroup, place: int) -> list[Part]:
    name, top = group.file_name, page.workspace.project.checkout
    path = from_here(os.path.join(top, name))  # the header's paths and the lines start from there
    change = time_change(group.seconds_before, group.seconds_after)
    parts: list[Part] = [
        heading(group.present or name),
        *wrap(f"For {group.title}: {change}", page.width, ""),
        _save_row("Write the header", path, header_text(group, top)),
    ]
    if lines := build_lines(group, top):
        text = "".join(f"{line}\n" for line in lines)
        title = "Write the lines for the build"
        parts.append(_save_row(title, f"{name.partition('.')[0]}-lines.txt", text))
    parts += _header_rows(page, group, place)
    for source, cause in group.skipped.items():
        parts += wrap_at_most(f"Skip {source}: {cause}", page.width, 2, "likely")
    return [*parts, BLANK]


def pch_listing(page: PaneContext, caption: Caption) -> Listing:
    """It starts no compiler: only the action does."""
    workspace = page.workspace
    if not workspace.was_asked(advise_pch):
        start = action_row(keys.PRECOMPILE, "Choose a precompiled header")
        return Listing([*wrap(_OFFER, page.width, ""), BLANK, start], caption)
    advice = workspace.require(advise_pch)
    parts: list[Part] = [*wrap(advice.verdict, page.width, "bold"), BLANK]
    for place, group in enumerate(advice.groups):
        parts += _group_parts(page, group, place)
    remarks = [f"Left out {name}: {cause}." for name, cause in advice.left_out.items()]
    for text in (*([HIDES_INCLUDES] if advice.groups else []), *advice.notes, *remarks):
        parts += wrap(text, page.width)
    return Listing(parts, caption)
