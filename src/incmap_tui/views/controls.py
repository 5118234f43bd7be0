"""Keys, pasted text and the mouse, passed to the open prompt or to an action."""

from incmap_tui.model.errors import UserError
from incmap_tui.model.text import clean_prose
from incmap_tui.views.actions import ask, move, outside, plan
from incmap_tui.views.effects import Effect, Quit
from incmap_tui.views.explorer import Explorer, Prompt
from incmap_tui.views.keys import ACTION_OF
from incmap_tui.views.navigation import Pane

ACTIONS = move.ACTIONS | ask.ACTIONS | plan.ACTIONS | outside.ACTIONS
_MOVES_IN_PROMPT = {
    "up": "up",
    "down": "down",
    "ctrl+p": "up",
    "ctrl+n": "down",
    "pageup": "page_up",
    "pagedown": "page_down",
}
_MAX_INPUT = 1024
_WHEEL_ROWS = 3


def press(explorer: Explorer, key: str) -> Effect | None:
    """`key` is a printable character, or a name such as "enter" or "ctrl+d"."""
    explorer.jobs.give_way()
    explorer.touched = True
    explorer.message = None
    try:
        if explorer.prompt:
            return _press_in_prompt(explorer, explorer.prompt, key)
        action = ACTION_OF.get("space" if key == " " else key)
        return ACTIONS[action](explorer) if action else None
    except UserError as error:
        explorer.say(str(error), "warning")
        return None


def _edit(prompt: Prompt, text: str) -> None:
    prompt.text = text[:_MAX_INPUT]
    prompt.on_edit(prompt.text)


def _press_in_prompt(explorer: Explorer, prompt: Prompt, key: str) -> Effect | None:
    if key == "ctrl+c" and prompt.one_key:
        return Quit()
    if key in ("escape", "ctrl+c"):
        explorer.prompt = None
        prompt.on_cancel()
    elif key == "enter" or prompt.one_key:
        explorer.prompt = None
        try:
            return prompt.on_accept(key.lower() if prompt.one_key else prompt.text)
        except UserError:
            explorer.prompt = prompt  # so that the path can be mended
            raise
    elif key in _MOVES_IN_PROMPT:
        ACTIONS[_MOVES_IN_PROMPT[key]](explorer)
    elif key == "backspace":
        _edit(prompt, prompt.text[:-1])
    elif key in ("ctrl+u", "ctrl+w"):
        _edit(prompt, "")
    elif len(key) == 1:
        _edit(prompt, prompt.text + key)
    return None


def paste(explorer: Explorer, text: str) -> None:
    if explorer.prompt and not explorer.prompt.one_key:
        _edit(explorer.prompt, explorer.prompt.text + clean_prose(text))


def click(explorer: Explorer, pane: Pane, y: int, *, double: bool) -> Effect | None:
    """`y` counts from the pane's top border."""

    if pane not in explorer.areas() or (explorer.prompt and pane != explorer.place.focus):
        return None
    explorer.message, explorer.touched = None, True
    listing, index = explorer.cursor(pane).listing, explorer.place.spot(pane).scroll + y - 1
    rows = explorer.rows_shown.get(pane, 0)
    explorer.amend(focus=pane)
    if not (1 <= y <= rows and index < len(listing) and listing[index].key is not None):
        return None
    explorer.put_cursor(pane, index)
    return press(explorer, "enter") if double else None


def wheel(explorer: Explorer, pane: Pane, step: int) -> None:
    if pane in explorer.areas():
        explorer.move_cursor(step * _WHEEL_ROWS, pane)
