"""One set of edits, tried on everything that it affects. The cheapest checks come first."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from incmap_tui.compiling.flags import FORCING_FLAGS, PCH_FLAG
from incmap_tui.compiling.processes import usable_cores
from incmap_tui.model.proofs import Verdict
from incmap_tui.model.text import count_of
from incmap_tui.proving.builds import Builds
from incmap_tui.proving.edits import Edits
from incmap_tui.proving.objects import difference
from incmap_tui.proving.unchecked import doubts_about
from incmap_tui.proving.units import Unit
from incmap_tui.proving.workbench import Compiled, Text, Trouble, Workbench

_UNEDITED = Edits()


class Finding(NamedTuple):
    verdict: Verdict
    reason: str
    edits: Edits  # with any includes that had to be added
    saves: int = 0


def _in_growing_batches(units: list[Unit]) -> Iterator[list[Unit]]:
    """Most cuts fail in the first few."""
    start, size = 0, usable_cores()
    while start < len(units):
        yield units[start : start + size]
        start, size = start + size, size * 4


class Trial:
    def __init__(self, builds: Builds, bench: Workbench, edits: Edits) -> None:
        self._builds, self._bench, self._given = builds, bench, edits
        self._edits = builds.with_copies(edits)
        self._configurations = builds.scans_reading(self._edits.paths)
        self.errors: dict[Unit, Trouble] = {}  # of units that compile unedited
        self._change = ""
        self._doubts: list[str] = []
        self._has_optimised = False
        self._sources = [Unit(scan) for scan in self._configurations]
        self._headers = self._header_units()

    def _header_units(self) -> list[Unit]:
        """Each header above an edit, once for each way that it is read."""
        units: dict[tuple[str, int, bool], Unit] = {}
        for scan in self._configurations:
            command = scan.command
            kind = command.compiler + os.path.splitext(scan.source)[1]
            is_forced = any(command.value_of(flag) for flag in (*FORCING_FLAGS, PCH_FLAG))
            for file in self._builds.headers_leading_to(scan, self._edits.paths):
                met = os.path.join(file.folder, os.path.basename(file.path))
                header = met if os.path.realpath(met) == file.path else file.path
                units.setdefault((kind, id(file), False), Unit(scan, header))
                if is_forced:  # it may need what is forced in, or that may hide what it lacks
                    units.setdefault((kind, id(file), True), Unit(scan, header, with_forced=True))
        return list(units.values())

    def _place_words(self, unit: Unit) -> str:
        return self._builds.place_words(self._configurations[unit.scan])

    def _name(self, unit: Unit) -> str:
        return self._builds.id_of(unit.path) + self._place_words(unit)

    def error_of(self, unit: Unit) -> str:
        return self.errors[unit].message + self._place_words(unit)

    def _note_trouble(self, unit: Unit, after: Trouble, before: Compiled | Trouble) -> None:
        if isinstance(before, Compiled) and after.is_error:
            self.errors[unit] = after
        elif isinstance(before, Compiled) or (unit.header and not before.is_error):
            self._doubts.append(f"{self._name(unit)} could not be checked: {after.message}")
        elif not unit.header:  # a header that never compiled alone need not do so now
            self._doubts.append(f"{self._name(unit)} fails unedited: {before.message}")

    def _compare(self, units: list[Unit], *, optimised: bool = False) -> None:
        edited = self._bench.compile(units, self._edits, optimised=optimised)
        wanted = [unit for unit in units if not unit.header or edited[unit] != Compiled()]
        changes: dict[Unit, str] = {}
        for unit, before in self._bench.compile(wanted, _UNEDITED, optimised=optimised).items():
            after = edited[unit]
            if isinstance(after, Trouble):
                self._note_trouble(unit, after, before)
            elif isinstance(before, Trouble):
                self._note_trouble(unit, before, before)
            elif new := [warning for warning in after.warnings if warning not in before.warnings]:
                self.errors[unit] = new[0]
            elif before.path != after.path and (change := difference(before.path, after.path)):
                changes[unit] = f"{self._name(unit)} {change}"
        final = [change for unit, change in changes.items() if optimised or not unit.is_unoptimised]
        if final:
            self._change = final[0]
        elif changes and not self.errors:
            self._has_optimised = True
            self._compare(list(changes), optimised=True)

    def _check(self, units: list[Unit]) -> bool:
        """Returns whether to go on."""
        for batch in _in_growing_batches(units):
            before, after = (self._bench.preprocess(batch, e) for e in (_UNEDITED, self._edits))
            self._compare([u for u in batch if not _is_same_text(before[u], after[u])])
            if self.errors or self._change:
                return False
        return True

    def run(self) -> None:
        includers = {removal.path for removal in self._edits.removals}
        units = [*self._headers, *sorted(self._sources, key=_size)]
        own = [unit for unit in units if os.path.realpath(unit.path) in includers]
        if self._check(own) and self._check([unit for unit in self._headers if unit not in own]):
            self._check([unit for unit in units[len(self._headers) :] if unit not in own])
        self._doubts += doubts_about(self._builds, self._edits.paths)

    def saving(self) -> int:
        """Measured, in the first configuration."""
        units = [
            Unit(scan) for scan in self._builds.first.build.scans if scan in self._configurations
        ]
        before, after = (self._bench.preprocess(units, edits) for edits in (_UNEDITED, self._edits))
        pairs = [(before[unit], after[unit]) for unit in units]
        return sum(
            a.weight - b.weight for a, b in pairs if isinstance(a, Text) and isinstance(b, Text)
        )

    def finding(self) -> Finding:
        edits = self._given
        if self.errors:
            return Finding(Verdict.NEEDED, self.error_of(next(iter(self.errors))), edits)
        if self._change:
            return Finding(Verdict.CHANGES_CODE, self._change, edits)
        if self._doubts:
            return Finding(Verdict.UNKNOWN, self._doubts[0], edits)
        names = " and ".join(dict.fromkeys(each.name for each in self._configurations.values()))
        count = count_of(len(self._sources), "compilation")
        reason = f"the same object code from {count} in {names}"
        if self._has_optimised:
            reason += ", with -O2 where -O0 kept unused code"
        verdict = Verdict.MOVABLE if edits.additions else Verdict.REMOVABLE
        return Finding(verdict, reason, edits, self.saving())


def _size(unit: Unit) -> int:
    return sum(file.bytes for file in unit.scan.files)


def _is_same_text(before: Text | Trouble, after: Text | Trouble) -> bool:
    return (
        isinstance(before, Text) and isinstance(after, Text) and before.code_hash == after.code_hash
    )
