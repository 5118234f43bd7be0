"""`incmap diff` and `incmap check`: commands that hold a site against another, or against rules."""

from collections.abc import Iterator

from incmap_tui.analysis import checks
from incmap_tui.analysis.changes import Changes, compare, overlap
from incmap_tui.analysis.costs import Basis
from incmap_tui.analysis.cycles import find_cycles
from incmap_tui.analysis.reach import trust_in_whole
from incmap_tui.analysis.selection import matching, without_globs
from incmap_tui.cli.context import Context, chain_lines, edge_text, ids_of
from incmap_tui.cli.surveys import cycle_fields, cycle_lines
from incmap_tui.loading.pictures import open_picture
from incmap_tui.model.errors import UserError
from incmap_tui.model.graph import Graph
from incmap_tui.model.site import Site
from incmap_tui.model.text import count_of

_GROWN_SHOWN = 10


def _compare(context: Context, old: Site, new: Site) -> tuple[Changes, Basis]:
    before, after = (without_globs(site.graph, context.args.exclude) for site in (old, new))
    basis = context.basis_for(new, after)
    old_basis = context.basis_for(old, before, is_baseline=True)
    return compare(before, old_basis, after, basis, context.progress), basis


def _headers_in_lone_map(site: Site, graph: Graph) -> set[str] | None:
    picture = open_picture(site, 0) if len(site.drawings) == 1 and not site.has_lists else None
    if picture is None:
        return None
    return {
        graph.ids[node]
        for node in picture.nodes[1:]
        if node is not None and node not in graph.excluded
    }


def _section(heading: str, entries: list[str]) -> list[str]:
    return (
        [f"\n{heading} ({len(entries):,})", *(f"  {entry}" for entry in entries)] if entries else []
    )


def _change_lines(changes: Changes, basis: Basis) -> Iterator[str]:
    old, new = changes.old, changes.new
    yield from changes.headlines(basis)
    grown = [
        f"{g.after - g.before:+7,}  {new.ids[g.node]} ({g.before:,} → {g.after:,})"
        for g in changes.grown
    ]
    yield from _section("Cost grew most", grown[:_GROWN_SHOWN])
    for cycle in changes.new_cycles:
        yield from cycle_lines(new, cycle)
    yield from _section("Added files", ids_of(new, changes.added_files))
    yield from _section("Removed files", ids_of(old, changes.removed_files))
    yield from _section("Added includes", [edge_text(new, edge) for edge in changes.added_includes])
    yield from _section(
        "Removed includes", [edge_text(old, edge) for edge in changes.removed_includes]
    )


def diff(context: Context) -> int:
    old_site, new_site = context.load([context.args.old]), context.load([context.args.new])
    changes, basis = _compare(context, old_site, new_site)
    old, new = changes.old, changes.new
    first, second = _headers_in_lone_map(old_site, old), _headers_in_lone_map(new_site, new)
    both = None if first is None or second is None else overlap(first, second)
    if context.args.json:
        fields: dict[str, object] = {
            "added_files": ids_of(new, changes.added_files),
            "removed_files": ids_of(old, changes.removed_files),
            "added_includes": [ids_of(new, edge) for edge in changes.added_includes],
            "removed_includes": [ids_of(old, edge) for edge in changes.removed_includes],
            "new_cycles": [cycle_fields(new, cycle) for cycle in changes.new_cycles],
            "unit": basis.unit,
            "total_before": changes.total_before,
            "total_after": changes.total_after,
            "grown": [
                {"id": new.ids[g.node], "before": g.before, "after": g.after} for g in changes.grown
            ],
        }
        if both:
            fields |= {
                "shared": both.shared,
                "only_old": both.only_first,
                "only_new": both.only_second,
            }
        context.say_json(fields, changes.trust)
    elif both:
        a, b = old_site.drawing_title(0), new_site.drawing_title(0)
        if a == b:
            a, b = context.args.old, context.args.new
        context.say(
            [
                f"The maps share {count_of(len(both.shared), 'header')}. "
                "Unnamed boxes cannot be compared."
            ]
        )
        context.say(_section("In both", both.shared) + _section(f"Only in {a}", both.only_first))
        context.say(_section(f"Only in {b}", both.only_second))
    else:
        context.say(_change_lines(changes, basis), changes.trust)
    return 0


def check(context: Context) -> int:
    args = context.args
    if args.max_growth and not args.baseline:
        raise UserError("--max-growth needs --baseline")
    if not (args.baseline or args.forbid or args.no_cycles):
        raise UserError("nothing to check: give --baseline, --no-cycles or --forbid")
    graph, trust = context.graph, trust_in_whole(context.graph)
    failures: list[checks.Failure] = []
    if args.baseline:
        changes, basis = _compare(context, context.load([args.baseline]), context.site)
        trust = changes.trust
        failures += checks.cycle_failures(changes.new_cycles, new=True)
        if args.max_growth:
            failures += checks.growth_failures(changes, args.max_growth, basis.unit)
    if args.no_cycles:
        failures += checks.cycle_failures(find_cycles(graph, context.progress), new=False)
    for from_glob, to_glob in args.forbid:
        if not matching(graph, [from_glob]):  # such a rule could never fail
            raise UserError(f"--forbid: {from_glob} matches no file")
        if not matching(graph, [to_glob]):
            context.warn(f"--forbid: {to_glob} matches no file")
        failures += checks.forbidden_failures(graph, from_glob, to_glob, direct=args.direct)
    if args.json:
        records = [
            {"rule": f.rule, "message": f.message, "chain": ids_of(graph, f.chain)}
            for f in failures
        ]
        context.say_json({"ok": not failures, "failures": records}, trust)
    else:
        for failure in failures:
            context.say([f"FAIL: {failure.message}", *chain_lines(graph, failure.chain)])
        context.say(
            [f"{count_of(len(failures), 'failure')}." if failures else "All checks passed."], trust
        )
    return 1 if failures else 0
