"""What every `incmap` command needs: its site, its output and its exit code."""

import json
import sys
from argparse import Namespace
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise

from incmap_tui.analysis.costs import Basis
from incmap_tui.analysis.reach import Trust
from incmap_tui.analysis.selection import without_globs
from incmap_tui.cli.terminal import ProgressLine, complain, locale_is_utf8
from incmap_tui.loading.discovery import demo_folder, find_docs
from incmap_tui.loading.load import load_site
from incmap_tui.model.graph import Edge, Graph
from incmap_tui.model.site import Site
from incmap_tui.model.text import usual_folder
from incmap_tui.settings import Settings, basis_of
from incmap_tui.views.glyphs import to_ascii

_WARNINGS_SHOWN = 10
_LONG_PREFIX = 24


class Context:
    def __init__(self, args: Namespace, program: str = "incmap") -> None:
        self.args = args
        self.program = program
        self.progress = ProgressLine()
        self.had_unreadable_input = False
        self._prefix: str | None = None
        self._ascii = args.ascii or not locale_is_utf8()

    def load(self, paths: Sequence[str]) -> Site:
        site = load_site(paths, use_cache=not self.args.no_cache, progress=self.progress)
        self.report_notes(site)
        return site

    def report_notes(self, site: Site) -> None:
        warnings = [note for note in site.notes if note.level == "warning"]
        for note in site.notes:
            if note.level == "error":
                self.progress.clear()
                complain(self.program, str(note))
                self.had_unreadable_input = True
        for note in warnings[:_WARNINGS_SHOWN]:
            self.warn(str(note))
        if len(warnings) > _WARNINGS_SHOWN:
            self.warn(f"{len(warnings) - _WARNINGS_SHOWN:,} more; press S in incmap-tui to see all")

    @cached_property
    def site(self) -> Site:
        return self.load(
            [*self.args.docs, *([demo_folder()] if self.args.demo else [])] or find_docs()
        )

    @cached_property
    def graph(self) -> Graph:
        return without_globs(self.site.graph, self.args.exclude)

    def _fold_prefix(self) -> None:
        """Text leaves out the build machine's folder; what remains is still a valid FILE."""
        graph = vars(self).get("graph")
        prefix = usual_folder(graph.ids[: graph.file_count]) if graph else ""
        self._prefix = prefix if len(prefix) > _LONG_PREFIX else ""
        if self._prefix:
            print(f"Paths are under {prefix}")

    def basis_for(self, site: Site, graph: Graph, *, is_baseline: bool = False) -> Basis:
        return basis_of(
            Settings.from_arguments(self.args), site, graph, self.progress, is_baseline=is_baseline
        )

    def warn(self, message: str) -> None:
        self.progress.clear()
        complain(self.program, f"warning: {message}")

    def say(self, lines: Iterable[str], trust: Trust | None = None) -> None:
        self.progress.clear()
        if self._prefix is None:
            self._fold_prefix()
        text = "".join(line + "\n" for line in (*lines, *(trust.caveats if trust else ())))
        text = text.replace(self._prefix, "") if self._prefix else text
        sys.stdout.write(to_ascii(text.replace("→", "->")) if self._ascii else text)

    def say_json(self, fields: dict[str, object], trust: Trust | None = None) -> None:
        self.progress.clear()
        print(json.dumps(fields | (trust._asdict() if trust else {}), indent=2))

    def write_document(self, text: str) -> None:
        """Exports are UTF-8 whatever the locale, as their readers expect."""
        self.progress.clear()
        sys.stdout.flush()
        sys.stdout.buffer.write(text.encode())


def ids_of(graph: Graph, nodes: Iterable[int]) -> list[str]:
    return [graph.ids[node] for node in nodes]


def edge_text(graph: Graph, edge: Edge) -> str:
    return f"{graph.ids[edge[0]]} → {graph.ids[edge[1]]}{likely_mark(graph, edge)}"


def likely_mark(graph: Graph, edge: Edge) -> str:
    return "  ~likely" if graph.is_likely(edge) else ""


def chain_lines(graph: Graph, chain: Sequence[int]) -> list[str]:
    steps = (f"  → {graph.ids[edge[1]]}{likely_mark(graph, edge)}" for edge in pairwise(chain))
    return [*(f"  {graph.ids[first]}" for first in chain[:1]), *steps]
