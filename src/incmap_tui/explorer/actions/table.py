"""The one table of keys. Bindings, footer, help, palette and manual all come from it."""

from collections.abc import Callable
from functools import partial

from incmap_tui.explorer.actions import (
    Action,
    cursor,
    follow,
    inputs,
    outside,
    patch,
    plan,
    proofs,
    view,
)
from incmap_tui.explorer.background.tasks import Pending
from incmap_tui.explorer.background.workspace import Workspace
from incmap_tui.explorer.content.rows import Link
from incmap_tui.explorer.interface import keys
from incmap_tui.explorer.interface.keys import Key
from incmap_tui.explorer.interface.links import OpenMap, RunAction, SaveText, ShowNames, ShowUse
from incmap_tui.explorer.interface.requests import ActionResult, Control, Hint, Picker, Request
from incmap_tui.explorer.interface.screen import Screen
from incmap_tui.explorer.panes.palette import pick_action
from incmap_tui.explorer.screens.cuts import CutsScreen, CutsView
from incmap_tui.explorer.screens.heaviest import COMMITS_ORDER, UNINCLUDED_VIEW, HeaviestScreen
from incmap_tui.explorer.screens.names import NamesScreen
from incmap_tui.explorer.screens.registry import SCREENS
from incmap_tui.explorer.screens.source import SourceScreen
from incmap_tui.explorer.state.session import Explorer
from incmap_tui.model.errors import UserError

_NOT_IN_PALETTE = {
    *cursor.ACTIONS,
    *(keys.FOLLOW, keys.BACK, keys.FORWARD, keys.ESCAPE, keys.PALETTE, keys.REPAINT, keys.SUSPEND),
}


def _open_screen(screen: type[Screen], explorer: Explorer) -> ActionResult:
    return screen.open(explorer.key_context())


def _palette(workspace: Workspace) -> Picker:
    """It lists the questions first, and leaves out the keys that only move or close."""
    order = "Ask", "Inputs", "What if", "View", "Do", "Move"
    listed = [key for title in order for key in SECTIONS[title] if key not in _NOT_IN_PALETTE]
    offered = [key for key in listed if is_offered(key, workspace)]
    return pick_action(offered, [key for key in listed if key not in offered])


SECTIONS: dict[str, dict[Key, Action]] = {
    "Ask": {
        keys.INCLUDERS: follow.show_includers,
        **{screen.key: partial(_open_screen, screen) for screen in SCREENS if screen.key},
        keys.UNUSED: lambda explorer: CutsScreen(CutsView.UNUSED),
        keys.UNINCLUDED: lambda explorer: HeaviestScreen(UNINCLUDED_VIEW),
        keys.CHURN: lambda explorer: HeaviestScreen(COMMITS_ORDER),
    },
    "Move": follow.ACTIONS | cursor.ACTIONS,
    "View": view.ACTIONS,
    "What if": plan.ACTIONS | proofs.ACTIONS | patch.ACTIONS,
    "Inputs": inputs.ACTIONS,
    "Do": {
        **outside.ACTIONS,
        keys.PALETTE: lambda explorer: _palette(explorer.workspace),
        keys.HELP: lambda explorer: Control.HELP,
        keys.REPAINT: lambda explorer: Control.REPAINT,
        keys.SUSPEND: lambda explorer: Control.SUSPEND,
        keys.QUIT: plan.quit_explorer,
    },
}
KEYS = {key.action: key for section in SECTIONS.values() for key in section}
_SCREEN_OF = {screen.key.action: screen for screen in SCREENS if screen.key}
_ACTIONS = {key.action: run for section in SECTIONS.values() for key, run in section.items()}


def is_offered(key: Key, workspace: Workspace) -> bool:
    screen = _SCREEN_OF.get(key.action)
    return key.can_work(workspace) and not (screen and screen.why_empty(workspace))


def footer_keys(screen: Screen, workspace: Workspace) -> list[Key]:
    """Those that can work on this input, worded for this screen."""
    found = []
    for action, _, label in (entry.partition(":") for entry in screen.footer):
        key = KEYS[action]
        if is_offered(key, workspace):
            meaning = screen.meanings.get(action, key.meaning)
            found.append(key._replace(label=label or key.label, meaning=meaning))
    return found


def carry_out(explorer: Explorer, outcome: ActionResult) -> Request | None:
    """Follow links until only what the terminal must do is left. May raise `UserError`."""
    while isinstance(outcome, RunAction):
        outcome = _ACTIONS[outcome.action](explorer)
    if isinstance(outcome, SaveText):
        return outside.save_text(explorer, outcome)
    if isinstance(outcome, ShowUse):
        outcome = SourceScreen(outcome.file, outcome.line, outcome.name, outcome.declarer)
    elif isinstance(outcome, ShowNames):
        outcome = NamesScreen(outcome.header, outcome.name)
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
