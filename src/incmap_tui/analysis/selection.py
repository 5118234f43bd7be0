"""Picking files: by glob, and by the FILE argument of a command."""

from collections.abc import Sequence
from difflib import get_close_matches
from glob import escape

from incmap_tui.analysis.reach import depths
from incmap_tui.model.errors import UserError
from incmap_tui.model.file_types import is_test_or_example, vendor_folder_of
from incmap_tui.model.globs import glob_matcher, has_wildcard
from incmap_tui.model.graph import Graph
from incmap_tui.model.text import (
    base_name,
    clean,
    common_folder,
    ends_with_path,
    folder_of,
    usual_folder,
)

_CANDIDATES_SHOWN = 20


class UnknownFile(UserError):
    """No node has such a name."""


def _absolute_tops(graph: Graph) -> list[str]:
    """Where docs show absolute paths, the top may be any folder that all the files share."""
    absolute = [path for path in map(graph.location, graph.files()) if path.startswith("/")]
    if 2 * len(absolute) <= len(graph.files()):
        return []
    parts = usual_folder(absolute).split("/")[:-1]
    return [escape("/".join(parts[:count])) for count in range(2, len(parts) + 1)]


def matching(graph: Graph, globs: Sequence[str], subfolder: str = "") -> list[int]:
    """`subfolder` leads from the top to the folder that the graph's paths start in."""
    if not globs:
        return []
    anchored = [glob for glob in globs if glob.startswith("/")]
    tops = _absolute_tops(graph) if anchored else []
    fits_file = glob_matcher([*globs, *(top + glob for top in tops for glob in anchored)])
    loose = [glob for glob in globs if glob not in anchored]
    fits_external = glob_matcher(loose)

    def fits(node: int) -> object:
        file_id, path = graph.ids[node], graph.paths[node] or graph.names[node]
        if not graph.is_external(node):
            return fits_file(subfolder + file_id) or fits_file(subfolder + path)
        if path.startswith("/") and fits_file(path):
            return True
        return loose and (fits_external(file_id) or fits_external(path))

    return list(filter(fits, graph.nodes()))


def files_in_folder(graph: Graph, folder: str, subfolder: str = "") -> list[int]:
    """Lists the files under a folder that is named from the top. `src/.` leaves out subfolders."""
    folder = folder.strip("/").removeprefix("./")
    is_shallow = base_name(folder) == "."
    if is_shallow:
        folder = folder_of(folder)
    start = f"/{escape(folder)}/" if folder else "/"
    found = matching(graph, [start + "*"], subfolder)
    found = [node for node in found if not graph.is_external(node)]
    if not is_shallow:
        return found
    deeper = set(matching(graph, [start + "*/*"], subfolder))
    return [node for node in found if node not in deeper]


def matching_or_inside(graph: Graph, glob: str, subfolder: str = "") -> list[int]:
    """Like `matching`, but a bare name means the folder at the top, or else any of that name."""
    if has_wildcard(glob) or glob.endswith("/") or not glob:
        return matching(graph, [glob], subfolder)
    found = files_in_folder(graph, glob, subfolder)
    if not found:
        found = [n for n in matching(graph, [glob + "/"], subfolder) if not graph.is_external(n)]
    return found or matching(graph, [glob], subfolder)


def without_globs(graph: Graph, globs: Sequence[str]) -> Graph:
    return graph.excluding(matching(graph, globs))


def product_of(graph: Graph) -> Graph:
    """Leave out the tests, examples, benchmarks and vendored code.

    One of their headers that the product includes stays, since it is a part of the product's cost.
    """
    files = graph.files()
    prefix = common_folder([graph.ids[node] for node in files])
    paths = {node: graph.ids[node].removeprefix(prefix) for node in files}
    tests = {node for node in files if is_test_or_example(paths[node])}
    vendored = {node for node in files if vendor_folder_of(paths[node])} - tests
    used = depths(graph.includes, paths.keys() - tests - vendored)
    return graph.excluding((tests | vendored).difference(used))


def find_file(graph: Graph, text: str, place: str) -> int:
    """The one node that an id, a path suffix, a base name or `<external>` names."""
    wanted = text.removeprefix("./")
    for name in (text, wanted):
        if name in graph.by_id:
            return graph.by_id[name]
    files = graph.files()
    found = [
        n
        for n in files
        if ends_with_path(graph.ids[n], wanted) or ends_with_path(graph.paths[n], wanted)
    ]
    if not found and any(ends_with_path(graph.ids[node], wanted) for node in graph.excluded):
        raise UserError(clean(f"{text}: left out by --exclude or --product-only"))
    if not found:  # a longer path than the docs show, as git or a compiler prints it
        has_folders = any("/" in graph.ids[node] for node in files)
        found = [
            n
            for n in files
            if ends_with_path(wanted, graph.ids[n]) and ("/" in graph.ids[n] or not has_folders)
        ]
        longest = max((len(graph.ids[node]) for node in found), default=0)
        found = [node for node in found if len(graph.ids[node]) == longest]
    if not found and f"<{text}>" in graph.by_id:
        found = [graph.by_id[f"<{text}>"]]
    if len(found) == 1:
        return found[0]
    if found:
        raise UserError(_with_candidates(graph, f"{text}: ambiguous; it could be", found))
    if near := _near(graph, text):
        raise UnknownFile(
            _with_candidates(graph, f"{text}: no such file in {place}; the closest are", near)
        )
    raise UnknownFile(clean(f"{text}: no such file in {place}, and none with a name like it"))


def _near(graph: Graph, text: str) -> list[int]:
    wanted = base_name(text).strip("<>").lower()
    names = {node: graph.names[node].lower() for node in graph.nodes()}
    close = get_close_matches(wanted, set(names.values()), n=5, cutoff=0.5)
    found = [node for node, name in names.items() if name in close or (wanted and wanted in name)]
    return sorted(found, key=lambda node: close.index(names[node]) if names[node] in close else 5)


def _with_candidates(graph: Graph, message: str, nodes: list[int]) -> str:
    lines = [clean(message) + ":", *(f"  {graph.ids[node]}" for node in nodes[:_CANDIDATES_SHOWN])]
    if len(nodes) > _CANDIDATES_SHOWN:
        lines.append(f"  and {len(nodes) - _CANDIDATES_SHOWN:,} more")
    return "\n".join(lines)
