"""An emulated terminal's screen as a picture. It needs Pillow and the DejaVu Sans Mono font."""

from typing import NamedTuple

import pyte
from PIL import Image, ImageColor, ImageDraw, ImageFont

_FONT_SIZE = 15
# The font's box-drawing glyphs fill a cell of this size exactly, so borders are unbroken.
_CELL_WIDTH, _CELL_HEIGHT = 9, 18
_MARGIN = 10


class Scheme(NamedTuple):
    background: str
    foreground: str
    colours: dict[str, str]


DARK = Scheme(
    "#16181d",
    "#d8dee9",
    {
        "cyan": "#56c2d6",
        "green": "#98c379",
        "magenta": "#d68fe0",
        "red": "#ef6b73",
        "brightblack": "#5c6370",
    },
)
LIGHT = Scheme(
    "#ffffff",
    "#1f2328",
    {
        "cyan": "#0a7e8c",
        "green": "#1a7f37",
        "magenta": "#a12fb5",
        "red": "#cf222e",
        "brightblack": "#8c959f",
    },
)


def _dimmed(colour: str, background: str) -> str:
    pairs = zip(ImageColor.getrgb(colour), ImageColor.getrgb(background), strict=True)
    return "#" + "".join(f"{round(0.6 * ink + 0.4 * paper):02x}" for ink, paper in pairs)


def picture_of(screen: pyte.Screen, scheme: Scheme = DARK) -> Image.Image:
    regular = ImageFont.truetype("DejaVuSansMono.ttf", _FONT_SIZE)
    bold = ImageFont.truetype("DejaVuSansMono-Bold.ttf", _FONT_SIZE)
    size = screen.columns * _CELL_WIDTH + 2 * _MARGIN, screen.lines * _CELL_HEIGHT + 2 * _MARGIN
    image = Image.new("RGB", size, scheme.background)
    draw = ImageDraw.Draw(image)
    for row in range(screen.lines):
        for column in range(screen.columns):
            cell = screen.buffer[row][column]
            ink = scheme.colours.get(cell.fg, scheme.foreground)
            paper = scheme.colours.get(cell.bg, scheme.background)
            if cell.italics:
                ink = _dimmed(ink, paper)
            if cell.reverse:
                ink, paper = paper, ink
            x, y = _MARGIN + column * _CELL_WIDTH, _MARGIN + row * _CELL_HEIGHT
            if paper != scheme.background:
                draw.rectangle((x, y, x + _CELL_WIDTH - 1, y + _CELL_HEIGHT - 1), paper)
            is_line = "─" <= cell.data <= "╿"
            draw.text((x, y), cell.data, ink, bold if cell.bold and not is_line else regular)
            if cell.strikethrough:
                draw.line((x, y + _CELL_HEIGHT // 2, x + _CELL_WIDTH, y + _CELL_HEIGHT // 2), ink)
    return image
