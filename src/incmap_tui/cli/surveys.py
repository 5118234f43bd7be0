"""`incmap top`, `cuts`, `cycles` and `dirs`: commands about the whole site."""

import os
from collections.abc import Iterator

from incmap_tui.analysis.costs import heaviest, measure
from incmap_tui.analysis.cycles import Cycle, find_cycles, structural_role
from incmap_tui.analysis.folders import FolderGraph, folder_graph
from incmap_tui.analysis.reach import trust_in_whole
from incmap_tui.analysis.savings import Savings
from incmap_tui.analysis.selection import find_file
from incmap_tui.analysis.what_if import WhatIf
from incmap_tui.analysis.why import other_way
from incmap_tui.cli.context import Context, chain_lines, edge_text, ids_of
from incmap_tui.export.checklist import checklist
from incmap_tui.loading.plans import read_plan, write_plan
from incmap_tui.model.errors import UserError
from incmap_tui.model.graph import Graph
from incmap_tui.model.plan import Outcome, Plan, matching_edges
from incmap_tui.model.text import count_of, first_few
from incmap_tui.views.glyphs import bar

_CUTS_EXPLAINED = 20  # each takes a walk of the graph


def top(context: Context) -> int:
    graph = context.graph
    basis = context.basis_for(context.site, graph)
    costs = measure(graph, basis, context.progress)
    nodes = heaviest(graph, costs, context.args.sort)[: context.args.limit or None]
    if context.args.json:
        files = [
            {
                "id": graph.ids[node],
                "pulls_in": costs.pulls_in[node],
                "included_by": costs.included_by[node],
                "roots": costs.roots_reaching[node],
                "share": round(costs.share(node), 6),
            }
            for node in nodes
        ]
        fields = {
            "unit": basis.unit,
            "roots": len(basis.roots),
            "total": costs.total,
            "files": files,
        }
        context.say_json(fields | {"unweighed": basis.unweighed}, trust_in_whole(graph))
        return 0
    largest = max(map(costs.share, nodes), default=0)
    rows = (
        f"{costs.share(n):6.1%} {bar(costs.share(n), largest)} {costs.pulls_in[n]:9,} "
        f"{costs.included_by[n]:12,}  {graph.ids[n]}"
        for n in nodes
    )
    heading = f"{'share':>6} {'':10} {'pulls in':>9} {'included by':>12}  file"
    context.say(
        [f"Total: {costs.total:,} {basis.unit}. {basis.description}\n", heading, *rows],
        trust_in_whole(graph),
    )
    return 0


def _plan(context: Context) -> Plan:
    """The plan on file, with what --cut and --keep add to it."""
    args, graph = context.args, context.graph
    plan = on_file = read_plan(args.plan) if args.plan else Plan()
    for pairs, is_cut in ((args.cut, True), (args.keep, False)):
        for a, b in pairs:
            edge = find_file(graph, a), find_file(graph, b)
            entry = plan.entry_for(graph, edge)
            if not graph.has_edge(edge):
                raise UserError(
                    f"{entry[0]} does not include {entry[1]} directly; try `incmap why`"
                )
            if is_cut and entry in plan.keeps:
                raise UserError(f"{entry[0]} → {entry[1]} is marked must keep")
            if entry not in (plan.cuts if is_cut else plan.keeps):
                plan = plan.toggle_cut(entry) if is_cut else plan.toggle_keep(entry)
    if args.plan and plan != on_file:
        write_plan(args.plan, plan)
    elif args.plan and not os.path.exists(args.plan):
        context.warn(f"{args.plan}: no such file yet, so the plan is empty")
    for source, target in plan.unmatched(graph):
        context.warn(f"{args.plan}: {source} → {target} is not in this graph; the entry is kept")
    return plan


def _plan_lines(outcome: Outcome) -> Iterator[str]:
    if outcome.cuts:
        yield f"\nWith {count_of(len(outcome.cuts), 'cut')}: {outcome.total_change}"
    for cut in outcome.cuts:
        yield f"{cut.saves:8,}  cut: {cut.entry[0]} → {cut.entry[1]}"
        if cut.other_way:
            yield f"{'':12}{cut.other_way.words()}"
    for source, target in outcome.keeps:
        yield f"{'':8}  must keep: {source} → {target}"


