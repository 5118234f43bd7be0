"""What `incmap-tui` prints when there is no terminal to draw on."""

import os
from argparse import Namespace
from collections.abc import Iterator

from incmap_tui.analysis.groups import Level
from incmap_tui.cli.commands.diff import change_lines
from incmap_tui.cli.context import Context
from incmap_tui.cli.finding import real_costs_offer
from incmap_tui.cli.formatting import edge_marks
from incmap_tui.cli.layer_report import report_lines, views_of_all_maps
from incmap_tui.model.plan import AppliedPlan, Plan, apply_plan
from incmap_tui.model.settings import Settings
from incmap_tui.model.text import count_of
from incmap_tui.queries.baseline import compare_following_roots, compare_with_baseline
from incmap_tui.queries.costs import find_roots, qualified_total
from incmap_tui.queries.cuts import rank_cuts
from incmap_tui.queries.scope import Scope
from incmap_tui.queries.structure import list_cycles
from incmap_tui.queries.summary import (
    SUMMARY_ROWS,
    summarize,
    summarize_added_sizes,
    summarize_churn,
)
from incmap_tui.queries.times import split_time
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
    total = qualified_total(graph, summary.weighting, summary.weighting.unit.amount(summary.total))
    yield f"Total {total}. {summary.weighting.description}"
    yield from filter(None, [str(scope.ask(split_time)), *summary.trust.caveats])
    if caveat := scope.ask(find_roots).caveat_with_flag:
        yield caveat
    if summary.is_slow_to_rank:
        order, heaviest = "share of the total", summary.heaviest_by_share
    else:
        order, heaviest = "added size", scope.ask(summarize_added_sizes, plan.graph)
    yield f"\nHeaviest, by {order}"
    for node, share in heaviest:
        yield f"{share:6.0%} {graph.labels[node]}"
    yield f"\nBest cuts, by {summary.weighting.unit.words} saved"
    for cut in scope.ask(rank_cuts, plan, SUMMARY_ROWS, False).cuts:
        source, target = (graph.labels[node] for node in cut.edge)
        saves = summary.weighting.unit.figure(cut.saves)
        yield f"{saves:>6} {source} → {target}{edge_marks(graph, cut.edge)}"
    if (churn := scope.ask(summarize_churn, plan.graph)).headers:
        yield f"\n{churn.title}"
        yield from (f"{rebuilds:6,} {graph.labels[node]}" for node, rebuilds in churn.headers)
    by_level = (scope.ask(list_cycles, plan.graph, level) for level in Level)
    tallies = "; ".join(cycles.tally for cycles in by_level if cycles.all)
    yield f"\nCycles: {tallies or 'none found'}"


def print_plain(args: Namespace, paths: list[str], settings: Settings, program: str) -> int:
    """A few loose maps are listed; a site is summed up."""
    context = Context(args, program)
    context.settings = settings
    project = context.load(paths)
    scope = context.scope_of(project)
    if args.against:
        if os.path.exists(args.against):
            old = context.load([args.against], is_baseline=True)
            comparison = scope.ask(compare_following_roots, old)
        else:
            comparison = scope.ask(compare_with_baseline, args.against)
        context.print_lines(change_lines(comparison), comparison.changes.trust)
    elif not project.has_lists and len(project.drawings) <= _MAPS_LISTED:
        context.print_lines(report_lines(scope, views_of_all_maps(scope, paths[0])))
    else:
        plan = apply_plan(scope.graph, read_plan(args.plan) if args.plan else Plan())
        offer = real_costs_offer(project.checkout) if project.is_scan else ""
        context.print_lines([*_summary_lines(scope, plan), *filter(None, [offer])])
    context.print_lines([_LAST_LINE])
    return 2 if context.had_unreadable_input else 0
