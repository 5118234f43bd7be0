"""Imports that name a C++ module or a Java class, which Doxygen binds wrongly or not at all."""

import re
from collections import defaultdict

from incmap_tui.c_text.directives import Directive, Form, declared_module, listed_directives
from incmap_tui.model.evidence import Origin
from incmap_tui.model.file_types import MODULE_SUFFIXES, is_c_family, is_header, is_java
from incmap_tui.model.graph import Known
from incmap_tui.model.progress import Progress, with_progress
from incmap_tui.model.text import ends_with_path
from incmap_tui.sources.doxygen import origins
from incmap_tui.sources.doxygen.from_listings import text_of_file
from incmap_tui.sources.doxygen.site_builder import FileRecord, SiteBuilder
from incmap_tui.sources.interface import external_key, is_external_key

_WORD_BREAK = re.compile(r"[-_.:/]")
_ONE_PARTITION = (
    "Doxygen lists only one of the module partitions that a file imports: "
    "SOURCE_BROWSER = YES shows the rest"
)


class _Units:
    """The files that may be units of a module, and what the text of each says."""

    def __init__(self, site: SiteBuilder, progress: Progress) -> None:
        self._files = [
            f for f in site.files.values() if is_c_family(f.name) and not is_header(f.name)
        ]
        self.declaring: dict[str, list[FileRecord]] = defaultdict(list)
        self.imports: dict[str, list[Directive]] = {}  # for the files whose text is at hand
        for file in with_progress(self._files, "Reading modules", progress):
            lines = text_of_file(site, file, b"module")
            if declaration := declared_module(lines):
                file.module = declaration.name.partition(":")[0]
                if declaration.importable:
                    self.declaring[declaration.name].append(file)
                directives = listed_directives(lines, imports=True)
                self.imports[file.key] = [d for d in directives if d.form == Form.MODULE]
        self._by_module: dict[str, list[FileRecord]] = defaultdict(list)
        for file in self._files:
            self._by_module[file.module].append(file)

    def of_module(self, module: str) -> list[FileRecord]:
        """All that may belong to it, where nothing says which do."""
        return self._by_module.get(module) or self._by_module[""]

    def find(self, name: str, excluded: set[str]) -> tuple[str, Origin] | None:
        if len(declaring := self.declaring.get(name, [])) == 1:
            return declaring[0].key, origins.DECLARATION
        module, _, partition = name.partition(":")
        named_so = [
            file
            for file in (self.of_module(module) if partition else [])
            if file.key not in excluded
            and file.key not in self.imports
            and _is_named_like(file, partition)
        ]
        interfaces = [file for file in named_so if _is_interface(file)]
        if len(fitting := interfaces or named_so) == 1:
            return fitting[0].key, origins.PARTITION_GUESS
        return None


def _is_named_like(file: FileRecord, partition: str) -> bool:
    """As `io/RingBuffer.cppm` and `app-io.ring_buffer.ixx` are like `io.ring_buffer`."""
    wanted = _WORD_BREAK.sub("", partition.lower())
    words = _WORD_BREAK.split((file.path or file.shown).lower())[:-1]
    return any("".join(words[start:]) == wanted for start in range(len(words)))


def _is_interface(file: FileRecord) -> bool:
    return file.name.lower().endswith((*MODULE_SUFFIXES, ".ixx"))


def _edges_inside_module(site: SiteBuilder, file: FileRecord) -> set[str]:
    """No unit imports its own module, so Doxygen has bound a partition to each of these."""
    entries = site.module_entries.get(file.key, [])
    inside = {entry.stem for entry in entries if entry.stem and ":" in entry.spelling}
    if _is_interface(file) and file.key in file.includes and file.key not in site.self_entries:
        inside.add(file.key)
    if file.module:
        for key in file.includes:
            if key != file.key and key in site.files and site.files[key].module == file.module:
                inside.add(key)
    return inside & file.includes.keys()


def resolve_modules(site: SiteBuilder, progress: Progress) -> None:
    """Doxygen binds every partition to its module's main unit, and so lists only one of them."""
    importers = [
        file
        for file in site.files.values()
        if file.key in site.module_entries
        or ((file.module or file.key in file.includes) and _edges_inside_module(site, file))
    ]
    if not importers:
        return
    units = _Units(site, progress)
    for file in importers:
        _resolve_partitions(site, units, file)
        for entry in site.module_entries.get(file.key, []):
            placeholder = external_key(entry.spelling)
            if placeholder in file.includes and (found := units.find(entry.spelling, set())):
                origin = max(found[1], file.includes[placeholder])
                file.replace_includes({placeholder: [(found[0], origin)]})


def _resolve_partitions(site: SiteBuilder, units: _Units, file: FileRecord) -> None:
    listed = [e.spelling for e in site.module_entries.get(file.key, []) if ":" in e.spelling]
    wrong = _edges_inside_module(site, file) | (
        set(map(external_key, listed)) & file.includes.keys()
    )
    if not wrong:
        return
    # Each partition, and whether it is imported only under an #if.
    partitions = {name: False for name in listed if not name.startswith(":")}
    for entry in units.imports.get(file.key, []):
        if entry.spelling.startswith(":"):
            partitions.setdefault(file.module + entry.spelling, entry.conditional)
    excluded = {file.key, *wrong}
    targets = []
    for name, conditional in partitions.items():
        target, origin = units.find(name, excluded) or (external_key(name), origins.DECLARATION)
        targets.append((target, origins.CONDITIONAL if conditional else origin))
        if is_external_key(target):  # it is a file of the project, but which is not known
            file.known = Known.SOME
    file.replace_includes(dict.fromkeys(wrong, targets))
    if file.key not in units.imports:
        module = file.module or next(iter(partitions), "").partition(":")[0]
        accounted_for = excluded | {target for target, _ in targets}
        if not partitions or any(unit.key not in accounted_for for unit in units.of_module(module)):
            file.known = Known.SOME
            path = site.inputs.pages.get(file.key) or site.inputs.xml.get(file.key)
            site.warn(path or file.shown, _ONE_PARTITION)


def resolve_java(site: SiteBuilder) -> None:
    """Doxygen links no Java import, but `a.b.C` can only be in `a/b/C.java`."""
    by_class: dict[str, list[FileRecord]] = defaultdict(list)
    for file in site.files.values():
        if is_java(file.name):
            by_class[file.name.rpartition(".")[0]].append(file)
    for namesakes in by_class.values():
        for file in namesakes:
            replacements: dict[str, list[tuple[str, Origin]]] = {}
            for key, origin in file.includes.items():
                target = _find_class(key[1:-1], by_class) if is_external_key(key) else None
                if target is file:  # one of its own nested classes
                    replacements[key] = []
                elif target:
                    replacements[key] = [(target.key, max(origin, origins.DECLARATION))]
            file.replace_includes(replacements)


def _find_class(name: str, by_class: dict[str, list[FileRecord]]) -> FileRecord | None:
    parts = name.split(".")
    for length in range(2, len(parts) + 1):  # what follows the class is a member of it
        path = "/".join(parts[:length]) + ".java"
        namesakes = by_class.get(parts[length - 1], [])
        fitting = [file for file in namesakes if ends_with_path(file.path or file.shown, path)]
        if len(fitting) == 1:
            return fitting[0]
    return None
