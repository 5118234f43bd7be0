"""From the facts about each site to one `Site`, with stable, unique ids."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from incmap_tui.loading.assembly.facts import Facts, File
from incmap_tui.model.graph import Graph, Known
from incmap_tui.model.site import DrawingRef, Folder, Note, Site, file_key
from incmap_tui.model.text import base_name, clean


def distinct_suffixes(paths: Sequence[str]) -> list[str]:
    """For each path, its shortest ending that no other path has."""
    suffixes = [base_name(path) for path in paths]
    unsettled = list(range(len(paths)))
    depth = 1
    while unsettled:
        counts = Counter(suffixes[i] for i in unsettled)
        unsettled = [i for i in unsettled if counts[suffixes[i]] > 1 and suffixes[i] != paths[i]]
        depth += 1
        for i in unsettled:
            suffixes[i] = "/".join(paths[i].rsplit("/", depth)[-depth:])
    return suffixes


def _unique_ids(files: list[tuple[int, File]], site_labels: list[str]) -> list[str]:
    holders: dict[str, set[int]] = defaultdict(set)
    if len(site_labels) > 1:
        for folder, file in files:
            holders[file.shown].add(folder)
    ids = []
    uses: Counter[str] = Counter()
    for folder, file in files:
        shown = f"./{file.shown}" if file.shown.startswith("<") else file.shown
        wanted = f"{site_labels[folder]}:{shown}" if len(holders.get(file.shown, ())) > 1 else shown
        uses[wanted] += 1
        ids.append(wanted if uses[wanted] == 1 else f"{wanted} ({uses[wanted]})")
    return ids


def _site_labels(sites: list[Facts]) -> list[str]:
    paths = [clean(facts.stock.path).removesuffix("/html") for facts in sites]
    return distinct_suffixes(
        paths if len(set(paths)) == len(paths) else [clean(f.stock.path) for f in sites]
    )


def merge(gathered: list[Facts], notes: list[Note]) -> Site:
    sites = [facts for facts in gathered if facts.files or facts.sheets]
    labels = _site_labels(sites)
    files = [(i, facts.files[key]) for i, facts in enumerate(sites) for key in sorted(facts.files)]
    files = [(folder, file) for folder, file in files if file.name]
    ids = _unique_ids(files, labels)
    order = sorted(range(len(files)), key=ids.__getitem__)
    files, ids = [files[i] for i in order], [ids[i] for i in order]
    externals = sorted({t for _, file in files for t in file.includes if t.startswith("<")})
    external_nodes = {name: len(files) + i for i, name in enumerate(externals)}
    nodes = [dict(external_nodes) for _ in sites]
    for node, (folder, file) in enumerate(files):
        nodes[folder][file.key] = node

    includes, origins, known = [], [], bytearray()
    for folder, file in files:
        node_of = nodes[folder]
        kept = {
            node_of[target]: origin for target, origin in file.includes.items() if target in node_of
        }
        includes.append(tuple(kept))
        origins.append(bytes(kept.values()))
        known.append(file.known if len(kept) == len(file.includes) else Known.SOME)

    blanks = [""] * len(externals)
    graph = Graph(
        keys=[file_key(folder, file.key) for folder, file in files] + externals,
        ids=ids + externals,
        names=[file.name for _, file in files] + [name[1:-1] for name in externals],
        labels=distinct_suffixes(ids) + externals,
        paths=[file.path for _, file in files] + blanks,
        stems=[file.stem for _, file in files] + blanks,
        briefs=[file.brief for _, file in files] + blanks,
        file_count=len(files),
        known=bytes(known) + bytes([Known.ALL]) * len(externals),
        includes=includes + [()] * len(externals),
        origins=origins + [b""] * len(externals),
        whole=bool(sites) and all(facts.whole for facts in sites),
    )
    return Site(
        graph,
        [
            Folder(f.stock.path, label, f.stock.browsed, f.version)
            for f, label in zip(sites, labels, strict=True)
        ],
        [ref for folder, facts in enumerate(sites) for ref in _refs(folder, facts, nodes[folder])],
        [sites[folder].stock.listings.get(file.key, "") for folder, file in files],
        dict(sum((facts.read for facts in gathered), Counter())),
        list(dict.fromkeys([*notes, *(note for facts in gathered for note in facts.notes)])),
        any(facts.has_lists for facts in sites),
    )


def _refs(folder: int, facts: Facts, node_of: dict[str, int]) -> list[DrawingRef]:
    refs = []
    for sheet in sorted(facts.sheets, key=lambda sheet: sheet.stale):
        if sheet.boxes < 0 or sheet.part.startswith("xml"):  # unreadable, or not a drawing
            continue
        root = node_of.get(sheet.root or "", -1)
        title = "" if root >= 0 else base_name(sheet.title) or clean(base_name(sheet.file))
        refs.append(
            DrawingRef(
                folder,
                sheet.file,
                sheet.part,
                sheet.twin,
                root,
                title,
                int(sheet.direction),
                sheet.boxes,
                sheet.stale,
                sheet.direction_guessed,
            )
        )
    return refs
