"""Passing what the indexing process finds to the explorer."""

import gc
import threading
from collections.abc import Sequence

from incmap_tui.analysis.costs import choose_roots
from incmap_tui.explorer.background.workspace import Workspace
from incmap_tui.explorer.state.load_messages import offer_build, report_load_problems
from incmap_tui.explorer.state.state import Prepared, State
from incmap_tui.indexing.indexer import Indexer
from incmap_tui.model.errors import UserError
from incmap_tui.model.progress import ProgressReport, no_progress
from incmap_tui.model.project import Project
from incmap_tui.model.settings import Settings
from incmap_tui.project_settings import SettingsOrigin


class _Load:
    """One run of the indexer."""

    def __init__(self, paths: Sequence[str], settings: Settings, indexer: Indexer | None) -> None:
        self.paths = list(paths)
        self.settings = settings
        self.indexer = indexer or Indexer(paths, settings)
        self.is_another_project = False
        self.origin: SettingsOrigin | None = None  # if it is another than before
        self.success_message = ""
        self.preparing = threading.Lock()
        self.prepared: Prepared | None = None
        self.prepared_from: Project | None = None


def _unmatched_roots(workspace: Workspace) -> str:
    try:
        if workspace.project.is_loaded and workspace.settings.roots:
            choose_roots(workspace.graph, workspace.settings.roots)
    except UserError as error:
        return str(error)
    return ""


class Loader:
    def __init__(self, state: State, paths: Sequence[str]) -> None:
        self._state = state
        self.paths = list(paths)  # of the project on screen
        self.origin = SettingsOrigin(state.settings, state.settings)  # of its settings
        self._load: _Load | None = None

    @property
    def progress(self) -> ProgressReport | None:
        return self._load.indexer.progress if self._load else None

    def take_over(self, indexer: Indexer, origin: SettingsOrigin) -> None:
        """One that was started early, to run while Textual is imported."""
        self._load = _Load(self.paths, self._state.settings, indexer)
        self.origin = origin

    def start(
        self,
        paths: Sequence[str],
        settings: Settings,
        *,
        success_message: str = "",
        is_another_project: bool = False,
        origin: SettingsOrigin | None = None,
    ) -> None:
        """What is on screen stays there until these paths have loaded."""
        self.stop()
        self._state.workspace.indexing_stopped = False
        self._load = _Load(paths, settings, None)
        self._load.success_message = success_message
        self._load.is_another_project = is_another_project
        self._load.origin = origin
        self.listen()

    def stop(self) -> None:
        if self._load:
            self._load.indexer.stop()
            self._load = None
            self._state.workspace.indexing_stopped = True

    def listen(self) -> None:
        """From now on, the pacer hears whenever `catch_up` has something to do."""
        load, pacer = self._load, self._state.pacer
        if load is None:
            return

        def on_change() -> None:
            self._prepare(load, in_background=True)
            pacer.on_change()

        load.indexer.between_steps = pacer.wait_for_keys
        load.indexer.on_change = on_change

    def _prepare(self, load: _Load, *, in_background: bool = False) -> None:
        pacer = self._state.pacer
        progress = pacer.wait_for_keys if in_background else no_progress
        with load.preparing:
            project = load.indexer.project
            if project is None or project is load.prepared_from:
                return
            # A reload keeps showing the old project, which says more than a preview.
            if (
                load.indexer.done
                or load.is_another_project
                or not self._state.workspace.project.is_loaded
            ):
                prepared = self._state.prepare(project, load.settings, progress)
                if in_background:
                    pacer.wait_for_gap()  # showing it takes as long as a key does
                load.prepared, load.prepared_from = prepared, project

    def catch_up(self) -> None:
        """Raises `UserError` if the first load found nothing, or none of the `--roots`."""
        state, load = self._state, self._load
        if load is None:
            return
        # While the other thread prepares a project, this one carries on: it will be woken again.
        is_free = not load.preparing.locked()
        done = load.indexer.done and is_free
        if done or (is_free and not state.workspace.project.folders):
            self._prepare(load)
        prepared, load.prepared = load.prepared, None
        if prepared:
            self._adopt(load, prepared)
        if done:
            self.stop()
        if done and load.indexer.error:
            project = state.workspace.project
            if not project.folders or (project.is_partial and not project.indexed):
                raise UserError(load.indexer.error)
            state.show_message(load.indexer.error, "warning")

    def _adopt(self, load: _Load, prepared: Prepared) -> None:
        state = self._state
        is_first = not state.workspace.project.is_loaded
        problem = _unmatched_roots(prepared.workspace)
        if problem and is_first:
            raise UserError(problem)
        state.adopt(prepared, is_another_project=load.is_another_project)
        if not is_first:
            gc.collect()  # replaced projects are large, and the explorer seldom collects by itself
        self.paths, load.is_another_project = load.paths, False
        self.origin = load.origin or self.origin
        if load.success_message:
            state.show_message(load.success_message, "good")
        report_load_problems(state)
        if problem:
            state.show_message(problem, "warning")
        if is_first and not state.message:
            offer_build(state)
