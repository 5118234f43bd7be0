"""Which source files of a build read each file.

It predicts savings with no compiler. Only the patch as a whole is measured.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from incmap_tui.analysis.readers import Readers, Readings, no_readings
from incmap_tui.compiling.scans import Scan

Link = tuple[str, str]
LinkChange = Mapping[Link, int]
"""It has -1 for each include that goes, and 1 for each that is added."""


def _readings_of(scans: Sequence[Scan]) -> Readings[str]:
    readings: Readings[str] = no_readings()
    files = {id(file): file for scan in scans for file in scan.files}
    readers_of_variant: dict[int, int] = defaultdict(int)
    for place, scan in enumerate(scans):
        readings.sources[scan.source] |= 1 << place
        for file in scan.files:
            readers_of_variant[id(file)] |= 1 << place
    for identity, file in files.items():
        readings.readers[file.path] |= readers_of_variant[identity]
        readings.sizes[file.path] += file.bytes * readers_of_variant[identity].bit_count()
        for include in file.includes:
            readings.taken_by[file.path, include.path] |= readers_of_variant[identity]
    return readings


class ReaderModel(Readers[str]):
    def __init__(self, scans: Sequence[Scan]) -> None:
        super().__init__(_readings_of(scans))
        self._scans = scans

    def scans_changed_by(self, change: LinkChange) -> list[Scan]:
        changed = 0
        for path, new in self._effect(change)[0].items():
            changed |= new ^ self._readers[path]
        return [scan for place, scan in enumerate(self._scans) if changed >> place & 1]


def undone(change: LinkChange) -> LinkChange:
    return {link: -count for link, count in change.items()}
