"""The units of cost."""

from dataclasses import dataclass

from incmap_tui.model.errors import UserError
from incmap_tui.model.project import Project


def _rounded(number: float, digits: int) -> float:
    return float(f"{number:.{digits}g}")


@dataclass(frozen=True)
class Unit:
    name: str  # in flags, in JSON, and in a graph's `weights`
    words: str  # after a figure
    sources: tuple[str, ...] = ()  # the names of those that give it; any can, if there are none
    scale: tuple[str, ...] = ()  # in place of the words: symbols, each a thousand times the last
    is_compiled: bool = False  # each variant and scanned file has its own, in a field of this name
    digits: int = 3  # that a scaled figure shows
    steps: int = 1  # of a weight, which is a whole number, to one of the unit

    def is_given_by(self, project: Project) -> bool:
        return self.name in project.graph.weights or not self.sources

    def figure(self, weight: int) -> str:
        """For a column, whose heading gives the words."""
        if not self.scale:
            return f"{weight:,}"
        size, step = float(weight), 0
        while abs(_rounded(size, self.digits)) >= 1000 and step + 1 < len(self.scale):
            size, step = size / 1000, step + 1
        if self.digits < 3:
            return f"{_rounded(size, self.digits):,g} {self.scale[step]}"
        decimals = 1 if step and abs(size) < 99.95 else 0
        return f"{size:.{decimals}f} {self.scale[step]}"

    def number(self, weight: int) -> float:
        """For JSON."""
        return weight if self.steps == 1 else _rounded(weight / self.steps, self.digits + 1)

    def amount(self, weight: int) -> str:
        return self.figure(weight) if self.scale else f"{self.figure(weight)} {self.words}"

    def signed(self, difference: int) -> str:
        return ("+" if difference >= 0 else "") + self.figure(difference)

    def change(self, before: int, after: int) -> str:
        percent = f", {(after - before) / before:+.1%}" if before and before != after else ""
        difference = self.signed(after - before)
        return f"{self.figure(before)} → {self.amount(after)} ({difference}{percent})"


# A file counts once for each root that reads it, so the total is no count of files.
FILES = Unit("files", "file reads")
LINES = Unit("lines", "lines", is_compiled=True)
BYTES = Unit("bytes", "bytes", ("build", "scan"), ("B", "KB", "MB", "GB", "TB"), is_compiled=True)
# A file weighs the commits that changed it, so the total is the rebuilds that they caused.
CHURN = Unit("churn", "rebuilds")
SECONDS = Unit("seconds", "seconds", ("build",), ("µs", "ms", "s"), digits=2, steps=1_000_000)

UNITS = {unit.name: unit for unit in (FILES, LINES, BYTES, CHURN, SECONDS)}


def time_change(before: float, after: float) -> str:
    """Both are in seconds."""
    old, new = (SECONDS.figure(round(each * SECONDS.steps)) for each in (before, after))
    return f"{old} → {new} ({(after - before) / before if before else 0:+.0%})"


def unit_named(name: str) -> Unit:
    if name not in UNITS:
        raise UserError(f"{name} is no unit of cost; there are {', '.join(UNITS)}")
    return UNITS[name]


def in_c(unit: Unit) -> str:
    """Name the weights that system headers have for C, in a scan that has C++ files too."""
    return f"{unit.name}_in_c"
