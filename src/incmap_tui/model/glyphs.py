"""The drawing characters, and their stand-ins for terminals that have only ASCII."""

# One character for one, so that columns stay aligned.
_STAND_INS = {
    "".join(map(chr, range(0x250C, 0x254C))) + "╭╮╰╯": "+",
    "─▁▔": "-",
    "━": "=",
    "│┃▊▎▐": "|",
    "└": "`",
    "▸›→»": ">",
    "◂‹←": "<",
    "▾▼↓": "v",
    "↑": "^",
    "…": "~",
    "·": ".",
    "◆↺": "@",
    "●✓": "*",
    "○": "o",
    "▪": "-",
    "■█▇▆▅▄▃▂": "#",
    "✗": "x",
    "╲": "\\",
}
_TO_ASCII = {ord(glyph): ascii for glyphs, ascii in _STAND_INS.items() for glyph in glyphs}


def to_ascii(text: str) -> str:
    """Only the drawing characters change; names keep their letters."""
    return text if text.isascii() else text.translate(_TO_ASCII)


def bar(value: float, largest: float, width: int = 10, rest: str = "·") -> str:
    filled = min(width, round(width * value / largest)) if largest else 0
    return "■" * filled + rest * (width - filled)
