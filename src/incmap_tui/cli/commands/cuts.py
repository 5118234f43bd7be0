"""`incmap cuts`: includes ranked by what removing them saves."""

import gc
import os
from collections.abc import Iterator, Sequence

from incmap_tui.cli import options
from incmap_tui.cli.advice_report import advice_fields, advice_lines
from incmap_tui.cli.context import Context
from incmap_tui.cli.formatting import edge_text
from incmap_tui.export.checklist import checklist
from incmap_tui.model.errors import UserError
from incmap_tui.model.graph import Edge, Graph
from incmap_tui.model.plan import AppliedPlan, Plan, PlanEffect, PlanEntry, apply_plan
from incmap_tui.model.text import count_of
from incmap_tui.queries.advice import rank_advice, ranking_of
from incmap_tui.queries.cuts import (
    REDUNDANT_CAVEAT,
    CutRanking,
    IncludeLine,
    find_detour,
    list_redundant,
    locate_includes,
    rank_cuts,
)
from incmap_tui.queries.names import require_text
from incmap_tui.queries.scope import Scope
from incmap_tui.storage.plans import read_plan, update_plan

_CUTS_EXPLAINED = 20  # each takes a walk of the graph
_OBJECTS_PER_COLLECTION = 1_000_000
_COLUMNS = """columns:
  saves  How far the total falls when this include alone is removed.
         With --advice: once the files that need the header have it.

The total is the sum, over the roots, of the weight of each and all that it reaches."""


def add_arguments(parser: options.Parser) -> None:
    parser.epilog = _COLUMNS
    options.add_input_options(parser)
    options.add_json(parser)
    options.add_limit(parser, None, "rows to show (default: 20, and all with --redundant; 0: all)")
    views = parser.add_mutually_exclusive_group()
    views.add_argument(
        "--advice",
        action="store_true",
        help="list what can be removed, moved, declared or split, by what that would really save",
    )
    views.add_argument(
        "--redundant",
        action="store_true",
        help="list instead the includes that a file also gets through another of its includes",
    )
    parser.add_path(
        "--plan", metavar="FILE", help="apply this plan; --cut and --keep are added to it"
    )
    parser.add_pairs("--cut", ("A", "B"), "suppose that A no longer includes B (repeatable)")
    parser.add_pairs("--keep", ("A", "B"), "mark A's include of B as must keep (repeatable)")
    parser.add_argument(
        "--markdown", action="store_true", help="print the plan as a Markdown checklist"
    )
    options.add_cost_options(parser)


def _with_arguments(context: Context, plan: Plan) -> Plan:
    """The plan with what --cut and --keep add to it."""

    def entry_named(a: str, b: str) -> PlanEntry:
        return plan.entry_for(context.graph, context.find_include(a, b))

    for a, b in context.args.cut:
        entry = entry_named(a, b)
        if entry in plan.keeps:
            raise UserError(f"{entry} is marked must keep")
        if entry not in plan.cuts:
            plan = plan.toggle_cut(entry)
    for a, b in context.args.keep:
        entry = entry_named(a, b)
        if entry not in plan.keeps:
            plan = plan.toggle_keep(entry)
    return plan


def _load_plan(context: Context) -> AppliedPlan:
    path, graph = context.args.plan, context.graph
    if path and (context.args.cut or context.args.keep):
        plan = update_plan(path, lambda on_file: _with_arguments(context, on_file))
    else:
        plan = _with_arguments(context, read_plan(path) if path else Plan())
    if path and not os.path.exists(path):
        context.warn(f"{path}: no such file yet, so the plan is empty")
    applied = apply_plan(graph, plan)
    for entry in applied.unmatched:
        context.warn(f"{path}: {entry} is not in this graph; the entry is kept")
    return applied


def _fields(
    graph: Graph,
    ranking: CutRanking,
    places: dict[Edge, IncludeLine],
    more: Sequence[dict[str, object]] = (),
) -> dict[str, object]:
    """`more` has further fields for each cut."""
    outcome = ranking.outcome
    return {
        "unit": ranking.weighting.unit.name,
        "roots": len(ranking.weighting.roots),
        "total": outcome.total_after,
        "cuts": [
            {
                "source": graph.ids[cut.edge[0]],
                "target": graph.ids[cut.edge[1]],
                "saves": cut.saves,
                "at_most": cut.is_at_most,
                "evidence": graph.origin(cut.edge).evidence.word,
                "line": places[cut.edge].line if cut.edge in places else None,
                "condition": graph.conditions.get(cut.edge),
                "stale": cut.edge in places and places[cut.edge].is_gone,
                **(more[place] if more else {}),
            }
            for place, cut in enumerate(ranking.cuts)
        ],
        "total_before": outcome.total_before,
        "unweighed": ranking.weighting.unweighed,
        "estimate": ranking.weighting.is_estimate,
        "planned": [cut.entry._asdict() | {"saves": cut.saves} for cut in outcome.cuts],
        "keep": outcome.keeps,
        "unmatched": outcome.unmatched,
    }


