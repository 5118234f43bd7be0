"""A plan as a Markdown checklist."""

import re
from collections.abc import Sequence

from incmap_tui.model.plan import PlanEffect, PlanEntry


def _code(text: str) -> str:
    """A code span, inside which Markdown and HTML mean nothing."""
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    padding = " " if "`" in text else ""
    return f"{fence}{padding}{text}{padding}{fence}"


def _include(entry: PlanEntry) -> str:
    return f"{_code(entry[0])} includes {_code(entry[1])}"


def checklist(outcome: PlanEffect, caveats: Sequence[str] = ()) -> str:
    weighting = re.sub(r"([*_`<\[\\])", r"\\\1", outcome.weighting)  # it may quote a --roots glob
    lines = [
        "# Includes to cut",
        "",
        f"Total: {outcome.total_change}. {weighting}",
        "Each saving assumes the cuts above it. Only a build shows whether an include is needed.",
        *caveats,
        "",
    ]
    for cut in outcome.cuts:
        source, target = map(_code, cut.entry)
        saves = outcome.unit.amount(cut.saves)
        line = f"- [ ] In {source}, remove the include of {target}: saves {saves}"
        if cut.other_way:
            line += "; " + cut.other_way.words(_code(cut.other_way.id))
        lines.append(line + (" (a likely include, not a stated one)" if cut.likely else ""))
    for heading, entries in (("Must keep", outcome.keeps), ("Not in this site", outcome.unmatched)):
        if entries:
            lines += ["", f"## {heading}", "", *(f"- {_include(entry)}" for entry in entries)]
    return "\n".join(lines) + "\n"
