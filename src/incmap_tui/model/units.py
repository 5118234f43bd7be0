"""The units of cost, in words."""

FILES, LINES, BYTES = "files", "lines", "bytes"

_PREFIXES = ("KB", "MB", "GB", "TB")


def figure_of(weight: int, unit: str) -> str:
    """For a column, whose heading gives the unit unless it is bytes."""
    if unit != BYTES:
        return f"{weight:,}"
    size, name = float(weight), "B"
    for prefix in _PREFIXES:
        if abs(size) >= 999.5:
            size, name = size / 1000, prefix
    return f"{size:.{1 if name != 'B' and abs(size) < 99.95 else 0}f} {name}"


def unit_words(unit: str) -> str:
    """A file counts once for each root that reads it, so the total is no count of files."""
    return "file reads" if unit == FILES else unit


def amount_of(weight: int, unit: str) -> str:
    figure = figure_of(weight, unit)
    return figure if unit == BYTES else f"{figure} {unit_words(unit)}"


def change_of(before: int, after: int, unit: str) -> str:
    percent = f", {(after - before) / before:+.1%}" if before and before != after else ""
    difference = ("+" if after >= before else "") + figure_of(after - before, unit)
    return f"{figure_of(before, unit)} → {amount_of(after, unit)} ({difference}{percent})"
