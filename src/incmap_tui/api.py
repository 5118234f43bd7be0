"""The public Python API. Import it from `incmap_tui`; everything else is internal."""

from __future__ import annotations

import os
import warnings
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from incmap_tui.model.errors import UserError

if TYPE_CHECKING:
    import networkx as nx


class LoadError(Exception):
    """None of the paths holds anything readable. The message names each file and the cause."""


def load_graph(
    *paths: str | os.PathLike[str],
    cache: bool = True,
    source: str | os.PathLike[str] | None = None,
    build: str | os.PathLike[str] | None = None,
    scan: str | os.PathLike[str] | None = None,
    path_map: Mapping[str, str | os.PathLike[str]] | None = None,
    compiler: str | os.PathLike[str] | None = None,
    add_flags: Sequence[str] = (),
    drop_flags: Sequence[str] = (),
) -> nx.DiGraph[str]:
    """The include graph of docs, a checkout or a build, as `incmap export` gives it.

    An edge runs from the includer to the included. `scan` is a folder whose source files are
    read. `build` is a compile database or its folder, whose compilers are then run; `path_map`,
    `compiler`, `add_flags` and `drop_flags` adjust its commands, as the options do. With nothing
    named, it is the current folder's docs, or else its source files. A file that cannot be read,
    among others that can, gives a `UserWarning`.
    """
    from incmap_tui.export.graphs import node_link, to_networkx
    from incmap_tui.model.settings import Settings
    from incmap_tui.project_settings import project_file_for
    from incmap_tui.queries.scope import Scope
    from incmap_tui.sources.finding import choose_paths
    from incmap_tui.sources.load_all import load_all

    settings = Settings(
        source=os.fspath(source) if source else None,
        use_cache=cache,
        builds=(os.fspath(build),) if build else (),
        path_maps=tuple(f"{old}={os.fspath(new)}" for old, new in (path_map or {}).items()),
        compiler=os.fspath(compiler) if compiler else None,
        add_flags=tuple(add_flags),
        drop_flags=tuple(drop_flags),
    )
    docs = [os.fspath(path) for path in paths]
    try:
        chosen, settings = choose_paths(docs, os.fspath(scan) if scan else None, settings)
        settings = project_file_for(chosen, settings).apply(settings)
        project = load_all(chosen, settings)
    except UserError as error:
        raise LoadError(str(error)) from error
    for note in project.problems:
        warnings.warn(str(note), stacklevel=2)
    graph = Scope(project, settings).graph
    return to_networkx(node_link(project.graph, graph.nodes() if graph.excluded else None))
