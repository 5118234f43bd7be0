"""From a compile database to a `Project`. While nothing has changed, no compiler runs."""

import json
import os
from dataclasses import replace

from incmap_tui.compiling.database import SEARCH_VARIABLES, locate_database
from incmap_tui.compiling.scanner import Scanner
from incmap_tui.compiling.scans import Build
from incmap_tui.model.errors import UserError
from incmap_tui.model.progress import Progress
from incmap_tui.model.project import Project
from incmap_tui.model.settings import Settings
from incmap_tui.sources.compile_db.layout import BuildLayout
from incmap_tui.sources.compile_db.records import build_record
from incmap_tui.sources.interface import OnPreview
from incmap_tui.sources.merge import merge
from incmap_tui.storage import codec
from incmap_tui.storage.cache import CacheEntry
from incmap_tui.storage.files import file_state

_FAILURES_SHOWN = 5


def _cached_project(entry: CacheEntry) -> Project | None:
    header, _, body = (entry.read_bytes() or b"").partition(b"\n")
    if body and all(file_state(path) == state for path, state in json.loads(header).items()):
        return codec.decode(body)
    return None


def _project_of(build: Build, settings: Settings) -> Project:
    layout = BuildLayout(build, settings.source)
    project = merge([build_record(build, layout)])
    return replace(
        project, checkout=layout.top, indexed=bool(build.scans), is_partial=build.is_partial
    )


def _nothing_loaded(database: str, project: Project) -> UserError:
    notes = project.problems or project.notes
    lines = [f"{database}: none of its entries could be preprocessed"]
    lines += [f"  {note}" for note in notes[:_FAILURES_SHOWN]]
    if len(notes) > _FAILURES_SHOWN:
        lines.append(f"  and {len(notes) - _FAILURES_SHOWN:,} more")
    return UserError("\n".join(lines))


def load_build(settings: Settings, progress: Progress, on_preview: OnPreview | None) -> Project:
    """Of the first build. The others count only when a cut is proved."""
    database, *_ = list(map(locate_database, settings.builds))
    fingerprint = [os.environ.get(name, "") for name in ("PATH", *SEARCH_VARIABLES)]
    fingerprint.append(os.path.realpath(settings.source) if settings.source else "")
    entry = CacheEntry([database], fingerprint, kind="build")
    if settings.use_cache and (project := _cached_project(entry)):
        return project

    def send_preview(build: Build) -> None:
        if on_preview:
            on_preview(_project_of(build, settings))

    build = Scanner(database, settings, progress).scan(send_preview if on_preview else None)
    progress("Building the graph", 0, 0)
    project = _project_of(build, settings)
    if not build.scans:
        raise _nothing_loaded(database, project)
    if build.states is not None:
        entry.write_bytes(json.dumps(build.states).encode() + b"\n" + codec.encode(project))
    return project