def cuts(context: Context) -> int:
    graph, plan = context.graph, _plan(context)
    basis, trust = context.basis_for(context.site, graph), trust_in_whole(graph)
    what_if = WhatIf.start(Savings.of(graph, basis, context.progress))
    what_if = what_if.with_cuts(tuple(matching_edges(graph, plan.cuts)), context.progress)
    outcome, now = what_if.outcome(plan), what_if.steps[-1]
    ranked = now.ranked(set(matching_edges(graph, plan.keeps)))[: context.args.limit or None]
    if context.args.markdown:
        context.write_document(checklist(outcome, trust.caveats))
    elif context.args.json:
        fields: dict[str, object] = {
            "unit": basis.unit,
            "roots": len(basis.roots),
            "total": now.total,
        }
        fields["cuts"] = [
            {
                "source": graph.ids[edge[0]],
                "target": graph.ids[edge[1]],
                "saves": now.saves[edge],
                "evidence": graph.origin(edge).evidence,
            }
            for edge in ranked
        ]
        fields["total_before"], fields["unweighed"] = outcome.total_before, basis.unweighed
        fields["planned"] = [
            {"source": c.entry[0], "target": c.entry[1], "saves": c.saves} for c in outcome.cuts
        ]
        context.say_json(fields | {"keep": outcome.keeps, "unmatched": outcome.unmatched}, trust)
    else:
        lines = [
            f"Total: {outcome.total_before:,} {basis.unit}. {basis.description}",
            *_plan_lines(outcome),
        ]
        lines.append(f"\n{'saves':>8}  include")
        for place, edge in enumerate(ranked):
            role = structural_role(graph, edge)
            lines.append(f"{now.saves[edge]:8,}  {edge_text(graph, edge)}{role and f'  ({role})'}")
            if (
                place < _CUTS_EXPLAINED
                and not role
                and (way := other_way(now.graph, edge, basis.root_set))
            ):
                lines.append(f"{'':12}{way.words()}")
        context.say(
            [
                *lines,
                "\nSavings do not add up; only a build shows whether a file needs an include.",
            ],
            trust,
        )
    return 0


def cycle_fields(graph: Graph, cycle: Cycle) -> dict[str, object]:
    return {
        "files": ids_of(graph, cycle.files),
        "chain": ids_of(graph, cycle.chain),
        "deliberate": cycle.deliberate,
    }


def cycle_lines(graph: Graph, cycle: Cycle) -> Iterator[str]:
    if len(cycle.files) == 1:
        yield f"\n{graph.ids[cycle.files[0]]} includes itself."
        return
    yield (
        f"\n{'Deliberate pair' if cycle.deliberate else 'Knot'} of {len(cycle.files):,} files; "
        "a shortest loop:"
    )
    yield from chain_lines(graph, cycle.chain)
    if rest := sorted(set(cycle.files).difference(cycle.chain)):
        yield f"  also in the knot: {first_few(ids_of(graph, rest), 20)}"


def cycles(context: Context) -> int:
    graph = context.graph
    found = find_cycles(graph, context.progress)
    if context.args.json:
        context.say_json(
            {"cycles": [cycle_fields(graph, cycle) for cycle in found]}, trust_in_whole(graph)
        )
        return 0
    shown = [cycle for cycle in found if context.args.all or not cycle.deliberate]
    lines = [
        f"{count_of(len(found), 'cycle')}.",
        *(line for cycle in shown for line in cycle_lines(graph, cycle)),
    ]
    if folded := len(found) - len(shown):
        lines.append(
            f"\n{count_of(folded, 'deliberate pair')} like x.h and x-inl.h folded; "
            "--all lists them."
        )
    context.say(lines, trust_in_whole(graph))
    return 0


def _folder_lines(graph: Graph, folders: FolderGraph, *, every_include: bool) -> Iterator[str]:
    under = f" of {folders.prefix.rstrip('/')}" if folders.prefix else ""
    yield (
        f"Folders{under} at depth {folders.depth}, from the leaves up. "
        "! marks includes against the grain."
    )
    for source in range(len(folders.folders)):
        yield f"\n{folders.title(source)} ({count_of(folders.file_counts[source], 'file')})"
        for target, edges in folders.links[source].items():
            against = folders.against_grain(source, target)
            yield f"{'!' if against else ' '} {len(edges):6,} → {folders.title(target)}"
            if every_include:
                yield from (f"{'':13}{edge_text(graph, edge)}" for edge in edges)


def dirs(context: Context) -> int:
    graph = context.graph
    folders = folder_graph(graph, context.args.depth, context.progress)
    if not context.args.json:
        context.say(
            _folder_lines(graph, folders, every_include=context.args.includes),
            trust_in_whole(graph),
        )
        return 0
    links = [
        {
            "source": folders.folders[source],
            "target": folders.folders[target],
            "count": len(edges),
            "against_grain": folders.against_grain(source, target),
            "includes": [ids_of(graph, edge) for edge in edges],
        }
        for source, targets in enumerate(folders.links)
        for target, edges in targets.items()
    ]
    fields = {
        "prefix": folders.prefix,
        "depth": folders.depth,
        "folders": folders.folders,
        "edges": links,
    }
    context.say_json(fields, trust_in_whole(graph))
    return 0
