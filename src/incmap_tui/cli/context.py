"""What every `incmap` command needs: its project, its output and its exit code."""

import json
import os
from argparse import Namespace
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from incmap_tui.analysis.selection import UnknownFile, find_file
from incmap_tui.cli.finding import build_offer, choose_input, real_costs_offer
from incmap_tui.cli.formatting import with_numbers
from incmap_tui.cli.options import read_settings
from incmap_tui.cli.pipes import as_file
from incmap_tui.cli.staged import revision_for_staged
from incmap_tui.cli.terminal import (
    ProgressLine,
    locale_is_utf8,
    print_error,
    write_error,
    write_out,
)
from incmap_tui.model.errors import UserError
from incmap_tui.model.evidence import Trust
from incmap_tui.model.glyphs import to_ascii
from incmap_tui.model.graph import Direction, Edge, Graph
from incmap_tui.model.project import Note, Project
from incmap_tui.model.settings import Settings
from incmap_tui.model.text import clean, first_few, usual_folder
from incmap_tui.model.units import UNITS
from incmap_tui.queries.costs import find_roots
from incmap_tui.queries.dependencies import folded_for
from incmap_tui.queries.load_report import may_lack_branches
from incmap_tui.queries.scope import Scope
from incmap_tui.sources.doxygen.discovery import demo_folder
from incmap_tui.sources.finding import scan_offer
from incmap_tui.sources.load_all import load_all
from incmap_tui.storage.git_revisions import STAGED, raise_if_refused
from incmap_tui.storage.project_file import ProjectFile

_WARNINGS_SHOWN = 10
_LONG_PREFIX = 24


