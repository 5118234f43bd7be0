"""From the sources' records to one `Project`, with stable, unique ids."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from incmap_tui.c_text.standard_headers import STANDARD_HEADERS
from incmap_tui.model.evidence import Origin
from incmap_tui.model.graph import WHOLE_PROJECT, Compilation, Edge, Graph, Kind, Known, Variant
from incmap_tui.model.project import NO_NODE, DrawingRef, Project
from incmap_tui.model.text import clean, distinct_suffixes
from incmap_tui.sources.interface import FolderRecord, NodeRecord, is_external_key


class _Node(NamedTuple):
    id: str
    folder: int
    record: NodeRecord


def _folder_labels(folders: list[FolderRecord]) -> list[str]:
    paths = [clean(record.folder.path) for record in folders]
    shortened = [path.removesuffix("/html") for path in paths]
    return distinct_suffixes(shortened if len(set(shortened)) == len(paths) else paths)


def _file_labels(ids: list[str]) -> list[str]:
    """A file that is named like a standard header keeps a folder, as namesakes do."""
    return distinct_suffixes([*ids, *STANDARD_HEADERS])[: len(ids)]


def _files_by_id(folders: list[FolderRecord], labels: list[str]) -> list[_Node]:
    named = [
        (index, record)
        for index, folder in enumerate(folders)
        for key in sorted(folder.nodes)
        if (record := folder.nodes[key]).name and record.kind == Kind.FILE
    ]
    holders: dict[str, set[int]] = defaultdict(set)
    if len(folders) > 1:
        for index, record in named:
            holders[record.shown].add(index)
    files = []
    uses: Counter[str] = Counter()
    for index, record in named:
        file_id = f"./{record.shown}" if is_external_key(record.shown) else record.shown
        if len(holders.get(record.shown, ())) > 1:
            file_id = f"{labels[index]}:{file_id}"
        uses[file_id] += 1
        if uses[file_id] > 1:
            file_id += f" ({uses[file_id]})"
        files.append(_Node(file_id, index, record))
    return sorted(files, key=lambda file: file.id)


def _externals_by_id(folders: list[FolderRecord], files: list[_Node]) -> list[_Node]:
    """Unlike files, the externals of all folders are one set."""
    externals = {
        key: _Node(key, index, record)
        for index, folder in enumerate(folders)
        for key, record in folder.nodes.items()
        if record.kind == Kind.EXTERNAL
    }
    included = {key for node in (*files, *externals.values()) for key in node.record.includes}
    for node in files:
        included.update(*node.record.other_fits.values())
    for key in filter(is_external_key, included - externals.keys()):
        record = NodeRecord(key=key, kind=Kind.EXTERNAL, name=key[1:-1], known=Known.ALL)
        externals[key] = _Node(key, 0, record)
    return [externals[key] for key in sorted(externals)]


def _weights(records: list[NodeRecord]) -> dict[str, Sequence[int | None]]:
    units = {unit for record in records if record.weights for unit in record.weights}
    return {unit: [(record.weights or {}).get(unit) for record in records] for unit in units}


def _compilations(
    files: list[_Node], numbers: list[dict[str, int]]
) -> tuple[list[Variant], list[Compilation]]:
    variants: dict[Variant, int] = {}
    place_of: dict[int, int] = {}  # by the identity of its record
    compilations = []
    for root, (_, folder, record) in enumerate(files):
        number_of = numbers[folder]
        for compiler, read in record.compilations:
            for variant in (variant for variant in read if id(variant) not in place_of):
                includes = tuple(map(number_of.__getitem__, variant.includes))
                numbered = Variant(number_of[variant.key], includes, variant.bytes, variant.lines)
                place_of[id(variant)] = variants.setdefault(numbered, len(variants))
            compilations.append(Compilation(root, compiler, tuple(place_of[id(v)] for v in read)))
    return list(variants), compilations


def _build_graph(
    folders: list[FolderRecord],
    files: list[_Node],
    externals: list[_Node],
    numbers: list[dict[str, int]],
) -> Graph:
    nodes = files + externals
    records = [node.record for node in nodes]
    table: list[Origin] = sorted({origin for r in records for origin in r.includes.values()})
    place_in_table = {origin: place for place, origin in enumerate(table)}
    includes, origins, known = [], [], bytearray()
    lines: dict[Edge, int] = {}
    conditions: dict[Edge, str] = {}
    other_fits: dict[Edge, tuple[int, ...]] = {}
    edge_views: dict[Edge, int] = {}
    skipped: dict[str, set[Edge]] = {name: set() for each in folders for name in each.languages}
    for source, (_, folder, record) in enumerate(nodes):
        number_of = numbers[folder]
        kept = record.includes
        if not kept.keys() <= number_of.keys():
            kept = {key: origin for key, origin in kept.items() if key in number_of}
        includes.append(tuple(map(number_of.__getitem__, kept)))
        origins.append(bytes(map(place_in_table.__getitem__, kept.values())))
        known.append(record.known if kept is record.includes else Known.SOME)
        for key, line in (record.lines or {}).items():
            if key in number_of:
                lines[source, number_of[key]] = line
        for key, condition in (record.conditions or {}).items():
            conditions[source, number_of[key]] = condition
        for key, others in record.other_fits.items():
            other_fits[source, number_of[key]] = tuple(number_of[other] for other in others)
        for key, views in (record.views or {}).items():
            edge_views[source, number_of[key]] = views
        for language, keys in (record.skipped or {}).items():
            skipped.setdefault(language, set()).update((source, number_of[key]) for key in keys)
    gaps = {node: clean(record.gap) for node, record in enumerate(records) if record.gap}
    forcings = {node: record.forcing for node, record in enumerate(records) if record.forcing}
    for each in folders:
        if each.forcing:
            forcings[WHOLE_PROJECT] = each.forcing
        if each.gap and not each.whole:
            gaps[WHOLE_PROJECT] = clean(each.gap)
    file_ids, external_ids = [file.id for file in files], [node.id for node in externals]
    folder_keys = [record.folder.key for record in folders]
    variants, compilations = _compilations(files, numbers)
    return Graph(
        variants=variants,
        compilations=compilations,
        keys=[folder_keys[file.folder] + file.record.key for file in files] + external_ids,
        ids=file_ids + external_ids,
        names=[record.name for record in records],
        labels=_file_labels(file_ids) + external_ids,
        paths=[record.path for record in records],
        source_ids=[record.source_id for record in records],
        briefs=[record.brief for record in records],
        kinds=bytes(record.kind for record in records),
        known=bytes(known),
        includes=includes,
        origins=origins,
        origin_table=table,
        lines=lines,
        conditions=conditions,
        other_fits=other_fits,
        gaps=gaps,
        settled_roots=frozenset(n for n, record in enumerate(records) if record.is_settled),
        forcings=forcings,
        edge_views=edge_views,
        root_views={n: record.view for n, record in enumerate(records) if record.view is not None},
        skipped={language: frozenset(edges) for language, edges in skipped.items()},
        weights=_weights(records),
        whole=bool(folders) and all(record.whole for record in folders),
    )


def _drawing_refs(folders: list[FolderRecord], numbers: list[dict[str, int]]) -> list[DrawingRef]:
    refs = []
    for index, folder in enumerate(folders):
        for root_key, ref in folder.drawings:
            root = numbers[index].get(root_key or "", NO_NODE)
            title = ref.title if root == NO_NODE else ""
            refs.append(ref._replace(folder=index, root=root, title=title))
    return refs


def merge(records: list[FolderRecord]) -> Project:
    folders = [record for record in records if record.nodes or record.drawings]
    labels = _folder_labels(folders)
    files = _files_by_id(folders, labels)
    externals = _externals_by_id(folders, files)
    external_numbers = {node.id: number for number, node in enumerate(externals, len(files))}
    numbers = [dict(external_numbers) for _ in folders]
    for number, file in enumerate(files):
        numbers[file.folder][file.record.key] = number
    return Project(
        graph=_build_graph(folders, files, externals, numbers),
        folders=[
            record.folder._replace(label=label)
            for record, label in zip(folders, labels, strict=True)
        ],
        node_folders=[node.folder for node in (*files, *externals)],
        drawings=_drawing_refs(folders, numbers),
        listings=[node.record.listing for node in (*files, *externals)],
        hrefs=[node.record.href for node in (*files, *externals)],
        read=dict(sum((Counter(record.read) for record in records), Counter())),
        notes=list(dict.fromkeys(note for record in records for note in record.notes)),
        has_lists=any(record.has_lists for record in folders),
    )
