"""The panes at one moment. Drawing them changes nothing."""

from typing import NamedTuple

from incmap_tui.explorer.content.base import PaneView
from incmap_tui.explorer.interface.screen import Pane
from incmap_tui.explorer.state.session import Explorer


class Frame(NamedTuple):
    panes: dict[Pane, PaneView]
    focus: Pane
    remark: str  # on the main pane's row, in place of its footnote
    tree_width: int  # that the tree would like


def layout_hints(explorer: Explorer) -> frozenset[str]:
    """For the stylesheet, besides the panes and the focus."""
    place, workspace = explorer.place, explorer.workspace
    shows_source = place.screen.shows_source and workspace.has_text
    hints = {
        "source-below": shows_source and place.focus != Pane.DETAIL,
        "detail-below": shows_source and place.focus == Pane.DETAIL,
        "needs-width": place.screen.needs_width and place.focus != Pane.DETAIL,
        "few-maps": workspace.has_loose_maps,
    }
    return frozenset(hint for hint, holds in hints.items() if holds)


def next_frame(explorer: Explorer) -> Frame:
    """After anything has changed: ask for what the panes need now, and let go of the rest."""
    explorer.workspace.proof_queue.check_before_showing()
    explorer.build_panes()
    row = explorer.panes[Pane.MAIN].row
    frame = Frame(
        panes=explorer.panes,
        focus=explorer.place.focus,
        remark=explorer.place.screen.remark_on(explorer.workspace, row) if row else "",
        tree_width=explorer.tree.wanted_width,
    )
    explorer.workspace.tasks.end_unwanted_view_work()
    return frame
