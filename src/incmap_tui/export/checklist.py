"""A plan as a Markdown checklist."""

from collections.abc import Sequence

from incmap_tui.export.markdown import code, escaped
from incmap_tui.model.plan import PlanEffect, PlanEntry


def _include(entry: PlanEntry) -> str:
    return f"{code(entry[0])} includes {code(entry[1])}"


def checklist(outcome: PlanEffect, caveats: Sequence[str] = ()) -> str:
    weighting = escaped(outcome.weighting)  # it may quote a --roots glob
    lines = [
        "# Includes to cut",
        "",
        f"Total: {outcome.total_change}. {weighting}",
        "Each saving assumes the cuts above it. Only a build shows whether an include is needed.",
        *caveats,
        "",
    ]
    for cut in outcome.cuts:
        source, target = map(code, cut.entry)
        saves = outcome.unit.amount(cut.saves)
        line = f"- [ ] In {source}, remove the include of {target}: saves {saves}"
        if cut.other_way:
            line += "; " + cut.other_way.words(code(cut.other_way.id))
        lines.append(line + (" (a likely include, not a stated one)" if cut.likely else ""))
    for heading, entries in (("Must keep", outcome.keeps), ("Not in this site", outcome.unmatched)):
        if entries:
            lines += ["", f"## {heading}", "", *(f"- {_include(entry)}" for entry in entries)]
    return "\n".join(lines) + "\n"
