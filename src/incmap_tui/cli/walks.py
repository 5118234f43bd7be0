"""`incmap deps`, `rdeps`, `why` and `export`: commands that follow includes from a file."""

from collections.abc import Iterable, Iterator

from incmap_tui.analysis.costs import choose_roots
from incmap_tui.analysis.reach import Reach, depths, reach, spanning_tree
from incmap_tui.analysis.selection import find_file
from incmap_tui.analysis.why import shortest_chain, smallest_cut, trust_in_why
from incmap_tui.cli.context import Context, chain_lines, edge_text, ids_of, likely_mark
from incmap_tui.model.graph import Direction, Graph
from incmap_tui.model.text import count_of

_MARKS = {"": "", "repeat": "  (*)", "cycle": "  (cycle)"}
_MAX_INDENT = 40  # levels; deeper lines carry their depth, so that output stays linear


def _tree_lines(graph: Graph, root: int, direction: Direction, limit: int | None) -> Iterator[str]:
    guides: list[str] = []
    repeats = False
    for line in spanning_tree(graph.neighbours(direction), root, limit):
        if line.parent is None:
            yield graph.ids[root]
            continue
        del guides[line.depth - 1 :]
        indent = "".join(guides[:_MAX_INDENT]) + ("└─ " if line.last else "├─ ")
        level = f"[{line.depth}] " if line.depth > _MAX_INDENT else ""
        mark = likely_mark(graph, direction.edge(line.parent, line.node)) + _MARKS[line.mark]
        yield f"{indent}{level}{graph.ids[line.node]}{mark}"
        guides.append("   " if line.last else "│  ")
        repeats |= line.mark == "repeat"
    if repeats:
        yield "(*) is expanded at another place in the tree."


def _direct(graph: Graph, starts: list[int], direction: Direction) -> list[int]:
    return sorted({node for start in starts for node in graph.neighbours(direction)[start]})


def _fields(
    graph: Graph, starts: list[int], direction: Direction, found: Reach
) -> dict[str, object]:
    direct = _direct(graph, starts, direction)
    return {
        "file": graph.ids[starts[0]],
        "direct": ids_of(graph, direct),
        "all": ids_of(graph, found.nodes()),
    }


def _counts(
    graph: Graph, starts: list[int], direction: Direction, found: Reach, limit: int | None
) -> str:
    at_least = "" if found.trust.complete else "at least "
    direct = count_of(len(_direct(graph, starts, direction)), "file")
    text = f"\n{direction.words.capitalize()} {at_least}{direct} directly"
    extent = f"within {limit} steps" if limit else "in all"
    return f"{text}." if limit == 1 else f"{text}, {at_least}{found.others:,} {extent}."


def deps(context: Context) -> int:
    graph, limit = context.graph, context.args.depth
    starts = [find_file(graph, context.args.file)]
    found = reach(graph, starts, Direction.INCLUDES, limit)
    if context.args.json:
        context.say_json(_fields(graph, starts, Direction.INCLUDES, found), found.trust)
    else:
        context.say(_tree_lines(graph, starts[0], Direction.INCLUDES, limit))
        context.say([_counts(graph, starts, Direction.INCLUDES, found, limit)], found.trust)
    return 0


def _with_starts_that_are_reached(graph: Graph, starts: list[int], found: Reach) -> Reach:
    """Among several changed files, one that includes another is an includer like any other."""
    reached = {
        s: 1 for s in starts if any(n != s and n in found.depth_of for n in graph.includes[s])
    }
    return Reach(found.depth_of | reached, found.others + len(reached), found.trust)


def rdeps(context: Context) -> int:
    graph, limit = context.graph, context.args.depth
    starts = list(dict.fromkeys(find_file(graph, text) for text in context.args.files))
    found = reach(graph, starts, Direction.INCLUDED_BY, limit)
    if len(starts) > 1:
        found = _with_starts_that_are_reached(graph, starts, found)
    all_roots, rule = choose_roots(graph, context.args.roots)
    roots = [root for root in all_roots if root in found.depth_of]
    if context.args.json:
        fields = _fields(graph, starts, Direction.INCLUDED_BY, found)
        context.say_json(
            fields | {"files": ids_of(graph, starts), "roots": ids_of(graph, roots)}, found.trust
        )
    elif context.args.roots_only:
        context.write_document("".join(graph.ids[root] + "\n" for root in roots))
        for caveat in found.trust.caveats:
            context.warn(caveat)
    else:
        for start in starts:
            context.say(_tree_lines(graph, start, Direction.INCLUDED_BY, limit))
        at_least = "" if found.trust.complete and not limit else "at least "
        rebuilds = (
            f"A change rebuilds {at_least}{len(roots):,} of "
            f"{count_of(len(all_roots), 'root')} ({rule})."
        )
        context.say(
            [_counts(graph, starts, Direction.INCLUDED_BY, found, limit), rebuilds], found.trust
        )
    return 0


def why(context: Context) -> int:
    graph = context.graph
    source, target = find_file(graph, context.args.a), find_file(graph, context.args.b)
    chain = shortest_chain(graph, source, target) or []
    cut = smallest_cut(graph, source, target, progress=context.progress) or []
    trust = trust_in_why(graph, source, target)
    a, b = graph.ids[source], graph.ids[target]
    if context.args.json:
        context.say_json(
            {"chain": ids_of(graph, chain), "cut": [ids_of(graph, edge) for edge in cut]}, trust
        )
    elif not chain:
        context.say(
            [f"{a} does not reach {b}" + ("." if trust.complete else " by any known include.")],
            trust,
        )
    elif source == target:
        context.say([f"{a} is that file itself."])
    else:
        known = "" if trust.complete else " known"
        context.say(
            [
                f"Shortest{known} chain, {count_of(len(chain) - 1, 'step')}:",
                *chain_lines(graph, chain),
            ]
        )
        at_least = "" if trust.complete else "at least "
        heading = f"\nTo free {a} of {b}, {at_least}{count_of(len(cut), 'include')} must go:"
        context.say([heading, *(f"  {edge_text(graph, edge)}" for edge in cut)], trust)
    return 0 if chain else 1


def export(context: Context) -> int:
    from incmap_tui.export.graphs import FORMATS, node_link

    graph = context.graph
    nodes: Iterable[int] | None = graph.nodes() if graph.excluded else None
    if context.args.file:
        neighbours = graph.neighbours(Direction(context.args.included_by))
        nodes = depths(neighbours, [find_file(graph, context.args.file)], context.args.depth)
    # As a part of the whole graph, so that the export records which lists it has shortened.
    context.write_document(FORMATS[context.args.format](node_link(context.site.graph, nodes)))
    return 0