class Context:
    def __init__(self, args: Namespace, program: str = "incmap") -> None:
        self.args = args
        self.program = program
        self.settings = read_settings(args)
        self.project_file = ProjectFile()
        self.progress = ProgressLine()
        self.had_unreadable_input = False
        self._paths: list[str] | None = None
        self._revision = ""  # of the project itself, if it is not the working tree
        self._wants_costs = self._wants_system_headers = True
        self._warned: set[str] = set()
        self._prefix = ""
        self._has_printed = False
        self._ascii = args.ascii or not locale_is_utf8()

    def choose(self, named: Sequence[str]) -> list[str]:
        """The paths to load. From here on the settings have what their project's file adds."""
        paths, self.settings, self.project_file, _ = choose_input(self.args, named)
        return paths

    def do_without_costs(self, *, system_headers: bool) -> None:
        """Let a scan skip the weighing, and perhaps the system headers. It is then loaded anew."""
        self._wants_costs, self._wants_system_headers = False, system_headers
        vars(self).pop("scope", None)

    @property
    def _load_settings(self) -> Settings:
        return self.settings._replace(
            wants_costs=self._wants_costs, wants_system_headers=self._wants_system_headers
        )

    def load_revision(self, paths: Sequence[str], revision: str) -> Project:
        if not revision:
            raise UserError("--since needs a revision, such as main")
        old = load_all(
            paths, self._load_settings, self.progress, is_baseline=True, revision=revision
        )
        self.report_notes(old, f"at {revision}, ")
        return old

    def scan_for_revision(self) -> None:
        """A revision has neither docs nor a build, so the working tree is scanned too."""
        args = self.args
        if args.build or getattr(args, "docs", None) or getattr(args, "demo", False):
            raise UserError("--since compares two scans, so it takes no docs and no build")
        args.scan = args.scan or "."

    def scan_staged(self) -> None:
        """Take git's index for the project, and choose a revision if no baseline is named."""
        args = self.args
        self.scan_for_revision()
        self._revision = STAGED
        if args.since is None and not args.baseline:
            args.since = revision_for_staged(args.scan)

    def require_git_to_answer(self) -> None:
        """Refuse to scan a checkout that git refuses, because only git knows which files count."""
        paths = self.choose_named_inputs()
        if self.settings.scan and os.path.isdir(paths[0]):
            raise_if_refused(paths[0])

    def load(self, paths: Sequence[str], *, is_baseline: bool = False) -> Project:
        files = list(map(as_file, paths))
        revision = "" if is_baseline else self._revision
        try:
            project = load_all(
                files,
                self._load_settings,
                self.progress,
                is_baseline=is_baseline,
                revision=revision,
            )
        except UserError as error:
            offer = "" if self.settings.builds or is_baseline else build_offer(files)
            raise UserError(f"{error}\n{offer}".rstrip()) from error
        self.report_notes(project)
        args = self.args
        if (args.include_folders or args.macros) and not (project.is_scan or is_baseline):
            self.warn("-I, -D and -U count only in a scan; --scan DIR makes one")
        return project

    def report_notes(self, project: Project, when: str = "") -> None:
        paths_by_cause = defaultdict(list)
        for note in project.notes:
            if note.level == "warning":
                paths_by_cause[note.cause].append(note.path)
            if note.level == "error":
                self.progress.clear()
                print_error(self.program, str(note))
                self.had_unreadable_input = True
        warnings = [
            Note("warning", first_few(paths), cause) for cause, paths in paths_by_cause.items()
        ]
        for note in warnings[:_WARNINGS_SHOWN]:
            self.warn(clean(f"{when}{note}"))
        if len(warnings) > _WARNINGS_SHOWN:
            self.warn(f"{len(warnings) - _WARNINGS_SHOWN:,} more; press ! in incmap-tui to see all")

    def scope_of(self, project: Project) -> Scope:
        return Scope(project, self.settings, self.progress)

    def choose_named_inputs(self) -> list[str]:
        """Does `choose`, once, for the project that `--docs`, `--scan` and `--build` name."""
        if self._paths is None:
            demo = [demo_folder()] if self.args.demo else []
            self._paths = self.choose([*self.args.docs, *demo])
        return self._paths

    @cached_property
    def scope(self) -> Scope:
        scope = self.scope_of(self.load(self.choose_named_inputs()))
        if not (self.args.docs or self.args.demo) and (offer := scan_offer(scope.project)):
            self.warn(offer)
        # Text leaves out the build machine's folder; what remains is still a valid FILE.
        whole = scope.project.graph
        prefix = usual_folder([whole.ids[node] for node in whole.files()])
        self._prefix = prefix if len(prefix) > _LONG_PREFIX else ""
        return scope

    @property
    def graph(self) -> Graph:
        return self.scope.graph

    def find_file(self, text: str) -> int:
        try:
            return find_file(self.graph, text, self.scope.project.input_name)
        except UnknownFile as error:
            in_checkout = os.path.realpath(text).removeprefix(f"{self.scope.project.checkout}/")
            if in_checkout in self.graph.by_id:
                return self.graph.by_id[in_checkout]
            from incmap_tui.cli.unknown_names import explain_unknown

            raise UserError(explain_unknown(self.scope, text, str(error))) from error

    def shown_graph(self, graph: Graph, start: int, direction: Direction) -> Graph:
        return folded_for(graph, start, direction, unfold=self.settings.system_headers)

    def find_include(self, a: str, b: str) -> Edge:
        edge = self.find_file(a), self.find_file(b)
        if not self.graph.has_edge(edge):
            source, target = (self.graph.ids[node] for node in edge)
            raise UserError(f"{source} does not include {target} directly; try `incmap why`")
        if not self.graph.is_written(edge):
            source, target = (self.graph.ids[node] for node in edge)
            raise UserError(f"{source} → {target} is in no line of the project; try `incmap why`")
        return edge

    def warn_of_few_roots(self) -> None:
        if caveat := self.scope.ask(find_roots).caveat_with_flag:
            self.warn(caveat)

    @property
    def build_hint(self) -> list[str]:
        """For an answer about costs."""
        project = self.scope.project
        if project.graph.compilations:
            return []
        offer = real_costs_offer(project.checkout) if project.is_scan else build_offer(["."])
        return [offer] if offer else []

    @property
    def branches_hint(self) -> list[str]:
        """For an answer that finds no include."""
        if not may_lack_branches(self.scope):
            return []
        return ["An include under an #if that Doxygen did not take shows with --all-branches."]

    def inform(self, message: str) -> None:
        """On standard error, where standard output is a document."""
        self.progress.clear()
        print_error(self.program, to_ascii(message) if self._ascii else message)

    def report(self, lines: Iterable[str]) -> None:
        """Like `inform`, for lines that may be pasted elsewhere."""
        self.progress.clear()
        text = "".join(line + "\n" for line in lines)
        write_error(to_ascii(text.replace("→", "->")) if self._ascii else text)

    def warn(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            self.inform(f"warning: {message}")

    def print_lines(self, lines: Iterable[str], trust: Trust | None = None) -> None:
        self.progress.clear()
        text = "".join(line + "\n" for line in (*lines, *(trust.caveats if trust else ())))
        if self._prefix:
            text = text.replace(self._prefix, "")
            if not self._has_printed:
                text = f"Paths are under {self._prefix}\n{text}"
        self._has_printed = True
        write_out(to_ascii(text.replace("→", "->")) if self._ascii else text)

    def print_json(self, fields: dict[str, object], trust: Trust | None = None) -> None:
        self.progress.clear()
        if unit := UNITS.get(str(fields.get("unit"))):
            fields = with_numbers(fields, unit)
        if trust:
            fields = fields | {"complete": trust.complete, "likely": trust.likely}
            if trust.causes:
                fields["gaps"] = trust.causes
        write_out(json.dumps(fields, indent=2) + "\n")

    def print_document(self, text: str | bytes) -> None:
        """Exports are UTF-8 whatever the locale, as their readers expect."""
        self.progress.clear()
        write_out(text.encode() if isinstance(text, str) else text)
