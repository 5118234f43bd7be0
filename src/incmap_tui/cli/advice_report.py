"""What `cuts --advice` prints."""

from collections.abc import Iterator

from incmap_tui.model.advice import ADVICE_CAVEAT, NO_ADVICE, Advice, Remedy
from incmap_tui.model.graph import Graph
from incmap_tui.model.plan import PlanEffect
from incmap_tui.model.text import first_few

_SPANS_SHOWN = 4


def advice_fields(advice: Advice) -> dict[str, object]:
    return {
        "advice": advice.remedy.value,
        "uses": advice.uses,
        "declarations": advice.declarations if advice.remedy == Remedy.SPLIT else [],
        "add_to": advice.add_to,
        "net_saves": advice.net_saves,
        "public": advice.is_public,
        "changes": [change._asdict() for change in advice.changes],
    }


def _detail_lines(graph: Graph, advice: Advice) -> Iterator[str]:
    if condition := graph.conditions.get(advice.edge):
        yield f"it saves that only under {condition}"
    if advice.remedy == Remedy.SPLIT:
        yield f"move {first_few(advice.moved_lines, _SPANS_SHOWN)} to {advice.new_header}"
    for file, line, _, added in advice.changes if advice.remedy == Remedy.DECLARE else ():
        if file == graph.ids[advice.edge[0]] and added:
            yield f"before line {line}, write {' '.join(added.split())}"
    if advice.add_to[1:] or (advice.add_to and advice.replaces):
        files = first_few(advice.add_to, 3)
        yield f"add an include to {files}"


def advice_lines(graph: Graph, rows: list[Advice], outcome: PlanEffect) -> Iterator[str]:
    if not rows:
        yield f"\n{NO_ADVICE}"
        return
    unit = outcome.unit
    share = "  share" if unit.scale else ""
    yield f"\n{'saves':>8}{share}  advice"
    for advice in rows:
        figures = f"{unit.figure(advice.net_saves):>8}"
        if unit.scale:
            figures += f" {advice.net_saves / outcome.total_before:6.1%}"
        sentence = advice.sentence(graph.ids[advice.edge[0]], graph.ids[advice.edge[1]])
        yield f"{figures}  {sentence}{'  (public)' if advice.is_public else ''}"
        yield from (f"{'':{len(figures) + 4}}{line}" for line in _detail_lines(graph, advice))
    yield f"\n{ADVICE_CAVEAT} Each row holds alone, and --json has its edits."
    if any(advice.is_public for advice in rows):
        yield "Other projects may rely on a public header's includes, so a patch needs --public."
