"""Passing what the indexing process finds to the explorer."""

import threading
from collections.abc import Callable, Sequence

from incmap_tui.analysis.costs import choose_roots
from incmap_tui.loading.indexer import Indexer
from incmap_tui.model.errors import UserError
from incmap_tui.model.progress import Progress, silent
from incmap_tui.model.site import Site
from incmap_tui.views.explorer import Explorer
from incmap_tui.views.panes import Panes


class Loader:
    def __init__(
        self, explorer: Explorer, paths: Sequence[str], indexer: Indexer | None = None
    ) -> None:
        """`indexer` is one that was started early, to run while Textual is imported."""
        self._explorer = explorer
        self._paths = list(paths)
        self._wake: Callable[[], None] = lambda: None
        self._preparing = threading.Lock()
        self._prepared: Panes | None = None
        self._prepared_from: Site | None = None
        self._indexer: Indexer | None = indexer or self._start()

    def _start(self) -> Indexer:
        return Indexer(self._paths, use_cache=self._explorer.settings.use_cache)

    def listen(self, wake: Callable[[], None]) -> None:
        """`wake` is called from another thread when `catch_up` has something to do."""
        self._wake = wake
        if self._indexer:
            self._indexer.on_change = self._on_change
            self._indexer.between_steps = self._explorer.jobs.let_keys_pass

    def _on_change(self) -> None:
        self._prepare(self._explorer.jobs.let_keys_pass)  # off the screen's thread
        self._wake()

    def _prepare(self, progress: Progress = silent) -> None:
        with self._preparing:
            site = self._indexer.site if self._indexer else None
            # A reload keeps showing the old site, which says more than a preview.
            if (
                site
                and site is not self._prepared_from
                and (site.indexed or not self._explorer.session.site.indexed)
            ):
                self._prepared, self._prepared_from = self._explorer.prepare(site, progress), site

    def catch_up(self) -> None:
        """Raises `UserError` if the first load found nothing, or none of the `--roots`."""
        explorer, indexer = self._explorer, self._indexer
        if indexer is None:
            return
        # While the other thread prepares a site, this one carries on: it will be woken again.
        done = indexer.done and not self._preparing.locked()
        if done or not (explorer.session.site.folders or self._preparing.locked()):
            self._prepare()
        prepared, self._prepared = self._prepared, None
        if prepared:
            if (
                prepared.session.site.indexed
                and explorer.settings.roots
                and not explorer.session.site.indexed
            ):
                choose_roots(
                    prepared.session.base, explorer.settings.roots
                )  # a glob that fits nothing
            explorer.adopt(prepared)
        explorer.indexing = None if done else indexer.progress
        if done:
            self._indexer = None
        if indexer.error and not explorer.session.site.folders:
            raise UserError(indexer.error)
        if indexer.error:
            explorer.say(indexer.error, "warning")

    def reload(self, also: str | None = None) -> None:
        if also in self._paths:
            return
        self.stop()
        self._paths += [also] if also else []
        self._indexer = self._start()
        self._explorer.indexing = self._indexer.progress
        self.listen(self._wake)

    def stop(self) -> None:
        if self._indexer:
            self._indexer.stop()
        self._indexer = self._explorer.indexing = None
