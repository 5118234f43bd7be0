"""`incmap diff`: what changed between two sites, exports or maps."""

from collections.abc import Iterator

from incmap_tui.cli import options
from incmap_tui.cli.context import Context
from incmap_tui.cli.formatting import cycle_fields, cycle_lines, edge_text, ids_of
from incmap_tui.model.errors import UserError
from incmap_tui.model.text import count_of
from incmap_tui.queries.changes import (
    Comparison,
    Overlap,
    compare_lone_maps,
    compare_with,
    is_lone_map,
)


def add_arguments(parser: options.Parser) -> None:
    parser.add_path("old", metavar="OLD")
    parser.add_path("new", metavar="NEW", nargs="?", help="leave it out with --build")
    options.add_json(parser)
    options.add_source(parser)
    options.add_build_options(parser)
    options.add_cost_options(parser)


def _section(heading: str, entries: list[str]) -> Iterator[str]:
    if entries:
        yield f"\n{heading} ({len(entries):,})"
        yield from (f"  {entry}" for entry in entries)


def change_lines(comparison: Comparison) -> Iterator[str]:
    changes = comparison.changes
    old, new = changes.old, changes.new
    yield from changes.headlines(comparison.weighting)
    if comparison.mismatch:
        yield comparison.mismatch
    unit = comparison.weighting.unit
    if changes.grown:
        yield f"\n{changes.grown_title}"
    for growth in changes.most_grown:
        yield f"  {growth.gain(unit):>7}  {new.ids[growth.node]} ({growth.span(unit)})"
    for cycle in changes.new_cycles:
        yield from cycle_lines(new, cycle)
    yield from _section("Added files", ids_of(new, changes.added_files))
    yield from _section("Removed files", ids_of(old, changes.removed_files))
    yield from _section("Added includes", [edge_text(new, e) for e in changes.added_includes])
    yield from _section("Removed includes", [edge_text(old, e) for e in changes.removed_includes])


def _overlap_lines(overlap: Overlap, first: str, second: str) -> Iterator[str]:
    shared = count_of(len(overlap.shared), "header")
    yield f"The maps share {shared}. Unnamed boxes cannot be compared."
    yield from _section("In both", overlap.shared)
    yield from _section(f"Only in {first}", overlap.only_first)
    yield from _section(f"Only in {second}", overlap.only_second)


def _fields(comparison: Comparison, overlap: Overlap | None) -> dict[str, object]:
    changes = comparison.changes
    old, new = changes.old, changes.new
    fields: dict[str, object] = {
        "added_files": ids_of(new, changes.added_files),
        "removed_files": ids_of(old, changes.removed_files),
        "added_includes": [ids_of(new, edge) for edge in changes.added_includes],
        "removed_includes": [ids_of(old, edge) for edge in changes.removed_includes],
        "new_cycles": [cycle_fields(new, cycle) for cycle in changes.new_cycles],
        "unit": comparison.weighting.unit.name,
        "total_before": changes.total_before,
        "total_after": changes.total_after,
        "grown": [
            {"id": new.ids[g.node], "before": g.before, "after": g.after} for g in changes.grown
        ],
    }
    if overlap:
        fields["shared"] = overlap.shared
        fields["only_old"] = overlap.only_first
        fields["only_new"] = overlap.only_second
    return fields


def run(context: Context) -> int:
    args = context.args
    if not (args.new or args.build):
        raise UserError("diff needs NEW, or --build")
    old = context.load([args.old], is_baseline=True)
    new = context.load([args.new] if args.new else [])
    scope = context.scope_of(new)
    comparison = scope.ask(compare_with, old)
    overlap = scope.ask(compare_lone_maps, old) if is_lone_map(old) and is_lone_map(new) else None
    if args.json:
        context.print_json(_fields(comparison, overlap), comparison.changes.trust)
        if comparison.mismatch:
            context.warn(comparison.mismatch)
    elif overlap:
        first, second = old.drawing_title(0), new.drawing_title(0)
        if first == second:
            first, second = args.old, args.new
        context.print_lines(_overlap_lines(overlap, first, second))
    else:
        context.print_lines(change_lines(comparison), comparison.changes.trust)
    return 0
