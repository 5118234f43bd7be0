"""Where does a build's time go?"""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING, NamedTuple

from incmap_tui.compiling.database_places import locate_database
from incmap_tui.model.errors import UserError
from incmap_tui.model.text import count_of
from incmap_tui.model.units import SECONDS
from incmap_tui.queries.scope import Scope, project_wide, times_compilers
from incmap_tui.sources.source_text import SourceText

# Every launch imports this module, so what runs compilers is imported only when it is needed.
if TYPE_CHECKING:
    from incmap_tui.compiling.scans import Build
    from incmap_tui.compiling.time_store import TimeStore


class ParseTimes(NamedTuple):
    weights: list[int | None]  # for each node, in the steps of `SECONDS`
    failed: int  # source files


class TimeSplit(NamedTuple):
    """Of the source files that have been both timed and compiled to objects."""

    parse_seconds: float = 0.0
    compile_seconds: float = 0.0
    sources: int = 0
    all_sources: int = 0

    def __str__(self) -> str:
        if not self.sources:
            return ""
        parsing = min(self.parse_seconds, self.compile_seconds)
        rest = SECONDS.figure(round((self.compile_seconds - parsing) * SECONDS.steps))
        text = f"Parsing is {parsing / self.compile_seconds:.0%} of the compile time"
        if self.sources < self.all_sources:
            text += f" of {self.sources:,} of {count_of(self.all_sources, 'source file')}"
        return f"{text}. Work on includes saves little of the other {rest}."


def _scan_build(scope: Scope) -> tuple[Build, TimeStore]:
    from incmap_tui.compiling.scanner import Scanner
    from incmap_tui.compiling.time_store import TimeStore

    scanner = Scanner(locate_database(scope.settings.builds[0]), scope.settings, scope.progress)
    build = scanner.scan()
    return build, TimeStore(scanner, build, use_cache=scope.settings.use_cache)


@times_compilers
def measure_parse_times(scope: Scope) -> ParseTimes:
    """A source file has what its headers leave of its time, with the templates that it uses."""
    from incmap_tui.compiling.timing import timing

    if not scope.settings.builds:
        raise UserError("only a build gives seconds: add --build")
    build, store = _scan_build(scope)
    with timing(store, scope.settings, scope.progress) as timer:
        measured = timer.parse_seconds(list(dict.fromkeys(build.scans)))
        headers = timer.header_seconds(list(measured))
    if not measured:
        raise UserError("no source file could be parsed, so there are no seconds")
    own: dict[str, list[float]] = defaultdict(list)
    modelled = 0.0
    for scan, seconds in measured.items():
        in_headers = sum(headers[file.path] for file in scan.files[1:])
        own[scan.source].append(max(seconds - in_headers, 0))
        modelled += max(seconds, in_headers)
    by_path = headers | {path: sum(seconds) / len(seconds) for path, seconds in own.items()}
    scale = SECONDS.steps * sum(measured.values()) / (modelled or 1)
    paths = map(SourceText(scope.project).file_of, range(len(scope.graph)))
    weights = [round(by_path[path] * scale) if path in by_path else None for path in paths]
    return ParseTimes(weights, failed=len(set(build.scans)) - len(measured))


@project_wide
def split_time(scope: Scope) -> TimeSplit:
    """From what earlier runs have measured."""
    from incmap_tui.compiling.time_store import has_compile_times

    settings = scope.settings
    if not (settings.builds and has_compile_times(locate_database(settings.builds[0]))):
        return TimeSplit()
    build, store = _scan_build(scope)
    pairs = ((store.get(scan, "parse"), store.get(scan, "compile")) for scan in build.scans)
    known = [(parse, whole) for parse, whole in pairs if parse and whole]
    parse_seconds = round(sum(parse for parse, _ in known), 2)
    compile_seconds = round(sum(whole for _, whole in known), 2) or 0.01
    return TimeSplit(parse_seconds, compile_seconds, len(known), len(build.scans))
