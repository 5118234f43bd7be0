"""How does the project compare with a baseline in which its roots had other paths?"""

from glob import escape

from incmap_tui.analysis.selection import matching
from incmap_tui.model.project import Project
from incmap_tui.queries.changes import Comparison, compare_with, load_baseline
from incmap_tui.queries.costs import find_roots
from incmap_tui.queries.scope import Scope, project_wide


def compare_following_roots(scope: Scope, old: Project) -> Comparison:
    """If the globs for the roots fit nothing in the baseline, its roots are today's files."""
    comparison, globs = scope.ask(compare_with, old), scope.settings.roots
    changes = comparison.changes
    if not globs or matching(changes.old, globs):
        return comparison
    roots = scope.ask(find_roots).nodes
    before = [changes.old.ids[node] for node, same in changes.matched.items() if same in roots]
    settings = scope.settings._replace(roots=(*globs, *("/" + escape(path) for path in before)))
    followed = Scope(scope.project, settings, scope.progress, scope.graph).ask(compare_with, old)
    return followed._replace(weighting=comparison.weighting)


@project_wide
def compare_with_baseline(scope: Scope, baseline: str) -> Comparison:
    return compare_following_roots(scope, scope.ask(load_baseline, baseline))
