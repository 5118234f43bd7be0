"""The one table of keys. Bindings, footer, help, palette and manual all come from it."""

from collections.abc import Callable
from functools import partial

from incmap_tui.explorer.actions import Action, cursor, follow, inputs, outside, plan, proofs, view
from incmap_tui.explorer.actions.gaps import explain_gaps
from incmap_tui.explorer.background.tasks import Pending
from incmap_tui.explorer.content.rows import Link
from incmap_tui.explorer.interface import keys
from incmap_tui.explorer.interface.keys import Key
from incmap_tui.explorer.interface.links import OpenMap, RunAction
from incmap_tui.explorer.interface.requests import ActionResult, Control, Hint, Request
from incmap_tui.explorer.interface.screen import Screen
from incmap_tui.explorer.screens.registry import SCREENS
from incmap_tui.explorer.state.session import Explorer
from incmap_tui.model.errors import UserError


def _open_screen(screen: type[Screen], explorer: Explorer) -> ActionResult:
    return screen.open(explorer.key_context())


SECTIONS: dict[str, dict[Key, Action]] = {
    "Ask": {
        keys.INCLUDERS: follow.show_includers,
        **{screen.key: partial(_open_screen, screen) for screen in SCREENS if screen.key},
        keys.GAPS: explain_gaps,
    },
    "Move": follow.ACTIONS | cursor.ACTIONS,
    "View": view.ACTIONS,
    "What if": plan.ACTIONS | proofs.ACTIONS,
    "Inputs": inputs.ACTIONS,
    "Do": {
        **outside.ACTIONS,
        keys.PALETTE: lambda explorer: Control.PALETTE,
        keys.HELP: lambda explorer: Control.HELP,
        keys.REPAINT: lambda explorer: Control.REPAINT,
        keys.SUSPEND: lambda explorer: Control.SUSPEND,
        keys.QUIT: plan.quit_explorer,
    },
}
KEYS = {key.action: key for section in SECTIONS.values() for key in section}
_ACTIONS = {key.action: run for section in SECTIONS.values() for key, run in section.items()}


def footer_keys(screen: Screen, *, has_build: bool) -> list[Key]:
    entries = (entry.partition(":") for entry in screen.footer_for(has_build=has_build))
    return [
        KEYS[action]._replace(label=label or KEYS[action].label) for action, _, label in entries
    ]


def carry_out(explorer: Explorer, outcome: ActionResult) -> Request | None:
    """Follow links until only what the terminal must do is left. May raise `UserError`."""
    while isinstance(outcome, RunAction):
        outcome = _ACTIONS[outcome.action](explorer)
    if isinstance(outcome, OpenMap):
        follow.open_map(explorer, outcome)
    elif isinstance(outcome, Screen):
        explorer.open_screen(outcome)
    elif not isinstance(outcome, Link):
        return outcome
    return None


def respond(explorer: Explorer, act: Callable[[], ActionResult]) -> Request | None:
    """To one thing that the user did. What goes wrong becomes the status line's message."""
    explorer.pacer.note_key()
    explorer.touched, explorer.message = True, None
    try:
        return carry_out(explorer, act())
    except Hint as hint:
        explorer.show_message(str(hint), "dim")
    except UserError as error:
        explorer.show_message(str(error), "warning")
    except Pending:
        explorer.show_message("That is still being worked out; try again soon.", "dim")
    return None
