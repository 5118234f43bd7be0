"""`incmap cycles`: files, components or folders that include one another."""

from collections.abc import Iterator

from incmap_tui.analysis.groups import Level, Link
from incmap_tui.analysis.tangles import GroupGraph, Loop, ShortLoops, Tangle
from incmap_tui.cli import options
from incmap_tui.cli.context import Context
from incmap_tui.cli.formatting import ids_of, include_text
from incmap_tui.model.text import count_of, first_few
from incmap_tui.queries.structure import Cycles, list_cycles, list_short_loops

_INCLUDES_SHOWN = 3
_MEMBERS_SHOWN = 30


def add_arguments(parser: options.Parser) -> None:
    options.add_input_options(parser)
    options.add_json(parser)
    parser.add_argument(
        "--by",
        choices=[level.value for level in Level],
        default=Level.FILE.value,
        help="a component is a header with its own source files (default: file)",
    )
    parser.add_argument(
        "--all",
        action="store_true",
        help="unfold deliberate pairs such as x.h and x-inl.h, and every include behind a step",
    )


def _link_fields(cycles: GroupGraph, link: Link) -> dict[str, object]:
    source, target = cycles.names_of(link)
    includes = cycles.includes_behind(link)
    return {
        "source": source,
        "target": target,
        "includes": [ids_of(cycles.graph, include) for include in includes],
        "lines": [cycles.graph.lines.get(include) for include in includes],
    }


def _fields(cycles: GroupGraph, tangle: Tangle, short: ShortLoops) -> dict[str, object]:
    fields: dict[str, object] = {
        "files": cycles.names_of(tangle.members),
        "chain": cycles.names_of(short.loops[0].chain),
        "deliberate": tangle.deliberate,
        "loops": [
            {
                "chain": cycles.names_of(loop.chain),
                "steps": [_link_fields(cycles, link) for link in loop.links],
                "cheapest": cycles.names_of(loop.cheapest),
            }
            for loop in short.loops
        ],
        "more_loops": short.has_more,
    }
    groups = cycles.groups
    if groups.level == Level.COMPONENT:
        fields["components"] = {
            groups.names[member]: ids_of(cycles.graph, groups.files[member])
            for member in tangle.members
        }
    return fields


def _loop_lines(cycles: GroupGraph, loop: Loop, *, unfold: bool) -> Iterator[str]:
    is_files = cycles.groups.level == Level.FILE
    if not is_files:
        yield "  " + " → ".join(cycles.names_of(loop.chain))
    for link in loop.links:
        includes = cycles.includes_behind(link)
        shown = includes if unfold else includes[:_INCLUDES_SHOWN]
        lead = ("  " if is_files else "    ") + ("✗ " if link == loop.cheapest else "  ")
        yield from (lead + include_text(cycles.graph, include) for include in shown)
        if len(shown) < len(includes):
            pair = " → ".join(cycles.names_of(link))
            yield f"{lead}and {len(includes) - len(shown):,} more of {pair}"


def _tangle_lines(
    cycles: GroupGraph, tangle: Tangle, short: ShortLoops, *, unfold: bool
) -> Iterator[str]:
    names = cycles.names_of(tangle.members)
    if len(names) == 1:
        yield f"\n{names[0]} includes itself."
        return
    kind = "Deliberate pair" if tangle.deliberate else "Cycle"
    title = f"\n{kind} of {count_of(len(names), cycles.groups.level)}"
    is_one_loop = len(short.loops) == 1 and len(short.loops[0].links) == len(names)
    if is_one_loop:
        yield f"{title}:"
    else:
        yield f"{title}: {first_few(names, len(names) if unfold else _MEMBERS_SHOWN)}"
        yield "Its shortest loops:"
    for place, loop in enumerate(short.loops):
        if place:
            yield ""
        yield from _loop_lines(cycles, loop, unfold=unfold)
    if short.has_more:
        yield "\n  More loops are left when these are broken."


def _lines(cycles: Cycles, loops: list[ShortLoops], *, unfold: bool) -> Iterator[str]:
    level, count = cycles.graph.groups.level, count_of(len(cycles.all), "cycle")
    headline = f"{count}." if level == Level.FILE else f"{count} of {level}s."
    if cycles.graph.accidental:
        headline += " ✗ marks the cheapest link to break in each loop."
    yield headline
    for tangle, short in zip(cycles.all, loops, strict=True):
        if unfold or not tangle.deliberate:
            yield from _tangle_lines(cycles.graph, tangle, short, unfold=unfold)
    if cycles.deliberate and not unfold:
        pairs = count_of(len(cycles.deliberate), "deliberate pair")
        yield f"\n{pairs} like x.h and x-inl.h folded; --all lists them."


def run(context: Context) -> int:
    context.do_without_costs(system_headers=False)
    graph, level = context.graph, Level(context.args.by)
    cycles = context.scope.ask(list_cycles, graph, level)
    loops = context.scope.ask(list_short_loops, graph, level)
    if context.args.json:
        pairs = zip(cycles.all, loops, strict=True)
        records = [_fields(cycles.graph, tangle, short) for tangle, short in pairs]
        context.print_json({"by": level.value, "cycles": records}, cycles.trust)
    else:
        context.print_lines(_lines(cycles, loops, unfold=context.args.all), cycles.trust)
    return 0
