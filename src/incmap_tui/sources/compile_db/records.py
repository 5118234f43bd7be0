"""A scanned build as the records of its files."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from incmap_tui.compiling.preprocessed import FileScan
from incmap_tui.compiling.scans import Build
from incmap_tui.model.evidence import FORCED, Evidence, Origin
from incmap_tui.model.graph import Kind, Known
from incmap_tui.model.project import Folder, Note
from incmap_tui.model.text import base_name, clean, first_few
from incmap_tui.model.units import UNITS
from incmap_tui.sources.compile_db import SOURCE_NAME
from incmap_tui.sources.compile_db.layout import BuildLayout
from incmap_tui.sources.compile_db.real_lines import RealLines
from incmap_tui.sources.interface import (
    CompilationRecord,
    FolderRecord,
    NodeRecord,
    VariantRecord,
    external_key,
)

_FRAMEWORK = re.compile(r"\.framework/(?:Versions/[^/]+/)?(?:Private)?Headers/")
_BY_COMPILER = Origin(Evidence.STATED, 0, "by the compiler")

_UNITS = [unit.name for unit in UNITS.values() if unit.is_compiled]


def _name_in_folders(path: str, folders: set[str]) -> str:
    """Its path from the nearest folder that is searched."""
    folder = path.rpartition("/")[0]
    while folder and folder not in folders:
        folder = folder.rpartition("/")[0]
    return _FRAMEWORK.sub("/", path[len(folder) + 1 :]) if folder else base_name(path)


def _external_records(
    files: Iterable[FileScan], own: set[str], folders: set[str]
) -> dict[str, NodeRecord]:
    """By path. Of namesakes, the one that the project includes most keeps the plain id."""
    spellings: dict[str, Counter[str]] = {}
    for file in files:
        for include in file.includes:
            if include.path not in own:
                counts = spellings.setdefault(include.path, Counter())
                if file.path in own and include.spelling[1:2] not in ("", ".", "/"):
                    counts[include.spelling[1:-1]] += 1
    records, uses = {}, Counter[str]()
    for path in sorted(spellings, key=lambda path: (-spellings[path].total(), path)):
        used = sorted(spellings[path], key=spellings[path].__getitem__, reverse=True)
        name = clean(used[0] if used else _name_in_folders(path, folders))
        uses[name] += 1
        key = external_key(name if uses[name] == 1 else f"{name} ({uses[name]})")
        records[path] = NodeRecord(key=key, kind=Kind.EXTERNAL, name=name, path=clean(path))
    return records


def _add_includes(
    file: FileScan, nodes: dict[str, NodeRecord], real_lines: RealLines
) -> VariantRecord:
    node = nodes[file.path]
    lines = dict(node.lines or {})
    for include in file.includes if node.kind == Kind.EXTERNAL else real_lines.includes_of(file):
        target = nodes[include.path].key
        node.add_include(target, _BY_COMPILER if include.spelling else FORCED)
        if include.spelling:
            lines.setdefault(target, include.line)
    node.lines = lines
    targets = dict.fromkeys(nodes[include.path].key for include in file.includes)
    return VariantRecord(node.key, tuple(targets), file.bytes, file.lines)


def _add_mean_weights(
    build: Build, files: dict[int, FileScan], nodes: dict[str, NodeRecord]
) -> None:
    uses = Counter(id(file) for scan in build.scans for file in scan.files)
    sums: dict[str, Counter[str]] = defaultdict(Counter)
    for identity, file in files.items():
        count = uses[identity]
        sums[file.path].update({name: getattr(file, name) * count for name in _UNITS})
        sums[file.path][""] += count
    for path, totals in sums.items():
        nodes[path].weights = {unit: round(totals[unit] / totals[""]) for unit in _UNITS}
        nodes[path].known = Known.ALL


def _notes(build: Build, layout: BuildLayout) -> list[Note]:
    def shown(path: str) -> str:
        return path if path == build.database else layout.id_of(path)

    notes = [note for note in build.notes if note.level == "warning"]
    remedies = set()
    for source, cause, _, remedy in build.failures:
        is_new = remedy and remedy not in remedies
        notes.append(Note("warning", shown(source), f"{cause}; {remedy}" if is_new else cause))
        remedies.add(remedy)
    for scan in build.scans:
        if scan.unresolved:
            cause = f"no file was found for its include of {first_few(scan.unresolved)}"
            notes.append(Note("warning", shown(scan.source), cause))
    return notes + [n._replace(path=shown(n.path)) for n in build.notes if n.level != "warning"]


def build_record(build: Build, layout: BuildLayout) -> FolderRecord:
    files = {id(file): file for scan in build.scans for file in scan.files}
    own = set(filter(layout.is_project_file, {*build.sources, *(f.path for f in files.values())}))
    searched = {folder for scan in build.scans for folder in scan.search.angle_folders}
    nodes = _external_records(files.values(), own, searched)
    for path in own:
        shown = clean(layout.id_of(path))
        nodes[path] = NodeRecord(key=path, name=base_name(shown), shown=shown, path=shown)
    real_lines = RealLines()
    variants = {key: _add_includes(file, nodes, real_lines) for key, file in files.items()}
    _add_mean_weights(build, files, nodes)
    for scan in build.scans:
        read = [variants[id(file)] for file in scan.files]
        nodes[scan.source].compilations += (CompilationRecord(scan.compiler, read),)
    doubtful = [scan.source for scan in build.scans if scan.unresolved]
    for path in own.intersection([*doubtful, *(failure.source for failure in build.failures)]):
        nodes[path].known = Known.SOME
    compilers = ", ".join(sorted({scan.compiler for scan in build.scans}))
    return FolderRecord(
        folder=Folder(SOURCE_NAME, build.database, "", browsed=True, version=clean(compilers)),
        nodes={node.key: node for node in nodes.values()},
        read={"entries preprocessed": len(build.scans), "entries that failed": len(build.failures)},
        notes=_notes(build, layout),
        whole=not (build.failures or build.is_partial),
    )
