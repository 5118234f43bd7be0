"""The one table of keys. Input, the footer, the help screen and docs/keys.md all come from it."""

from typing import NamedTuple

from incmap_tui.views.navigation import Screen


class Binding(NamedTuple):
    action: str
    keys: tuple[str, ...]
    label: str
    meaning: str


SECTIONS = {
    "Ask": (
        Binding("why", ("w",), "why", "Why is it included? The chain, and what frees it"),
        Binding("summary", ("s",), "summary", "Summary of the site, with ways to every answer"),
        Binding("top", ("t",), "heaviest", "Heaviest files"),
        Binding("cuts", ("c",), "cuts", "What to cut: includes ranked by what they save"),
        Binding("cycles", ("o",), "cycles", "Cycles"),
        Binding("dirs", ("d",), "folders", "Which folder includes which"),
        Binding("changes", ("D",), "changes", "Changes against an older site, or another map"),
        Binding("flip", ("i",), "flip", "Flip to included-by (a change's impact) and back"),
        Binding("holders", ("m",), "maps", "The maps that hold this file"),
        Binding("sources", ("S",), "sources", "What was read, what was skipped and why"),
    ),
    "Move": (
        Binding("follow", ("enter",), "follow", "Follow: open the file or line under the cursor"),
        Binding("back", ("backspace", "H"), "back", "Back"),
        Binding("forward", ("L",), "forward", "Forward"),
        Binding("find", ("f", "ctrl+p"), "find", "Fuzzy jump to any file (smart case)"),
        Binding("filter", ("/",), "filter", "Filter this pane"),
        Binding("next_pane", ("tab",), "pane", "Next pane"),
        Binding("previous_pane", ("shift+tab",), "pane", "Previous pane"),
        Binding("down", ("down", "j"), "down", "Down"),
        Binding("up", ("up", "k"), "up", "Up"),
        Binding("left", ("left", "h"), "left", "Close a fold, or go to the pane before"),
        Binding("right", ("right", "l"), "right", "Open a fold, or go to the pane after"),
        Binding("first", ("g", "home"), "first", "First row"),
        Binding("last", ("G", "end"), "last", "Last row"),
        Binding("page_down", ("pagedown", "ctrl+f"), "page", "Page down"),
        Binding("page_up", ("pageup", "ctrl+b"), "page", "Page up"),
        Binding("half_down", ("ctrl+d",), "half page", "Half a page down"),
        Binding("half_up", ("ctrl+u",), "half page", "Half a page up"),
        Binding("escape", ("escape",), "close", "Clear the filter, close, or cancel; never quits"),
    ),
    "View": (
        Binding(
            "vary",
            ("v",),
            "group",
            "Group by row, depth or tree; in answers, vary the list",
        ),
        Binding("full", ("a",), "all", "The full graph instead of Doxygen's drawing"),
        Binding("hide", (".",), "hide", "Hide or show unnamed and external boxes"),
        Binding("fold", ("space",), "fold", "Open or close a fold"),
    ),
    "What if": (
        Binding("cut", ("x",), "cut", "Cut this include, or restore it; no file changes"),
        Binding("keep", ("K",), "keep", "Mark this include as must keep"),
        Binding("undo", ("u",), "undo", "Undo the last change to the plan"),
        Binding("save", ("P",), "save", "Keep the plan in a file"),
        Binding("checklist", ("M",), "checklist", "Export the plan as a Markdown checklist"),
    ),
    "Do": (
        Binding("edit", ("e",), "edit", "Open the #include line in $VISUAL or $EDITOR"),
        Binding("copy", ("y",), "copy", "Copy the path (OSC 52)"),
        Binding("reload", ("R",), "reload", "Reload after a Doxygen run"),
        Binding("help", ("?",), "help", "Help"),
        Binding("quit", ("q", "ctrl+c"), "quit", "Quit"),
    ),
}
BINDINGS = {binding.action: binding for section in SECTIONS.values() for binding in section}
ACTION_OF = {key: binding.action for binding in BINDINGS.values() for key in binding.keys}

ANSWER_TABS: tuple[Screen, ...] = ("summary", "top", "cuts", "cycles", "dirs", "changes")

# Most wanted first: a narrow footer drops from the end. A colon gives another label.
_FOOTERS: dict[Screen, tuple[str, ...]] = {
    "map": (
        "follow",
        "back",
        "flip",
        "why",
        "find",
        "filter",
        "next_pane",
        "vary",
        "hide",
    ),
    "why": ("follow", "back", "cut", "edit", "keep", "undo"),
    "top": ("follow", "back", "vary:sort", "why", "filter"),
    "cuts": (
        "cut",
        "keep",
        "undo",
        "edit",
        "save",
        "checklist",
        "back",
        "vary:hide own headers",
        "follow",
    ),
    "cycles": ("follow", "back", "cut", "edit"),
    "dirs": ("follow", "back", "vary:depth", "filter"),
    "help": ("escape", "down", "filter"),
}

_KEY_NAMES = {"pagedown": "PgDn", "pageup": "PgUp", "escape": "Esc", "shift+tab": "Shift-Tab"}


def key_name(key: str) -> str:
    if key.startswith("ctrl+"):
        return "Ctrl-" + key[-1].upper()
    return _KEY_NAMES.get(key) or (key if len(key) == 1 else key.capitalize())


def key_for(action: str) -> str:
    """The shortest way to write an action's key."""
    return min(map(key_name, BINDINGS[action].keys), key=len)


def footer_entries(screen: Screen) -> list[tuple[str, str]]:
    entries = []
    for entry in (*_FOOTERS.get(screen, ("follow", "back", "filter")), "help", "quit"):
        action, _, label = entry.partition(":")
        entries.append((key_for(action), label or BINDINGS[action].label))
    return entries
