"""The keys, and what the marks and figures mean."""

from collections.abc import Iterable

from incmap_tui.explorer.actions.table import SECTIONS, footer_keys
from incmap_tui.explorer.content.base import Caption
from incmap_tui.explorer.content.lines import wrap_text
from incmap_tui.explorer.content.listing import Listing
from incmap_tui.explorer.content.rows import BLANK, Link, Row, RowKey, heading
from incmap_tui.explorer.interface.keys import Key
from incmap_tui.explorer.interface.links import RunAction
from incmap_tui.explorer.interface.screen import Screen

GLOSSARY = {
    "Figures": {
        "pulls in": "The weight of all the named files that a file reaches, each once.",
        "costs": "In a build: that, with the file's own text; a mean over its compilations.",
        "included by": "How many files reach it, directly or not.",
        "9+": "At least 9: the data does not give the whole count.",
        "rebuilds": "The source files that a change to a file would rebuild.",
        "total": "Each source file and all that it reaches, summed. It is not compile time.",
        "KB, MB": "In a build: the text that the compiler reads, without white space.",
        "share": "The part of the total that comes in with a file; shares overlap.",
        "saves": "How far the total falls when that include alone is removed.",
        "row": "A place in the drawing. A direct include can sit in the last row.",
        "depth": "The fewest known includes from the root to a file.",
    },
    "Verdicts": {
        "removable": "Without the include, all that it affects compiles to the same object code.",
        "movable": "The same, once the include is added to the files that relied on it.",
        "needed": "The includer does not compile without it.",
        "changes-code": "It compiles, but to different code.",
        "unknown": "The check could not be made; the detail pane says why.",
    },
    "Marks": {
        "◆ ● ○ ·": "The root; a project file; an external; a box that the data does not name.",
        "»": "The root includes it directly.",
        "▲ ▼": "It includes, or is included by, the file under the cursor.",
        "~": "Likely: the best of several possibilities. It may be wrong.",
        "stated": "Written in the docs, or seen by the compiler.",
        "deduced": "The only possibility that the data leaves.",
        "fits <x>": "The size of an unnamed box allows this standard header. It is no name.",
        "* ↺": "Drawn in full at another place; a cycle.",
        "!": "An upward include: from a folder to one that should stand above it.",
    },
}
_TERM_WIDTH = 14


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


def help_listing(screen: Screen, width: int, *, has_build: bool) -> Listing:
    here = [
        key._replace(meaning=screen.meanings.get(key.action, key.meaning))
        for key in footer_keys(screen, has_build=has_build)
    ]
    rows = _key_rows("On this screen", here, width)
    for title, keys in SECTIONS.items():
        rows += _key_rows(title, keys, width)
    for title, entries in GLOSSARY.items():
        rows.append(heading(title))
        for term, meaning in entries.items():
            rows += _entry(title, term, meaning, None, width)
        rows.append(BLANK)
    footnote = "Enter runs the line · / filters · Esc closes"
    return Listing(rows[:-1], Caption("Help", footnote=(footnote, "dim")))
