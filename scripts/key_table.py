"""Rewrite the tables in docs/keys.md from the bindings: `python scripts/key_table.py`."""

from pathlib import Path

from incmap_tui.explorer.actions.table import SECTIONS
from incmap_tui.explorer.bars.help_text import GLOSSARY

PAGE = Path(__file__).resolve().parents[1] / "docs" / "keys.md"
MARK = "<!-- scripts/key_table.py writes all below this line. -->\n"


def tables() -> str:
    lines = []
    for title, bindings in SECTIONS.items():
        lines += ["", f"## {title}", "", "| Key | Does |", "| --- | --- |"]
        for binding in bindings:
            keys = " ".join(f"`{key}`" for key in binding.spelled.split())
            lines.append(f"| {keys} | {binding.meaning} |")
    for title, entries in GLOSSARY.items():
        lines += ["", f"## {title}", "", "| Term | Means |", "| --- | --- |"]
        lines += [f"| {term} | {meaning} |" for term, meaning in entries.items()]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(PAGE.read_text().partition(MARK)[0] + MARK + tables())
