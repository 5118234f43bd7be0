"""The keys of the actions. Each screen has its own too; `actions.table` joins them."""

from collections.abc import Callable
from typing import NamedTuple

from incmap_tui.explorer.background.workspace import Workspace
from incmap_tui.model import units
from incmap_tui.queries.history import has_history

_SPELLINGS = {"pagedown": "PgDn", "pageup": "PgUp", "escape": "Esc", "shift+tab": "Shift-Tab"}


def spell(key: str) -> str:
    if key.startswith("ctrl+"):
        return "Ctrl-" + key[-1].upper()
    return _SPELLINGS.get(key) or (key if len(key) == 1 else key.capitalize())


class Key(NamedTuple):
    action: str
    presses: str  # with spaces between them; with none, the action is in the palette alone
    label: str
    meaning: str
    # Where this is false, the footer, help and palette leave it out. Its keys stay bound.
    can_work: Callable[[Workspace], bool] = lambda workspace: True

    def __str__(self) -> str:
        return spell(self.shortest) or self.spelled

    @property
    def shortest(self) -> str:
        return min(self.presses.split(), key=lambda press: len(spell(press)), default="")

    @property
    def spelled(self) -> str:
        return " ".join(map(spell, self.presses.split())) or f":{self.label}"


def _has_build(workspace: Workspace) -> bool:
    return workspace.has_build


def _has_text(workspace: Workspace) -> bool:
    return workspace.has_text


def _has_branches(workspace: Workspace) -> bool:
    return workspace.has_text and not workspace.has_build


INCLUDERS = Key("includers", "i", "included by", "Who includes this file? Again: what it includes")
UNUSED = Key("unused", "n", "unused", "Includes with no name seen; with no text, redundant ones")
UNINCLUDED = Key(
    "unincluded",
    "",
    "unincluded",
    "Which headers does nothing include? They may be orphans",
    lambda workspace: workspace.graph.whole,
)
CHURN = Key(
    "churn",
    "",
    "churn",
    "Which headers change most often? Commits in git's history",
    lambda workspace: has_history(workspace.project, workspace.settings),
)

FOLLOW = Key("follow", "enter", "open", "Open the file or line under the cursor")
BACK = Key("back", "backspace H", "back", "Back")
FORWARD = Key("forward", "L", "forward", "Forward")
FIND = Key("find", "f ctrl+p", "find", "Find any file by a part of its name")
FILTER = Key("filter", "/", "filter", "Filter this pane")
NEXT_PANE = Key("next_pane", "tab", "pane", "Next pane")
PREVIOUS_PANE = Key("previous_pane", "shift+tab", "pane", "Previous pane")
DOWN = Key("down", "down j", "down", "Down")
UP = Key("up", "up k", "up", "Up")
LEFT = Key("left", "left h", "left", "Left; close a fold, or go to the pane before")
RIGHT = Key("right", "right l", "right", "Right; open a fold, or go to the pane after")
FIRST = Key("first", "g home", "first", "First row")
LAST = Key("last", "G end", "last", "Last row")
PAGE_DOWN = Key("page_down", "pagedown ctrl+f", "page", "Page down")
PAGE_UP = Key("page_up", "pageup ctrl+b", "page", "Page up")
HALF_DOWN = Key("half_down", "ctrl+d", "half page", "Half a page down")
HALF_UP = Key("half_up", "ctrl+u", "half page", "Half a page up")
ESCAPE = Key("escape", "escape", "close", "Clear the filter, close, or cancel; never quits")

VARY = Key("vary", "v", "group", "Group by row, by depth or as a tree; in answers, the next view")
SORT = Key("sort", "z", "sort", "Sort by weight, then by name, then as at first")
FULL = Key("full", "a", "all", "The full graph or Doxygen's map; in a build, system headers too")
HIDE = Key("hide", ".", "hide", "Hide or show unnamed and external headers")
FOLD = Key("fold", "space", "fold", "Open or close a fold")

CUT = Key("cut", "x", "cut", "Cut this include, or restore it; no file changes")
KEEP = Key("keep", "K", "keep", "Mark this include as must keep")
UNDO = Key("undo", "u", "undo", "Undo the last change to the plan")
SAVE = Key("save", "P", "save", "Keep the plan in a file; with .md, write it as a checklist")

PROVE = Key(
    "prove",
    "V",
    "prove",
    "Prove the ranked cuts by compiling, from the top; again: stop",
    _has_build,
)
PROVE_HERE = Key(
    "prove_here", "T", "try", "Prove this include; on a planned cut, the whole plan", _has_build
)
PATCH = Key(
    "patch", "U", "patch", "Show a proved patch: of the plan, or else the best found", _has_build
)
PATCH_WITH_MOVES = Key(
    "patch_with_moves",
    "",
    "moves",
    "Find a patch that may add includes and forward declarations",
    _has_build,
)
PRECOMPILE = Key("pch", "", "precompiled", "Choose a precompiled header, and time it", _has_build)
SECONDS = Key(
    "seconds",
    "",
    "seconds",
    "Weigh in seconds: time how long each file takes to parse",
    lambda workspace: workspace.has_build and workspace.unit != units.SECONDS,
)
BUILD = Key("build", "B", "build", "Read a compile database: real costs, and proofs")
OPEN = Key("open", "O", "open", "Open other maps, docs or a checkout in place of these")
ADD = Key("add", "", "add", "Add a map or docs to those that are open")
RELOAD = Key("reload", "R", "reload", "Read the files and .incmap.toml again")
WEIGHT = Key("weight", "W", "weight", "Change the weight: files, lines, bytes or churn")
ROOTS = Key("roots", "", "roots", "Set the roots: the files whose costs make the total")
EXCLUDE = Key("exclude", "", "exclude", "Set the files to exclude")
PRODUCT_ONLY = Key(
    "product", "", "product only", "Leave out tests, examples and vendored code, or count them"
)
SOURCE = Key("source", "C", "source", "Set the checkout, which gives source text and missing names")

BRANCHES = Key(
    "branches",
    "b",
    "conditional",
    "Show or hide conditional includes; in docs, those not taken",
    _has_branches,
)

TEXT = Key("text", "F", "source", "Show the whole file, at this #include", _has_text)
EDIT = Key("edit", "e", "edit", "Open the #include line in $VISUAL or $EDITOR", _has_text)
COPY = Key("copy", "y", "copy", "Copy the path (OSC 52)")
PALETTE = Key("palette", ":", "commands", "Find any other action by name")
HELP = Key("help", "?", "help", "Help")
REPAINT = Key("repaint", "ctrl+l", "repaint", "Repaint the screen")
SUSPEND = Key("suspend", "ctrl+z", "suspend", "Suspend; fg brings it back")
QUIT = Key("quit", "q ctrl+c", "quit", "Quit")
