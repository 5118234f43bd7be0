"""The keys, and what the marks and figures mean."""

from incmap_tui.views.cells import wrap
from incmap_tui.views.keys import SECTIONS, key_name
from incmap_tui.views.navigation import Place
from incmap_tui.views.rows import BLANK, Listing, Part, Row, heading
from incmap_tui.views.session import Session

GLOSSARY = {
    "Figures": (
        ("roots", "The source files, or every project file if there are none; --roots overrides."),
        (
            "total",
            (
                "The sum over the roots of each one and all it reaches, each once. "
                "It is not compile time."
            ),
        ),
        ("pulls in", "The weight of all that a file reaches, each once."),
        ("included by", "How many files reach it, directly or not."),
        ("share", "The part of the total that comes in with a file; shares overlap."),
        ("saves", "How far the total falls when that include alone is removed."),
        (
            "rebuilds",
            "The impact of a change, in the detail pane: the files and roots that reach it.",
        ),
        ("row", "A place in the drawing. A direct include can sit in the last row."),
        ("include depth", "The fewest includes from the root to a file."),
    ),
    "Marks": (
        ("◆ ● ○ ·", "The root; a project file; an external; a box that the data does not name."),
        ("stated", "Written in a page, listing, SVG, dot file, XML or edge area."),
        ("deduced", "The only possibility that a map's order and rows leave."),
        ("~likely", "The best of several possibilities. It may be wrong."),
        ("at least", "The docs do not give the whole count."),
    ),
}
_TERM_WIDTH = 16


def _entry(term: str, meaning: str, width: int) -> list[Row]:
    first, *rest = wrap(meaning, width - _TERM_WIDTH)
    return [
        Row([(f" {term}".ljust(_TERM_WIDTH), "key"), (first.text, "")], key=term),
        *(Row([(" " * _TERM_WIDTH + row.text, "")]) for row in rest),
    ]


def build(session: Session, place: Place, width: int) -> Listing:
    keys = {
        title: tuple(
            (" ".join(map(key_name, binding.keys)), binding.meaning) for binding in bindings
        )
        for title, bindings in SECTIONS.items()
    }
    parts: list[Part] = []
    for title, entries in (keys | GLOSSARY).items():
        parts += [
            heading(title),
            *(row for entry in entries for row in _entry(*entry, width)),
            BLANK,
        ]
    return Listing(parts[:-1], "Help", "keys, then what the figures and marks mean")
