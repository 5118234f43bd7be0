"""What does a file's text say, and where does each of its includes lead?"""

from typing import NamedTuple

from incmap_tui.c_text.directives import Directive
from incmap_tui.model.graph import Edge
from incmap_tui.model.progress import with_progress
from incmap_tui.queries.scope import Scope, project_wide
from incmap_tui.sources.source_text import ShownText, SourceText, directive_of, target_of

_FILES_SAMPLED = 50


class IncludeInText(NamedTuple):
    text: ShownText | None  # of the includer
    directive: Directive | None


class LineTarget(NamedTuple):
    node: int
    has_text: bool


class WholeFile(NamedTuple):
    text: ShownText | None
    targets: dict[int, LineTarget]  # by line number


@project_wide
def open_source_text(scope: Scope) -> SourceText:
    """Shared, so that a checkout is listed once."""
    return SourceText(scope.project, scope.settings.source)


@project_wide
def has_any_text(scope: Scope) -> bool:
    files = scope.graph.files()
    sample = files[:: len(files) // _FILES_SAMPLED + 1]
    return any(scope.project.listings) or any(map(scope.ask(open_source_text).has_text, sample))


def read_include(scope: Scope, edge: Edge) -> IncludeInText:
    text = scope.ask(open_source_text).read(edge[0])
    return IncludeInText(text, text and directive_of(scope.project.graph, text, edge))


def read_whole_file(scope: Scope, node: int) -> WholeFile:
    source_text = scope.ask(open_source_text)
    text, targets = source_text.read(node), {}
    for directive in with_progress(text.directives if text else [], "Reading", scope.progress):
        if (target := target_of(scope.graph, node, directive)) is not None:
            targets[directive.line] = LineTarget(target, source_text.has_text(target))
    return WholeFile(text, targets)
