"""`incmap diff`: what changed between two sites, exports or maps, or since a revision."""

import os
from collections.abc import Iterator, Sequence

from incmap_tui.cli import options
from incmap_tui.cli.context import Context
from incmap_tui.cli.diff_comment import diff_comment
from incmap_tui.cli.formatting import (
    cycle_fields,
    cycle_lines,
    edge_marks,
    edge_text,
    ids_of,
    include_place,
    section_lines,
)
from incmap_tui.cli.pipes import as_file
from incmap_tui.cli.whole_checkout import scan_where_the_rules_are
from incmap_tui.model.errors import InputError, UserError
from incmap_tui.model.project import Project
from incmap_tui.model.text import count_of
from incmap_tui.queries.baseline import compare_following_roots
from incmap_tui.queries.changes import (
    Cause,
    Comparison,
    Overlap,
    compare_lone_maps,
    find_causes,
    is_lone_map,
)
from incmap_tui.queries.scope import Scope
from incmap_tui.rules.checking import check_rules
from incmap_tui.rules.rule_set import read_rules
from incmap_tui.storage.git import GitError

_CAUSES_SHOWN = 10


def add_arguments(parser: options.Parser) -> None:
    parser.add_path("old", metavar="OLD", nargs="?", help="a path; if there is none, a revision")
    parser.add_path("new", metavar="NEW", nargs="?", help="leave it out with --build or --scan")
    options.add_since(parser)
    options.add_json(parser)
    parser.add_argument("--markdown", action="store_true", help="print a pull-request comment")
    options.add_setting(parser, "source")
    options.add_scan_options(parser)
    options.add_build_options(parser)
    options.add_cost_options(parser)


def change_lines(comparison: Comparison, causes: Sequence[Cause] = ()) -> Iterator[str]:
    changes = comparison.changes
    old, new = changes.old, changes.new
    yield from changes.headlines(comparison.weighting)
    if comparison.mismatch:
        yield comparison.mismatch
    unit = comparison.weighting.unit
    if causes:
        yield "\nAdded includes that cost most"
    for cause in causes[:_CAUSES_SHOWN]:
        target = new.ids[cause.edge[1]] + edge_marks(new, cause.edge)
        yield f"  {unit.signed(cause.adds):>9}  {include_place(new, cause.edge)} → {target}"
    if changes.grown:
        yield f"\n{changes.grown_title}"
    for growth in changes.most_grown:
        yield f"  {growth.gain(unit):>9}  {new.ids[growth.node]} ({growth.span(unit)})"
    for cycle in changes.new_cycles:
        yield from cycle_lines(new, cycle)
    yield from section_lines("Added files", ids_of(new, changes.added_files))
    yield from section_lines("Removed files", ids_of(old, changes.removed_files))
    renames = [f"{old.ids[was]} → {new.ids[now]}" for was, now in changes.renamed_files]
    yield from section_lines("Renamed files", renames)
    yield from section_lines("Added includes", [edge_text(new, e) for e in changes.added_includes])
    yield from section_lines(
        "Removed includes", [edge_text(old, e) for e in changes.removed_includes]
    )


def _overlap_lines(overlap: Overlap, first: str, second: str) -> Iterator[str]:
    shared = count_of(len(overlap.shared), "header")
    yield f"The maps share {shared}. Unnamed boxes cannot be compared."
    yield from section_lines("In both", overlap.shared)
    yield from section_lines(f"Only in {first}", overlap.only_first)
    yield from section_lines(f"Only in {second}", overlap.only_second)


def _fields(
    comparison: Comparison, causes: list[Cause], overlap: Overlap | None
) -> dict[str, object]:
    changes = comparison.changes
    old, new = changes.old, changes.new
    fields: dict[str, object] = {
        "added_files": ids_of(new, changes.added_files),
        "removed_files": ids_of(old, changes.removed_files),
        "renamed_files": [[old.ids[was], new.ids[now]] for was, now in changes.renamed_files],
        "added_includes": [ids_of(new, edge) for edge in changes.added_includes],
        "removed_includes": [ids_of(old, edge) for edge in changes.removed_includes],
        "new_cycles": [cycle_fields(new, cycle) for cycle in changes.new_cycles],
        "unit": comparison.weighting.unit.name,
        "total_before": changes.total_before,
        "total_after": changes.total_after,
        "grown": [
            {"id": new.ids[g.node], "before": g.before, "after": g.after} for g in changes.grown
        ],
        "causes": [
            {
                "source": new.ids[a],
                "target": new.ids[b],
                "line": new.lines.get((a, b)),
                "adds": adds,
            }
            for (a, b), adds in causes
        ],
    }
    if overlap:
        fields["shared"] = overlap.shared
        fields["only_old"] = overlap.only_first
        fields["only_new"] = overlap.only_second
    return fields


def _load_sides(context: Context) -> tuple[Project, Project]:
    args = context.args
    if args.since is not None and args.old:
        raise UserError("--since takes the place of OLD and NEW; --scan DIR names the checkout")
    if args.since is None and not args.old:
        raise UserError("diff needs OLD, or --since REV")
    is_path = args.old and (args.new or args.build or os.path.lexists(as_file(args.old)))
    if is_path:
        if not (args.new or args.build or args.scan):
            raise UserError("diff needs NEW, or --build or --scan; for a revision, use --since")
        paths = context.choose([args.new] if args.new else [])
        return context.load([args.old], is_baseline=True), context.load(paths)
    if args.markdown:
        scan_where_the_rules_are(args, is_revision=True)
    context.scan_for_revision()
    paths = context.choose([])
    try:
        old = context.load_revision(paths, args.old or args.since)
    except GitError as error:
        if not args.old:
            raise
        cause = str(error).removeprefix(f"{args.old}: ")
        raise InputError(args.old, f"no such file or directory, and {cause}") from error
    return old, context.load(paths)


def _comment(context: Context, scope: Scope, old: Project, causes: list[Cause]) -> str:
    comparison = scope.ask(compare_following_roots, old)
    rules = read_rules(context.project_file, context.settings)
    try:
        failures = scope.ask(check_rules, rules, old).failures
    except UserError as error:
        return diff_comment(comparison, causes, why_unchecked=str(error))
    return diff_comment(comparison, causes, failures)


def run(context: Context) -> int:
    args = context.args
    old, new = _load_sides(context)
    scope = context.scope_of(new)
    comparison = scope.ask(compare_following_roots, old)
    overlap = scope.ask(compare_lone_maps, old) if is_lone_map(old) and is_lone_map(new) else None
    causes = scope.ask(find_causes, comparison.changes, comparison.weighting)
    if args.json:
        context.print_json(_fields(comparison, causes, overlap), comparison.changes.trust)
        if comparison.mismatch:
            context.warn(comparison.mismatch)
    elif args.markdown:
        context.print_document(_comment(context, scope, old, causes))
    elif overlap:
        first, second = old.drawing_title(0), new.drawing_title(0)
        if first == second:
            first, second = args.old, args.new
        context.print_lines(_overlap_lines(overlap, first, second))
    else:
        context.print_lines(change_lines(comparison, causes), comparison.changes.trust)
    return 0
