"""Which file owns a name? It can be asked of any project that has text."""

from functools import cache

from incmap_tui.c_text.owners import Owners
from incmap_tui.queries.scope import Scope, project_wide
from incmap_tui.queries.source import has_any_text, open_source_text


@project_wide
def open_owners(scope: Scope) -> Owners:
    """Return the reader of the project's names. It knows each file by its id, and reads lazily."""
    graph, source_text = scope.graph, scope.ask(open_source_text)
    files = [graph.ids[node] for node in graph.files()]
    return Owners(files, cache(lambda file_id: source_text.plain_text(graph.by_id[file_id])))


def find_owners(scope: Scope, name: str) -> list[int]:
    """List the files that define a name, as a macro or in a namespace."""
    if not scope.ask(has_any_text):
        return []
    files = scope.ask(open_owners).files_declaring(name, scope.progress)
    return [scope.graph.by_id[file_id] for file_id in files]
