"""The help: a dozen keys for this screen; the other keys and the words are folded below them."""

from collections.abc import Iterable

from incmap_tui.explorer.actions.table import KEYS, SECTIONS, footer_keys, is_offered
from incmap_tui.explorer.background.workspace import Workspace
from incmap_tui.explorer.content.base import Caption
from incmap_tui.explorer.content.lines import wrap_text
from incmap_tui.explorer.content.listing import Listing
from incmap_tui.explorer.content.rows import BLANK, Link, Row, RowKey, heading, wrap
from incmap_tui.explorer.interface import keys
from incmap_tui.explorer.interface.keys import Key
from incmap_tui.explorer.interface.links import RunAction
from incmap_tui.explorer.interface.screen import Screen

GLOSSARY = {
    "Marks": {
        "direct": "One step from the open file, in whichever row of the map it stands.",
        "↑ ↓": "An includer, or an include, of the file under the cursor.",
        "▸ ▾": "There is more behind it; an open fold.",
        "~": "Likely: the best of several possibilities. It may be wrong.",
        "#if ?": "The include stands under an #if; in a drawing, ? says so.",
        "✗": "Cut in your plan, or not reached after its cuts. In a why drawing: must go.",
        "* ↺": "Shown in full at another place; a cycle.",
        "!": "An include that leads upward, or that breaks a rule of .incmap.toml.",
    },
    "Figures": {
        "pulls in": "The weight of all the named files that a file reaches, each once.",
        "costs": "In bytes: that, with the file's own text; in a build, a mean over its uses.",
        "est. cost": "That, estimated: from a scan's text, or as a header's part of the seconds.",
        "included by": "How many files reach it, directly or not.",
        "9+": "At least 9: the data does not give the whole count. ! says why.",
        "rebuilds": "The source files that a change to a file would rebuild.",
        "total": "Each source file and all that it reaches, summed. It is not compile time.",
        "file reads": "The total in files: a header counts once for each source file with it.",
        "KB, MB": "The text that the compiler reads, without white space.",
        "share": "The part of the total that comes in with a file; shares overlap.",
        "added size": "What leaves the total with a file: it, and all that comes only through it.",
        "saves": "The fall in the total without that include; in advice, once its users have it.",
    },
    "Words": {
        "map": "Doxygen's picture of one file's includes, as an *__incl.map file describes it.",
        "row": "A layer of that picture. A direct include can sit in the last row.",
        "unnamed": "A header that a map draws with no name or link, such as <vector>.",
        "fits <x>": "The width of an unnamed header allows this standard one. It is a guess.",
        "own header": "x.h for x.cpp, or x-inl.h for x.h. Such an include is seldom worth cutting.",
        "no name seen": "The file uses nothing that the header declares or brings. Others may.",
        "redundant": "An include that the file also gets through another of its includes.",
        "churn": "How often a header changes in git, and the rebuilds that this causes.",
        "roots": "The files whose costs make the total: the source files, unless you set others.",
        "stated": "Written in the docs or the source, or seen by the compiler.",
        "deduced": "The only possibility that the data leaves.",
    },
    "Verdicts": {
        "removable": "Without the include, all that it affects compiles to the same object code.",
        "movable": "The same, once the include is added to the files that relied on it.",
        "needed": "The includer does not compile without it.",
        "changes-code": "It compiles, but to different code.",
        "unknown": "The check could not be made; the detail pane says why.",
    },
}
_TERM_WIDTH = 14
_KEYS, _WORDS = RowKey("keys"), RowKey("words")
_MOVING = "The arrows move, and Tab goes to the next pane."


def _entry(section: str, term: str, meaning: str, link: Link | None, width: int) -> list[Row]:
    first, *rest = wrap_text(meaning, width - _TERM_WIDTH)
    return [
        Row([(term.ljust(_TERM_WIDTH), "key"), (first, "")], key=RowKey(section, term), link=link),
        *(Row([(" " * _TERM_WIDTH + line, "")]) for line in rest),
    ]


def _key_rows(title: str, keys: Iterable[Key], width: int) -> list[Row]:
    rows = [heading(title)]
    for key in keys:
        rows += _entry(title, key.spelled, key.meaning, RunAction(key.action), width)
    return [*rows, BLANK]


def _glossary_rows(width: int) -> list[Row]:
    rows = []
    for title, entries in GLOSSARY.items():
        rows.append(heading(title))
        for term, meaning in entries.items():
            rows += _entry(title, term, meaning, None, width)
        rows.append(BLANK)
    return rows


def _fold(key: RowKey, title: str, rows: list[Row], *, is_open: bool) -> list[Row]:
    text = f"{'▾' if is_open else '▸'} {title}"
    top = Row([(text, "bold")], key=key, fold=key, folded=not is_open)
    return [top, *rows] if is_open else [top]


class Help:
    def __init__(self, screen: Screen, workspace: Workspace) -> None:
        self._here = [*footer_keys(screen, workspace), KEYS["summary"], keys.PALETTE, keys.QUIT]
        self._sections = {
            title: [key for key in section if is_offered(key, workspace)]
            for title, section in SECTIONS.items()
        }

    def build(self, query: str, width: int, opened: frozenset[RowKey]) -> Listing:
        every_key = [
            row for title, found in self._sections.items() for row in _key_rows(title, found, width)
        ]
        words = _glossary_rows(width)
        caption = Caption("Help", footnote=("Enter runs the line · / searches · Esc closes", "dim"))
        if query:
            return Listing([*every_key, *words], caption).filtered(query)
        rows = [
            *_key_rows("On this screen", self._here, width),
            *wrap(_MOVING, width),
            BLANK,
            *_fold(
                _WORDS, "What the marks, figures and words mean", words, is_open=_WORDS in opened
            ),
            *_fold(_KEYS, "Every key", every_key, is_open=_KEYS in opened),
        ]
        return Listing(rows, caption)
