"""What the compilers cannot check. An entry that may read an edited file leaves a doubt."""

import os
import re
import shlex
from collections.abc import Collection, Iterator
from functools import cache, cached_property
from typing import NamedTuple

from incmap_tui.c_text.directives import Form
from incmap_tui.compiling.scans import ScanFailure
from incmap_tui.model.file_types import is_source
from incmap_tui.proving.builds import Builds, Configuration
from incmap_tui.proving.generated import was_deleted
from incmap_tui.proving.review.text_graph import TextGraph
from incmap_tui.sources.checkout import spelled_ending
from incmap_tui.storage.files import file_state

_NOT_FOUND = re.compile(r"error: .*(?:No such file|file not found)")


class Doubt(NamedTuple):
    reason: str
    remedy: str = ""


class _TextReach(NamedTuple):
    """The files that an entry may read, judged from its text on every branch."""

    files: set[str]
    lacks_file: bool = False  # one that the build has yet to make, which may include any header
    is_open: bool = False  # it may include any header for another reason


def _build_command(configuration: Configuration) -> str:
    folder = configuration.build_folder
    shown = shlex.quote(min(folder, os.path.relpath(folder), key=len))
    if os.path.exists(folder + "/CMakeCache.txt"):
        return f"cmake --build {shown}"
    if os.path.exists(folder + "/build.ninja"):
        return f"ninja -C {shown}"
    has_makefile = any(os.path.exists(f"{folder}/{name}") for name in ("Makefile", "GNUmakefile"))
    return f"make -C {shown}" if has_makefile else "the project's build"


class Unchecked:
    """It finds the reasons why no compiler can vouch for an edit to some files."""

    def __init__(self, builds: Builds, graph: TextGraph) -> None:
        self._builds, self._graph = builds, graph
        self._reach = cache(self._reach_of)
        self.states: dict[str, str] = {}  # of the files whose text was read

    @cached_property
    def _forced(self) -> set[str]:
        """Return the files that flags force in, which a failed entry may have too."""
        return set().union(*self._graph.project.forced.values())

    def _reach_of(self, failure: ScanFailure) -> _TextReach:
        if not os.path.exists(failure.source):
            return _TextReach(set(), lacks_file=not was_deleted(failure.source))
        graph, folders = self._graph, list(filter(os.path.isdir, failure.paths))
        forced = map(os.path.realpath, filter(os.path.isfile, failure.paths))
        files = list({failure.source, *forced, *self._forced})
        seen, missing, is_open = set(files), [], False
        for file in files:
            self.states.setdefault(file, file_state(file))
            for directive in graph.text_of(file).directives:
                found = graph.could_mean(file, directive, folders)
                is_open |= directive.form == Form.MACRO
                if not found:
                    missing.append(directive.spelling)
                files += found - seen
                seen |= found
        # The name that the compiler missed may be a forced one, or have a namesake elsewhere.
        lacks_file = bool(_NOT_FOUND.search(failure.cause)) or any(map(self._will_be_made, missing))
        return _TextReach(seen, lacks_file, is_open or not graph.unreadable.isdisjoint(seen))

    def _will_be_made(self, spelling: str) -> bool:
        ending = "/" + spelled_ending(spelling)
        return any(path.endswith(ending) for path in self._builds.generated.outputs)

    def _of_failure(
        self, configuration: Configuration, failure: ScanFailure, paths: Collection[str]
    ) -> Iterator[Doubt]:
        names_no_file = failure.source == configuration.build.database
        reach = _TextReach(set(), is_open=True) if names_no_file else self._reach(failure)
        is_open = (reach.is_open or reach.lacks_file) and not all(map(is_source, paths))
        if is_open or not reach.files.isdisjoint(paths):
            name = self._builds.id_of(failure.source) + self._builds.place_words(configuration)
            remedy = failure.remedy and f"To have it read: {failure.remedy}"
            if reach.lacks_file:
                remedy = f"To make what is missing, run: {_build_command(configuration)}"
            yield Doubt(f"{name} may include it, and fails unedited: {failure.cause}", remedy)

    def doubts_about(self, paths: Collection[str]) -> Iterator[Doubt]:
        builds = self._builds
        for configuration in builds.configurations:
            for failure in configuration.build.failures:
                yield from self._of_failure(configuration, failure, paths)
        withheld = {flag for scan in builds.scans_reading(paths) for flag in scan.command.withheld}
        if withheld:
            options = shlex.join(f"--drop-flag={flag}" for flag in sorted(withheld))
            reason = f"the build has {min(withheld)}, which is not known to be safe to run"
            yield Doubt(reason, f"To prove without it, add: {options}")
        for path in sorted(paths):
            for copy in builds.copies_in_builds(path):
                if builds.bytes_of(copy) != builds.bytes_of(path) and not builds.is_generated(copy):
                    yield Doubt(f"another build reads {copy} in its place, which differs")
            for made in builds.made_from(path):
                name = builds.id_of(made)
                yield Doubt(f"the build seems to make {name} from it, with changes of its own")
