"""What `incmap-tui` prints when there is no terminal to draw on."""

from argparse import Namespace
from collections.abc import Iterator

from incmap_tui.cli.commands.diff import change_lines
from incmap_tui.cli.context import Context
from incmap_tui.cli.formatting import likely_mark
from incmap_tui.cli.layer_report import report_lines, views_of_all_maps
from incmap_tui.model.plan import AppliedPlan, Plan, apply_plan
from incmap_tui.model.text import count_of
from incmap_tui.queries.changes import compare_with
from incmap_tui.queries.costs import find_roots
from incmap_tui.queries.cuts import rank_cuts
from incmap_tui.queries.scope import Scope
from incmap_tui.queries.structure import list_cycles
from incmap_tui.queries.summary import SUMMARY_ROWS, summarize
from incmap_tui.storage.plans import read_plan

_MAPS_LISTED = 10
_LAST_LINE = (
    "\nThere is no terminal to explore in, so this is plain text. "
    "`incmap --help` lists more answers."
)


def _summary_lines(scope: Scope, plan: AppliedPlan) -> Iterator[str]:
    graph, summary = scope.graph, scope.ask(summarize, plan.graph)
    at_least = "" if summary.trust.complete else "at least "
    yield f"{count_of(summary.files, 'file')}, {at_least}{count_of(summary.includes, 'include')}"
    yield f"Total {summary.weighting.unit.amount(summary.total)}. {summary.weighting.description}"
    yield from summary.trust.caveats
    if caveat := scope.ask(find_roots).caveat:
        yield f"{caveat} --roots '*' counts every file."
    yield "\nHeaviest, by share of the total"
    for node, share in summary.heaviest_headers:
        yield f"{share:6.0%} {graph.labels[node]}"
    yield f"\nBest cuts, by {summary.weighting.unit.words} saved"
    for cut in scope.ask(rank_cuts, plan, SUMMARY_ROWS, False).cuts:
        source, target = (graph.labels[node] for node in cut.edge)
        saves = summary.weighting.unit.figure(cut.saves)
        yield f"{saves:>6} {source} → {target}{likely_mark(graph, cut.edge)}"
    yield f"\nCycles: {scope.ask(list_cycles, plan.graph).tally}"


def print_plain(args: Namespace, paths: list[str], program: str) -> int:
    """A few loose maps are listed; a site is summed up."""
    context = Context(args, program)
    project = context.load(paths)
    scope = context.scope_of(project)
    if args.against:
        comparison = scope.ask(compare_with, context.load([args.against], is_baseline=True))
        context.print_lines(change_lines(comparison), comparison.changes.trust)
    elif not project.has_lists and len(project.drawings) <= _MAPS_LISTED:
        context.print_lines(report_lines(scope, views_of_all_maps(scope, paths[0])))
    else:
        plan = apply_plan(scope.graph, read_plan(args.plan) if args.plan else Plan())
        context.print_lines(list(_summary_lines(scope, plan)))
    context.print_lines([_LAST_LINE])
    return 2 if context.had_unreadable_input else 0
