"""One loaded project with its settings and plan, and the way to ask about it."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, TypeVar, TypeVarTuple

from incmap_tui.explorer.background.proof_queue import ProofQueue
from incmap_tui.explorer.background.tasks import Pacer, Pending, Tasks
from incmap_tui.model.errors import UserError
from incmap_tui.model.file_types import is_side_folder
from incmap_tui.model.graph import Direction, Graph
from incmap_tui.model.plan import AppliedPlan, Plan, apply_plan
from incmap_tui.model.progress import Progress, no_progress, with_progress
from incmap_tui.model.project import Project
from incmap_tui.model.settings import Settings
from incmap_tui.model.text import common_folder, folder_of, usual_folder
from incmap_tui.model.units import Unit
from incmap_tui.project_settings import project_file_for
from incmap_tui.queries.costs import find_weighting, unit_for
from incmap_tui.queries.dependencies import folded_for
from incmap_tui.queries.scope import QueryCall, Scope
from incmap_tui.queries.source import has_any_text
from incmap_tui.rules.marks import RuleMarks

if TYPE_CHECKING:  # the rules are imported only for a project that has some
    from incmap_tui.rules.rule_set import RuleSet

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

_NO_MARKS = RuleMarks({}, frozenset())
_FEW_MAPS = 19
_SAMPLED = 500  # files
_SMALL_PROJECT = 3000  # nodes
_SMALL_PROJECT_WAIT = 0.1  # seconds


def _shared_folders(graph: Graph, progress: Progress) -> str:
    files = with_progress(graph.files(), "Preparing", progress)
    return usual_folder([graph.paths[node] for node in files if graph.paths[node]])


def _main_folder(graph: Graph, prefix: str) -> str:
    """The deepest that holds most of the product's own files, such as `include/spdlog/`."""
    files = graph.files()
    paths = map(graph.location, files[:: len(files) // _SAMPLED + 1])
    own = sorted(path for path in paths if not is_side_folder(folder_of(path.removeprefix(prefix))))
    # In sorted paths, a folder with three quarters of them holds both ends of some such run.
    span = len(own) * 3 // 4
    folders = (common_folder(ends) for ends in zip(own, own[span:], strict=False))
    return max((folder for folder in folders if folder.startswith(prefix)), key=len, default=prefix)


def _declared_rules(project: Project, settings: Settings) -> RuleSet | None:
    folders = [folder.path for folder in project.folders if folder.browsed]
    try:
        project_file = project_file_for(folders, settings)
    except UserError:  # the launch has reported it; here the file was spoilt since
        return None
    if not (project.indexed and project_file.has_rules):
        return None
    from incmap_tui.rules.rule_set import read_rules

    return read_rules(project_file, settings._replace(scan=project.is_scan))


class Workspace:
    def __init__(
        self, project: Project, settings: Settings, pacer: Pacer, progress: Progress = no_progress
    ) -> None:
        scope = Scope(project, settings)
        self.project = project
        self.settings = settings
        self.graph = scope.graph  # without the excluded files; `plan.graph` is after the cuts
        self.prefix = _shared_folders(self.graph, progress)  # which the screens leave out
        self.main_folder = _main_folder(self.graph, self.prefix)  # which lists leave out too
        self.plan = apply_plan(self.graph, Plan())
        self.rules = _declared_rules(project, settings)
        self.tasks = Tasks(scope, pacer)
        self.proof_queue = ProofQueue(scope, pacer)
        self.indexing_stopped = False
        self.misses = 0  # rises for each answer that is missing, so what lacks one is not cached

    @property
    def is_small(self) -> bool:
        """Every answer is quick."""
        return len(self.graph) <= _SMALL_PROJECT

    @property
    def has_build(self) -> bool:
        return bool(self.settings.builds)

    @property
    def has_loose_maps(self) -> bool:
        """The input is a few maps, and nothing else."""
        project = self.project
        return project.indexed and not project.has_lists and 0 < len(project.drawings) <= _FEW_MAPS

    @property
    def has_text(self) -> bool:
        """Whether a checkout or listings give the text of files."""
        return bool(self.if_ready(has_any_text))

    @property
    def rule_marks(self) -> RuleMarks:
        """These are empty until the project's rules have been applied."""
        if self.rules is None:
            return _NO_MARKS
        from incmap_tui.rules.checking import find_rule_marks

        return self.if_ready(find_rule_marks, self.rules) or _NO_MARKS

    @property
    def unit(self) -> Unit:
        return unit_for(self.settings, self.graph)

    @property
    def has_estimates(self) -> bool:
        """Whether a file's cost is one."""
        weighting = self.if_ready(find_weighting)
        return weighting is not None and weighting.is_estimate

    @property
    def compiler_runs(self) -> int:
        """Rises when objects may have been compiled, and so timed."""
        return self.proof_queue.runs + self.tasks.timings_ended

    def is_working_on(self, query: Callable[[Scope], object]) -> bool:
        return self.tasks.is_running(QueryCall(query, ()))

    def short_path(self, node: int) -> str:
        return self.graph.paths[node].removeprefix(self.prefix)

    def figure(self, weight: int) -> str:
        return self.unit.figure(weight)

    def shown_graph(
        self, graph: Graph, root: int, direction: Direction, *, full: bool = False
    ) -> Graph:
        return folded_for(graph, root, direction, unfold=full or self.settings.system_headers)

    def node(self, key: object) -> int | None:
        node = self.graph.by_key.get(key) if isinstance(key, str) else None
        return None if node in self.graph.excluded else node

    def set_plan(self, plan: Plan) -> None:
        self.plan = apply_plan(self.graph, plan, self.plan)
        self.proof_queue.follow_plan(self.plan)
        current = self.graph, self.graph.folded, self.plan.graph, self.plan.graph.folded, self.plan

        def is_about_another_plan(call: QueryCall) -> bool:
            return any(
                isinstance(argument, Graph | AppliedPlan) and argument not in current
                for argument in call.arguments
            )

        self.tasks.drop_stale(is_about_another_plan)
        self.tasks.allow_retries()

    def cancel_queries(self) -> None:
        self.tasks.cancel_running()
        self.proof_queue.deferred = None  # it would wait for one of them

    def close(self) -> None:
        self.proof_queue.stop()
        self.tasks.close()

    def require(self, query: Callable[[Scope, *Arguments], T], *arguments: *Arguments) -> T:
        """Raises `Pending` until the project is indexed and the query answered."""
        if not self.project.indexed:
            self.misses += 1
            raise Pending
        # Waiting spares a busy machine a second repaint.
        return self.wait_for(_SMALL_PROJECT_WAIT if self.is_small else 0, query, *arguments)

    def wait_for(
        self, seconds: float, query: Callable[[Scope, *Arguments], T], *arguments: *Arguments
    ) -> T:
        """For a query that a preview can answer too."""
        try:
            answer: T = self.tasks.require(QueryCall(query, arguments), seconds)
        except (Pending, UserError):
            self.misses += 1
            raise
        return answer

    def if_ready(self, query: Callable[[Scope, *Arguments], T], *arguments: *Arguments) -> T | None:
        """For a figure that a pane can do without for now."""
        try:
            return self.require(query, *arguments)
        except (Pending, UserError):
            return None

    def when_idle(
        self, query: Callable[[Scope, *Arguments], T], *arguments: *Arguments
    ) -> T | None:
        """For an answer that no key may wait for. It is None until then."""
        if self.project.is_loaded:
            with suppress(Pending):
                answer: T = self.tasks.answer_if_found(QueryCall(query, arguments))
                return answer
        self.misses += 1
        return None

    def was_asked(self, query: Callable[[Scope, *Arguments], T], *arguments: *Arguments) -> bool:
        was_asked = self.tasks.was_asked(QueryCall(query, arguments))
        self.misses += not was_asked
        return was_asked

    def if_asked(self, query: Callable[[Scope, *Arguments], T], *arguments: *Arguments) -> T | None:
        """For a project-wide query that is too long to start unasked."""
        return self.if_ready(query, *arguments) if self.was_asked(query, *arguments) else None