def _plan_lines(outcome: PlanEffect) -> Iterator[str]:
    if outcome.cuts:
        yield f"\nWith {count_of(len(outcome.cuts), 'cut')}: {outcome.total_change}"
    for cut in outcome.cuts:
        yield f"{outcome.unit.figure(cut.saves):>8}  cut: {cut.entry}"
        if cut.other_way:
            yield f"{'':12}{cut.other_way.words()}"
    for entry in outcome.keeps:
        yield f"{'':8}  must keep: {entry}"


def _lines(
    scope: Scope, plan: AppliedPlan, ranking: CutRanking, stale: list[Edge]
) -> Iterator[str]:
    outcome = ranking.outcome
    yield f"Total: {ranking.weighting.unit.amount(outcome.total_before)}. {outcome.weighting}"
    yield from _plan_lines(outcome)
    share = "  share" if outcome.unit.scale else ""
    yield f"\n{'saves':>8}{share}  include"
    for place, cut in enumerate(ranking.cuts):
        line = f"{ranking.weighting.unit.figure(cut.saves):>8}  {edge_text(scope.graph, cut.edge)}"
        if ranking.weighting.unit.scale:
            line = f"{line[:8]} {cut.saves / outcome.total_before:6.1%}{line[8:]}"
        if cut.is_at_most:
            line += "  (at most)"
        if cut.edge in stale:
            yield f"{line}  (no longer in the source)"
            continue
        if cut.role:
            yield f"{line}  ({cut.role})"
            continue
        yield line
        if place < _CUTS_EXPLAINED and (way := scope.ask(find_detour, plan.graph, cut.edge).way):
            yield f"{'':{12 + len(share)}}{way.words()}"
    if any(cut.is_at_most for cut in ranking.cuts):
        yield "\nAt most: a library of unknown weight may bring the same headers; -I DIR weighs it."
    judge = "`incmap prove`" if scope.settings.builds else "only a build"
    yield f"\nSavings do not add up; {judge} shows whether a file needs an include."


def _print_redundant(context: Context, plan: AppliedPlan) -> None:
    graph, found = context.graph, context.scope.ask(list_redundant, plan.graph)
    shown = found.includes[: context.args.limit or None]
    if context.args.json:
        places = context.scope.ask(locate_includes, tuple(edge for edge, _ in shown))
        records = [
            {
                "source": graph.ids[edge[0]],
                "target": graph.ids[edge[1]],
                "through": graph.ids[through],
                "line": places[edge].line if edge in places else None,
            }
            for edge, through in shown
        ]
        context.print_json({"count": len(found.includes), "redundant": records}, found.trust)
        return
    lines = [f"{edge_text(graph, edge)}  also through {graph.ids[via]}" for edge, via in shown]
    count = count_of(len(found.includes), "redundant include")
    lines.append(f"{count}{f', {len(shown):,} shown' if shown != found.includes else ''}.")
    context.print_lines([*lines, REDUNDANT_CAVEAT] if shown else lines, found.trust)


def _print_advice(context: Context, plan: AppliedPlan, limit: int | None) -> None:
    scope, graph = context.scope, context.graph
    require_text(scope, "--advice")
    gc.set_threshold(_OBJECTS_PER_COLLECTION)  # the names are many small objects, and all stay
    rows, is_cut_short = scope.ask(rank_advice, plan, limit)
    ranking = ranking_of(scope, plan, rows)
    context.warn_of_few_roots()
    if context.args.json:
        places = scope.ask(locate_includes, tuple(advice.edge for advice in rows))
        fields = _fields(graph, ranking, places, list(map(advice_fields, rows)))
        context.print_json(fields | {"from_text": True, "cut_short": is_cut_short}, ranking.trust)
        return
    outcome = ranking.outcome
    total = f"Total: {outcome.unit.amount(outcome.total_before)}. {outcome.weighting}"
    lines = [total, *_plan_lines(outcome), *advice_lines(graph, rows, outcome)]
    if is_cut_short:
        lines.append("The search passed over the includes that cost little; --limit 0 takes all.")
    context.print_lines(lines, ranking.trust)


def run(context: Context) -> int:
    plan = _load_plan(context)
    if context.args.redundant:
        _print_redundant(context, plan)
        return 0
    limit = _CUTS_EXPLAINED if context.args.limit is None else context.args.limit
    if context.args.advice and not context.args.markdown:
        _print_advice(context, plan, limit or None)
        return 0
    ranking = context.scope.ask(rank_cuts, plan, limit or None, True)
    context.warn_of_few_roots()
    places = context.scope.ask(locate_includes, tuple(cut.edge for cut in ranking.cuts))
    stale = [edge for edge, place in places.items() if place.is_gone]
    if context.args.markdown:
        context.print_document(checklist(ranking.outcome, ranking.trust.caveats))
    elif context.args.json:
        context.print_json(_fields(context.graph, ranking, places), ranking.trust)
    else:
        lines = [*_lines(context.scope, plan, ranking, stale), *context.build_hint]
        context.print_lines(lines, ranking.trust)
    if stale:
        context.warn(f"the docs are stale: the source lacks {len(stale):,} of these includes")
    return 0
