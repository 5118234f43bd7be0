"""From a compile database to a `Project`. While nothing has changed, no compiler runs."""

import json
import os
from collections import Counter
from dataclasses import replace

from incmap_tui.compiling.database import SEARCH_VARIABLES
from incmap_tui.compiling.database_places import locate_database
from incmap_tui.compiling.remedies import REMAKE
from incmap_tui.compiling.scanner import Scanner
from incmap_tui.compiling.scans import Build
from incmap_tui.model.errors import InputError, UserError
from incmap_tui.model.progress import Progress
from incmap_tui.model.project import Project
from incmap_tui.model.settings import Settings
from incmap_tui.model.text import base_name, clean
from incmap_tui.sources.compile_db.layout import BuildLayout
from incmap_tui.sources.compile_db.records import build_record
from incmap_tui.sources.interface import OnPreview
from incmap_tui.sources.merge import merge
from incmap_tui.storage import codec
from incmap_tui.storage.cache import CacheEntry
from incmap_tui.storage.files import file_state

_SCAN_OFFER = "With no build at all, --scan DIR reads the sources in DIR."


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


def _nothing_loaded(build: Build, layout: BuildLayout) -> UserError:
    """The commonest cause, with its remedy."""
    lines = [f"{build.database}: none of its entries could be preprocessed"]
    lines += [note.cause for note in build.notes if note.level == "warning"][:1]
    counts = Counter(failure.remedy or failure.cause for failure in build.failures)
    if counts:
        failure = max(build.failures, key=lambda each: counts[each.remedy or each.cause])
        others = counts[failure.remedy or failure.cause] - 1
        name = layout.id_of(failure.source)
        name = base_name(name) if name.startswith("../") else name
        lines.append(f"{name}{f' and {others:,} more' * bool(others)}: {failure.cause}")
        lines.append(f"Remedy: {failure.remedy or REMAKE}.")
    else:
        lines.append("None of them compiles C or C++. After a clean, bear -- make records those.")
    return UserError("\n  ".join(map(clean, [*lines, _SCAN_OFFER])))


def _fingerprint(settings: Settings) -> list[str]:
    parts = [os.environ.get(name, "") for name in ("PATH", *SEARCH_VARIABLES)]
    parts.append(os.path.realpath(settings.source) if settings.source else "")
    options = [settings.path_maps, settings.compiler, settings.add_flags, settings.drop_flags]
    # They may hold relative paths.
    return [*parts, json.dumps(options), os.getcwd() if any(options) else ""]


def load_build(settings: Settings, progress: Progress, on_preview: OnPreview | None) -> Project:
    """Of the first build. The others count only when a cut is proved."""
    database, *_ = list(map(locate_database, settings.builds))
    entry = CacheEntry([database], _fingerprint(settings), kind="build")
    if settings.use_cache and (project := _cached_project(entry)):
        return project

    def send_preview(build: Build) -> None:
        if on_preview:
            on_preview(_project_of(build, settings))

    try:
        build = Scanner(database, settings, progress).scan(send_preview if on_preview else None)
    except InputError as error:
        if error.path != database:
            raise
        raise UserError(f"{error}\n  Remedy: {REMAKE}.\n  {_SCAN_OFFER}") from error
    if not build.scans:
        raise _nothing_loaded(build, BuildLayout(build, settings.source))
    progress("Building the graph", 0, 0)
    project = _project_of(build, settings)
    if build.states is not None:
        entry.write_bytes(json.dumps(build.states).encode() + b"\n" + codec.encode(project))
    return project
