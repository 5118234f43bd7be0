"""Which files make one component: a header, its own source files and its inline half."""

from collections import defaultdict

from incmap_tui.analysis.roles import inline_halves, is_inline_half, nearness, own_header
from incmap_tui.model.file_types import is_header, is_source, is_test_or_example, vendor_folder_of
from incmap_tui.model.graph import Graph
from incmap_tui.model.progress import Progress, no_progress, with_progress
from incmap_tui.model.text import common_folder, folder_of

_HEADER_FOLDERS = frozenset({"include", "includes", "inc", "public", "headers"})
_SOURCE_FOLDERS = frozenset({"src", "source", "sources", "lib", "private"})
_BINDING_FOLDERS = frozenset({"binding", "bindings", "wrappers", "swig", "java", "jni", "python"})


def _without_suffix(path: str) -> str:
    return path.rpartition(".")[0]


def _is_in_bindings(path: str) -> bool:
    """A binding for another language is often named after the header that it wraps."""
    return not _BINDING_FOLDERS.isdisjoint(path.lower().split("/")[:-1])


def _mirrored(path: str, folders: frozenset[str]) -> list[tuple[str, str]]:
    """Splits a path round a folder such as `include`, with and without the folder after that."""
    parts = _without_suffix(path).split("/")
    for place in reversed(range(len(parts) - 1)):
        if parts[place].lower() in folders:
            above, below = "/".join(parts[:place]), parts[place + 1 :]
            return [(above, "/".join(rest)) for rest in (below, below[1:]) if rest]
    return []


class _Pairing:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        files = graph.files()
        prefix = common_folder(map(graph.location, files))
        self._paths = {node: graph.location(node).removeprefix(prefix) for node in files}
        self.sources = [node for node in files if is_source(graph.names[node])]
        self._source_folders = {folder_of(self._paths[node]) for node in self.sources}
        self._by_stem: dict[str, list[int]] = defaultdict(list)
        self._by_mirror: dict[tuple[str, str], list[int]] = defaultdict(list)
        for node, path in self._paths.items():
            if is_header(path):
                self._by_stem[_without_suffix(path)].append(node)
                for key in _mirrored(path, _HEADER_FOLDERS):
                    self._by_mirror[key].append(node)

    def header_beside(self, source: int) -> int | None:
        headers = self._by_stem.get(_without_suffix(self._paths[source]), [])
        whole = [node for node in headers if not is_inline_half(self._paths[node])] or headers
        included = [node for node in whole if node in self._graph.includes[source]]
        return next(iter(included or whole), None)

    def header_elsewhere(self, source: int) -> int | None:
        """Finds the namesake that it includes, or else the one at its place under `include/`."""
        header = own_header(self._graph, source)
        if header is not None and self._may_implement(source, header):
            return header
        for key in _mirrored(self._paths[source], _SOURCE_FOLDERS)[:1]:
            if len(self._by_mirror.get(key, ())) == 1:
                return self._by_mirror[key][0]
        return None

    def _may_implement(self, source: int, header: int) -> bool:
        source_path, header_path = self._paths[source], self._paths[header]
        if is_test_or_example(source_path) != is_test_or_example(header_path):
            return False
        if _is_in_bindings(source_path) != _is_in_bindings(header_path):
            return False
        if vendor_folder_of(source_path) != vendor_folder_of(header_path):
            return False
        # A folder that has source files keeps its headers' own there, or in a folder below.
        folder = folder_of(header_path)
        if folder in self._source_folders and not _mirrored(header_path, _HEADER_FOLDERS):
            return not folder or source_path.startswith(folder + "/")
        return True

    def nearest(self, header: int, sources: list[int]) -> list[int]:
        """Several can be as near, as those for different platforms are."""
        scores = [nearness(self._paths[header], self._paths[node]) for node in sources]
        best = max(scores)
        return [node for node, score in zip(sources, scores, strict=True) if score == best]


def find_components(graph: Graph, progress: Progress = no_progress) -> list[list[int]]:
    """Lists the files of each component, with its header first. Every file is in one."""
    pairing = _Pairing(graph)
    header_of: dict[int, int] = {}
    claims: dict[int, list[int]] = defaultdict(list)
    for source in with_progress(pairing.sources, "Finding the components", progress):
        if (header := pairing.header_beside(source)) is not None:
            header_of[source] = header
        elif (header := pairing.header_elsewhere(source)) is not None:
            claims[header].append(source)
    # `wallet/init.cpp` only uses an `init.h` that has `init.cpp` beside it.
    for header in claims.keys() - set(header_of.values()):
        header_of.update(dict.fromkeys(pairing.nearest(header, claims[header]), header))
    with_sources = set(header_of.values())  # such a `db_impl.h` is no mere half of `db.h`
    for half, header in inline_halves(graph).items():
        is_placed = half in with_sources or half in header_of
        if not (is_placed or graph.is_external(header)):
            header_of[half] = header
    components = {node: [node] for node in graph.files() if node not in header_of}
    for node, header in sorted(header_of.items()):
        components[header].append(node)
    return list(components.values())
