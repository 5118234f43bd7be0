"""One set of edits, tried on everything that it affects. The cheapest checks come first."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from incmap_tui.compiling.messages import Place
from incmap_tui.compiling.processes import usable_cores
from incmap_tui.model.proofs import Verdict
from incmap_tui.model.text import count_of
from incmap_tui.proving.builds import Builds, Configuration
from incmap_tui.proving.edits import Edits
from incmap_tui.proving.moves import addition_for
from incmap_tui.proving.units import Unit
from incmap_tui.proving.workbench import Text, Trouble, Workbench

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
        self._builds, self._bench, self._edits = builds, bench, edits
        self._configurations = builds.scans_reading(edits.paths)
        self.errors: dict[Unit, Trouble] = {}  # of units that compile unedited
        self.changed: Unit | None = None
        self.doubts: list[str] = []
        self._has_optimised = False
        self._sources = [Unit(scan) for scan in self._configurations]
        self._headers = self._header_units()

    def _header_units(self) -> list[Unit]:
        """Each header above an edit, once for each configuration and language."""
        units: dict[tuple[str, str, str], Unit] = {}
        for scan, configuration in self._configurations.items():
            language = scan.command.compiler + os.path.splitext(scan.source)[1]
            for file in self._builds.headers_leading_to(scan, self._edits.paths):
                met = os.path.join(file.folder, os.path.basename(file.path))
                header = met if os.path.realpath(met) == file.path else file.path
                units.setdefault((configuration.name, language, file.path), Unit(scan, header))
        return list(units.values())

    def _in(self, configuration: Configuration) -> str:
        return f" (in {configuration.name})" if self._builds.configurations[1:] else ""

    def _name(self, unit: Unit) -> str:
        return self._builds.id_of(unit.path) + self._in(self._configurations[unit.scan])

    def error_of(self, unit: Unit) -> str:
        return self.errors[unit].message + self._in(self._configurations[unit.scan])

    def _note_trouble(self, unit: Unit, after: Trouble, before: bytes | Trouble) -> None:
        if not isinstance(before, Trouble) and after.is_error:
            self.errors[unit] = after
        elif not isinstance(before, Trouble) or not before.is_error:
            self.doubts.append(f"{self._name(unit)} could not be checked: {after.message}")
        elif not unit.header:  # a header that never compiled alone need not do so now
            self.doubts.append(f"{self._name(unit)} fails unedited: {before.message}")

    def _compare(self, units: list[Unit], *, optimised: bool = False) -> None:
        bench = self._bench
        after = bench.compile(units, self._edits, optimised=optimised)
        wanted = [unit for unit in units if not unit.header or isinstance(after[unit], Trouble)]
        differing = []
        for unit, before in bench.compile(wanted, _UNEDITED, optimised=optimised).items():
            if isinstance(trouble := after[unit], Trouble):
                self._note_trouble(unit, trouble, before)
            elif isinstance(before, Trouble):
                self._note_trouble(unit, before, before)
            elif before != after[unit]:
                differing.append(unit)
        if self.errors or not differing:
            return
        if not optimised and all(unit.is_unoptimised for unit in differing):
            self._has_optimised = True
            self._compare(differing, optimised=True)
        else:
            self.changed = next((u for u in differing if not u.is_unoptimised), differing[0])

    def _check(self, units: list[Unit]) -> bool:
        """Returns whether to go on."""
        for batch in _in_growing_batches(units):
            before, after = (self._bench.preprocess(batch, e) for e in (_UNEDITED, self._edits))
            self._compare([u for u in batch if not _is_same_text(before[u], after[u])])
            if self.errors or self.changed:
                return False
        return True

    def run(self) -> None:
        includers = {removal.path for removal in self._edits.removals}
        units = [*self._headers, *sorted(self._sources, key=_size)]
        own = [unit for unit in units if os.path.realpath(unit.path) in includers]
        if self._check(own) and self._check([unit for unit in self._headers if unit not in own]):
            self._check([unit for unit in units[len(self._headers) :] if unit not in own])
        for configuration, failure in self._builds.unchecked_readers(self._edits.paths):
            name = self._builds.id_of(failure.source) + self._in(configuration)
            self.doubts.append(
                f"{name} may include it, and could not be checked unedited: {failure.cause}"
            )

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
        if self.errors:
            return Finding(Verdict.NEEDED, self.error_of(next(iter(self.errors))), self._edits)
        if self.changed:
            reason = f"{self._name(self.changed)} compiles to different object code"
            return Finding(Verdict.CHANGES_CODE, reason, self._edits)
        if self.doubts:
            return Finding(Verdict.UNKNOWN, self.doubts[0], self._edits)
        names = " and ".join(configuration.name for configuration in self._builds.configurations)
        reason = (
            f"the same object code from {count_of(len(self._sources), 'compilation')} in {names}"
        )
        reason += ", with -O2 where -O0 kept unused code" * self._has_optimised
        verdict = Verdict.MOVABLE if self._edits.additions else Verdict.REMOVABLE
        return Finding(verdict, reason, self._edits, self.saving())


def _size(unit: Unit) -> int:
    return sum(file.bytes for file in unit.scan.files)


def _is_same_text(before: Text | Trouble, after: Text | Trouble) -> bool:
    return (
        isinstance(before, Text) and isinstance(after, Text) and before.code_hash == after.code_hash
    )


def try_edits(builds: Builds, bench: Workbench, edits: Edits) -> Finding:
    trial = Trial(builds, bench, edits)
    trial.run()
    return trial.finding()


def try_cut(builds: Builds, bench: Workbench, edits: Edits) -> Finding:
    """Of one include. Each other file that breaks is given the include, and it is tried again."""
    removal = min(edits.removals)
    while True:
        trial = Trial(builds, bench, edits)
        trial.run()
        relying: dict[str, Place] = {}
        for unit, error in trial.errors.items():
            place = error.places[0] if error.places else Place(os.path.realpath(unit.path), 1)
            if place.file in edits.paths:  # the includer itself, or one that adding did not mend
                return Finding(Verdict.NEEDED, trial.error_of(unit), edits)
            relying.setdefault(place.file, place)
        if not relying:
            return trial.finding()
        added = {addition_for(builds, place, removal) for place in relying.values()}
        edits = edits._replace(additions=edits.additions | added)
