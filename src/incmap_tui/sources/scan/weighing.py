"""What a scan's costs rest on: this machine's headers, and the branches that it would take."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace

from incmap_tui.c_text.branches import left_open
from incmap_tui.c_text.evaluating import Macros
from incmap_tui.model.evidence import Evidence, Origin
from incmap_tui.model.file_types import is_header, language_of
from incmap_tui.model.graph import Kind, Known
from incmap_tui.model.reachable import reachable
from incmap_tui.model.settings import Settings
from incmap_tui.model.units import BYTES, LINES, in_c
from incmap_tui.sources.interface import FolderRecord, NodeRecord, external_key, is_external_key
from incmap_tui.sources.scan.linking import WaysByInclude
from incmap_tui.sources.scan.system_headers import SystemHeaderReader, SystemHeaders, find_libraries

_BY_COMPILER = Origin(
    Evidence.STATED, 5, "by the local compiler, inside a header outside the project"
)
# Compilers and their makefiles own these names, apart from those that only ask a question.
_RESERVED = re.compile(r"\b(?!__has_|__is_)(?:_[A-Z_]\w*|WIN32|WIN64)\b")

Skipped = dict[str, set[str]]
"""For each file's key, the keys of the includes that are not taken."""


def languages_of(paths: Collection[str]) -> list[str]:
    """List the languages that the source files are in. A header counts in the first."""
    found = set(map(language_of, paths)) - {""}
    has_cxx_header = any(is_header(path) and not path.lower().endswith(".h") for path in paths)
    if found == {"c"} and not has_cxx_header:
        return ["c"]
    return ["c++", "c"] if "c" in found else ["c++"]


class Weigher:
    """It completes a scan's record, in which so far each external is only a name."""

    def __init__(self, record: FolderRecord, settings: Settings) -> None:
        self._record, self._settings = record, settings
        self._skipped: dict[str, Skipped] = {}
        self._optional: set[tuple[str, str]] = set()  # the includes under the build's own macros
        self._headers: dict[str, SystemHeaders] = {}
        self.probed: set[str] = set()  # the full paths of the libraries that were found

    def decide_branches(
        self,
        language: str,
        reader: SystemHeaderReader,
        ways: WaysByInclude,
        defined: Collection[str],
        given: Sequence[str],
    ) -> None:
        """Find the includes that the compiler's own macros rule out.

        A reserved name that neither it, its headers nor the project defines counts as undefined.
        """
        predefined, of_headers = reader.macros()
        choices = {choice for own in ways.values() for way in own for choice in way}
        tested = {name for choice in choices for name in _RESERVED.findall(choice.argument)}
        flags = [f"-U{name}" for name in tested.difference(of_headers, defined)]
        flags += [f"-D{name}={value}" for name, value in predefined.items()]
        macros = Macros([*flags, *given])
        skipped = self._skipped[language] = defaultdict(set)
        for (includer, target), own in ways.items():
            undecided = [left_open(way, macros) for way in own]
            if all(way is None for way in undecided):
                skipped[includer].add(target)
            elif () not in undecided:
                self._optional.add((includer, target))

    def _libraries_read(self, language: str, *, is_first: bool) -> set[str]:
        """Return the names outside the project that the files of a language include here.

        One that stands only under the build's own macros is left out, since it is optional. It
        would lead the cuts merely because this machine happens to have it.
        """
        nodes, skipped = self._record.nodes, self._skipped.get(language, {})
        optional = set() if self._settings.all_branches else self._optional
        starts = [
            k for k in nodes if language_of(k) == language or (is_first and not language_of(k))
        ]

        def taken(key: str) -> set[str]:
            if key not in nodes:
                return set()
            targets = nodes[key].includes.keys() - skipped.get(key, ())
            return {t for t in targets if not (is_external_key(t) and (key, t) in optional)}

        return {key[1:-1] for key in reachable(starts, taken) if is_external_key(key)}

    def read_headers(self, language: str, reader: SystemHeaderReader) -> None:
        """Read the standard headers and, for costs, the libraries that the compiler or -I finds."""
        headers, top = reader.standard_headers(), self._record.folder.path
        given = [os.path.realpath(folder) for folder in self._settings.include_folders]
        libraries = {}
        if self._settings.wants_costs:
            names = self._libraries_read(language, is_first=not self._headers)
            folders = [*given, *headers.folders]
            libraries = find_libraries(names - headers.by_name.keys(), folders, top)
        if libraries:
            headers = reader.with_libraries(libraries, given, top)
            self.probed.update(libraries.values())
        self._headers[language] = headers

    def _external(self, name: str) -> NodeRecord:
        having = {
            lang: each.by_name[name] for lang, each in self._headers.items() if name in each.by_name
        }
        first = next(iter(having.values()))
        weights = {BYTES.name: first.bytes, LINES.name: first.lines}
        if len(self._headers) > 1:
            for_c = having.get("c", first)
            weights |= {in_c(BYTES): for_c.bytes, in_c(LINES): for_c.lines}
        keys = [external_key(other) for header in having.values() for other in header.includes]
        skipped = {
            language: list(set(keys).difference(map(external_key, header.includes)))
            for language, header in having.items()
        }
        return NodeRecord(
            key=external_key(name),
            kind=Kind.EXTERNAL,
            name=name,
            path=first.path,
            known=Known.ALL,
            includes=dict.fromkeys(keys, _BY_COMPILER),
            weights=weights,
            skipped=skipped,
        )

    def record(self) -> FolderRecord:
        """Return the record with all that the externals include, and with what is skipped."""
        nodes: dict[str, NodeRecord] = dict(self._record.nodes)
        for key in {key for skipped in self._skipped.values() for key in skipped}:
            skipped = {language: list(own.get(key, ())) for language, own in self._skipped.items()}
            nodes[key] = replace(nodes[key], skipped=skipped)
        known = {name for headers in self._headers.values() for name in headers.by_name}
        waiting = [key for node in nodes.values() for key in node.includes if is_external_key(key)]
        for key in waiting:
            if key not in nodes and key[1:-1] in known:
                nodes[key] = self._external(key[1:-1])
                waiting += nodes[key].includes
        folder = self._record.folder._replace(version=next(iter(self._headers.values())).compiler)
        return replace(self._record, nodes=nodes, folder=folder, languages=list(self._headers))
