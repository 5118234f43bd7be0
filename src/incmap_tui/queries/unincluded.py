"""Which headers does nothing include?"""

from typing import NamedTuple

from incmap_tui.analysis.reach import trust_in_whole
from incmap_tui.model.evidence import Trust
from incmap_tui.model.file_types import is_header
from incmap_tui.model.globs import glob_matcher
from incmap_tui.queries.advice import open_adviser
from incmap_tui.queries.scope import Scope, project_wide

UNINCLUDED_CAVEAT = "A public header is there for other projects, and a flag can include any."


class UnincludedHeader(NamedTuple):
    id: str
    node: int | None  # None if the graph is a build's, which has only what it reads
    is_public: bool


class Unincluded(NamedTuple):
    headers: list[UnincludedHeader]  # the public ones last
    trust: Trust


@project_wide
def list_unincluded(scope: Scope) -> Unincluded:
    """An include on any branch counts, as does one in an excluded file, or one that may mean it."""
    from incmap_tui.c_text.system_headers import is_external  # a launch does not need its tables

    adviser, whole, graph = scope.ask(open_adviser), scope.project.graph, scope.graph
    adviser.graph.pause_by(lambda: scope.progress("Reading includes", 0, 0))
    project, includers = adviser.project, adviser.graph.includers
    globs = scope.settings.exclude
    paths = [
        project.path_of(node)
        for node in graph.files()
        if set(whole.included_by[node]) <= {node} and node not in whole.lost_choices
        if node not in whole.forcings
    ]
    if graph.compilations:
        unread = (p for p in includers if project.node_of(p) is None and not is_external(p))
        paths += [
            path for path in unread if not (globs and glob_matcher(globs)(project.id_of(path)))
        ]
    headers = [
        UnincludedHeader(project.id_of(p), project.node_of(p), p in adviser.review.public_headers)
        for p in paths
        if is_header(p) and includers.get(p, set()) <= {p}
    ]
    return Unincluded(sorted(headers, key=lambda h: (h.is_public, h.id)), trust_in_whole(graph))
