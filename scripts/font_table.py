"""Remake the table of letter widths: `python scripts/font_table.py`.

It reads the font files of Debian's fonts-dejavu-core, fonts-liberation and fonts-freefont-ttf.
"""

import json
from pathlib import Path

from fontTools.ttLib import TTFont

from incmap_tui.sources.doxygen.naming.label_sizes import FONT_TABLE, LIGATURES

FONT_FOLDER = Path("/usr/share/fonts/truetype")
FONT_FILES = {  # the most usual first
    "DejaVu Sans": "dejavu/DejaVuSans.ttf",
    "Liberation Sans": "liberation/LiberationSans-Regular.ttf",
    "FreeSans": "freefont/FreeSans.ttf",
}


def automatic_ligatures(font: TTFont) -> set[str]:
    """The glyphs that a text renderer puts in unasked."""
    glyphs = set()
    table = font["GSUB"].table
    for record in table.FeatureList.FeatureRecord:
        if record.FeatureTag != "liga":
            continue
        for index in record.Feature.LookupListIndex:
            for subtable in table.LookupList.Lookup[index].SubTable:
                for ligatures in getattr(subtable, "ligatures", {}).values():
                    glyphs.update(ligature.LigGlyph for ligature in ligatures)
    return glyphs


def measure(path: Path) -> dict[str, object]:
    font = TTFont(path)
    glyph_of = font.getBestCmap()
    letter_of = {glyph_of[code]: chr(code) for code in range(32, 127)}
    automatic = automatic_ligatures(font)
    for ligature in LIGATURES.values():
        if glyph_of.get(ord(ligature)) in automatic:
            letter_of[glyph_of[ord(ligature)]] = ligature
    pairs = font["kern"].kernTables[0].kernTable if "kern" in font else {}
    return {
        "units": font["head"].unitsPerEm,
        "advances": {letter: font["hmtx"][glyph][0] for glyph, letter in letter_of.items()},
        "kerning": {
            letter_of[first] + letter_of[second]: amount
            for (first, second), amount in pairs.items()
            if amount and first in letter_of and second in letter_of
        },
    }


if __name__ == "__main__":
    lines = [
        f"{json.dumps(name)}: {json.dumps(measure(FONT_FOLDER / file), separators=(',', ':'))}"
        for name, file in FONT_FILES.items()
    ]
    Path(FONT_TABLE).write_text("{\n" + ",\n".join(lines) + "\n}\n")
