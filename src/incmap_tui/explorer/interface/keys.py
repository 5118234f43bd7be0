"""The keys of the actions. Each screen has its own too; `commands` makes one table of both."""

from typing import NamedTuple

_SPELLINGS = {"pagedown": "PgDn", "pageup": "PgUp", "escape": "Esc", "shift+tab": "Shift-Tab"}


def spell(key: str) -> str:
    if key.startswith("ctrl+"):
        return "Ctrl-" + key[-1].upper()
    return _SPELLINGS.get(key) or (key if len(key) == 1 else key.capitalize())


class Key(NamedTuple):
    action: str
    presses: str  # with spaces between them
    label: str
    meaning: str

    def __str__(self) -> str:
        return spell(self.shortest)

    @property
    def shortest(self) -> str:
        return min(self.presses.split(), key=lambda press: len(spell(press)))

    @property
    def spelled(self) -> str:
        return " ".join(map(spell, self.presses.split()))


INCLUDERS = Key("includers", "i", "included by", "Who includes this file? Again: what it includes")
GAPS = Key("gaps", "!", "incomplete", "What the data lacks, and how to fill it in")

FOLLOW = Key("follow", "enter", "open", "Open the file or line under the cursor")
BACK = Key("back", "backspace H", "back", "Back")
FORWARD = Key("forward", "L", "forward", "Forward")
FIND = Key("find", "f ctrl+p", "find", "Fuzzy jump to any file (smart case)")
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

VARY = Key("vary", "v", "group", "Group by row, depth or tree; in answers, vary the list")
FULL = Key("full", "a", "all", "The full graph: past Doxygen's drawing, or into system headers")
HIDE = Key("hide", ".", "hide", "Hide or show unnamed and external boxes")
FOLD = Key("fold", "space", "fold", "Open or close a fold")

CUT = Key("cut", "x", "cut", "Cut this include, or restore it; no file changes")
KEEP = Key("keep", "K", "keep", "Mark this include as must keep")
UNDO = Key("undo", "u", "undo", "Undo the last change to the plan")
SAVE = Key("save", "P", "save", "Keep the plan in a file")
CHECKLIST = Key("checklist", "M", "checklist", "Export the plan as a Markdown checklist")

PROVE = Key("prove", "V", "prove", "Prove the ranked cuts by compiling, from the top; again: stop")
PROVE_HERE = Key("prove_here", "T", "try", "Prove this include; on a planned cut, the whole plan")
PATCH = Key("patch", "U", "patch", "Export the plan as a patch, proved as a whole")
BUILD = Key("build", "B", "build", "Read a compile database: real costs, and proofs")
OPEN = Key("open", "O", "open", "Open another map or site in place of this one")
ADD = Key("add", "A", "add", "Add a map or site to those that are open")
RELOAD = Key(
    "reload", "R", "reload", "Reload after a Doxygen run, or after editing a build's files"
)
WEIGHT = Key("weight", "W", "weight", "Change the weight: files, lines or a build's bytes")
ROOTS = Key("roots", "r", "roots", "Set the roots: the files whose costs make the total")
EXCLUDE = Key("exclude", "E", "exclude", "Set the files to exclude")
SOURCE = Key("source", "C", "source", "Set the source folder (a checkout)")

BRANCHES = Key(
    "branches", "b", "all branches", "Add or drop the #if branches that Doxygen did not take"
)

EDIT = Key("edit", "e", "edit", "Open the #include line in $VISUAL or $EDITOR")
COPY = Key("copy", "y", "copy", "Copy the path (OSC 52)")
PALETTE = Key("palette", ":", "commands", "Command palette: every action, by name")
HELP = Key("help", "?", "help", "Help")
REPAINT = Key("repaint", "ctrl+l", "repaint", "Repaint the screen")
SUSPEND = Key("suspend", "ctrl+z", "suspend", "Suspend; fg brings it back")
QUIT = Key("quit", "q ctrl+c", "quit", "Quit")
