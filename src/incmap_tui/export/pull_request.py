"""A patch as the text of a pull request."""

import re
from collections.abc import Iterator, Sequence

from incmap_tui.export.markdown import code, escaped
from incmap_tui.model.graph import Graph
from incmap_tui.model.proofs import Patch, PatchedCut
from incmap_tui.model.text import count_of, first_few
from incmap_tui.model.units import Unit

_LEFT_OUT_SHOWN = 20


def _listed(names: Sequence[str]) -> str:
    return ", ".join(map(code, names))


def _what_and_why(cut: PatchedCut) -> str:
    if cut.is_narrowed:
        return f"Include {code(cut.spelling)} only under the `#if` of the code that uses it."
    if cut.declares:
        why = "a declaration is all that the file needs"
    elif cut.includes:
        why = "the file needs no more than that"
    else:
        return f"Remove {code(cut.spelling)}: the file compiles to the same code without it."
    return f"Replace {code(cut.spelling)} with {_listed(cut.replacement)}: {why}."


def _edits(graph: Graph, patch: Patch, unit: Unit) -> Iterator[str]:
    for (source, _), cut in sorted(patch.cuts.items(), key=lambda item: -item[1].saves):
        place = code(f"{graph.ids[source]}:{cut.line}") + " (public)" * cut.is_public
        yield f"- {place}: {_what_and_why(cut)} It saves {unit.figure(cut.saves)}."
        for path, spellings in cut.added.items():
            why = (
                "may rely on it, and was not compiled"
                if path in cut.not_compiled
                else "relied on it"
            )
            yield f"  - Add {_listed(spellings)} to {code(path)}, which {why}."
        if cut.warning:
            yield f"  - Take care: {escaped(cut.warning)}."


def _not_checked(graph: Graph, patch: Patch, caveats: Sequence[str]) -> Iterator[str]:
    yield (
        "- Other platforms and configurations, and files outside these builds, were not compiled."
        " Their text was searched for the names that each removed header gives."
    )
    if edited := sorted({path for cut in patch.cuts.values() for path in cut.not_compiled}):
        yield f"- Edited, but not compiled: {_listed(edited)}."
    if public := sorted({graph.ids[edge[0]] for edge, cut in patch.cuts.items() if cut.is_public}):
        yield f"- Other projects may rely on what these public headers included: {_listed(public)}."
    yield from (f"- {escaped(caveat)}" for caveat in caveats)


def _left_out(graph: Graph, patch: Patch) -> Iterator[str]:
    yield from (
        "",
        "<details>",
        f"<summary>{count_of(len(patch.left_out), 'cut')} left out</summary>",
        "",
    )
    for (source, target), reason in list(patch.left_out.items())[:_LEFT_OUT_SHOWN]:
        yield f"- {code(graph.ids[source])} → {code(graph.ids[target])}: {escaped(reason)}"
    if len(patch.left_out) > _LEFT_OUT_SHOWN:
        yield f"- and {len(patch.left_out) - _LEFT_OUT_SHOWN:,} more"
    yield from ("", "</details>")


def pull_request_text(graph: Graph, patch: Patch, unit: Unit, caveats: Sequence[str]) -> str:
    """The first of the caveats names the configurations."""
    lines = ["# No include can be cut", "", *map(escaped, caveats)]
    if patch.cuts:
        files = sorted({graph.names[source] for source, _ in patch.cuts})
        lines = [
            f"# Cut {count_of(len(patch.cuts), 'include')} from {escaped(first_few(files))}",
            "",
            f"What the compiler reads, summed over the source files: "
            f"{unit.change(patch.total, patch.total_after)}.",
            str(patch.times or "This is not compile time."),
            *("", "## Edits", "", *_edits(graph, patch, unit)),
            *("", "## Checked", ""),
            "- With the whole patch applied, every file that it affects compiles to the same"
            f" object code{patch.excused and f' (but for {escaped(patch.excused)})'},"
            " and each header that compiled alone still does.",
            f"- {escaped(caveats[0])}",
            *("", "## Not checked", "", *_not_checked(graph, patch, caveats[1:])),
        ]
    return "\n".join([*lines, *(_left_out(graph, patch) if patch.left_out else ()), ""])


def fenced_diff(diff: bytes) -> bytes:
    fence = b"`" * max([3, *(len(run) + 1 for run in re.findall(rb"`+", diff))])
    return b"\n%sdiff\n%s%s\n" % (fence, diff, fence) if diff else b""
