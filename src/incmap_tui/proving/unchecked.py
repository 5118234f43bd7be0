"""Entries that could not be preprocessed. One that may read an edited file leaves a doubt."""

import os
from collections.abc import Collection, Iterator

from incmap_tui.compiling.scans import ScanFailure
from incmap_tui.model.file_types import is_source
from incmap_tui.proving.builds import Builds, Configuration
from incmap_tui.sources.checkout import Checkout


def _may_read(
    builds: Builds, configuration: Configuration, failure: ScanFailure, paths: Collection[str]
) -> bool:
    """By the text of its includes, on every branch."""
    build, layout, checkout = configuration.build, builds.first.layout, builds.checkout
    # What the build has not generated yet may include any header.
    edits_header = not all(map(is_source, paths))
    if failure.source == build.database:  # the entry names no file
        return edits_header
    if not os.path.exists(failure.source):
        return edits_header and configuration.layout.may_generate(failure.source)
    forced = {i.path for scan in build.scans for i in scan.files[0].includes if not i.spelling}
    files = [layout.id_of(path) for path in (failure.source, *filter(builds.uses.get, forced))]
    seen = set(files)
    for file in files:
        for directive in checkout.directives(file) or ():
            found = checkout.resolve(file, directive)
            if edits_header and not found and _is_blamed(directive.spelling, failure):
                return True
            files += set(found) - seen
            seen.update(found)
    return _holds_any(checkout, files, paths)


def _is_blamed(spelling: str, failure: ScanFailure) -> bool:
    return spelling in (word.strip("':") for word in failure.cause.split())


def _holds_any(checkout: Checkout, files: list[str], paths: Collection[str]) -> bool:
    return any(os.path.realpath(checkout.full_path(file)) in paths for file in files)


def doubts_about(builds: Builds, paths: Collection[str]) -> Iterator[str]:
    for configuration in builds.configurations:
        for failure in configuration.build.failures:
            if _may_read(builds, configuration, failure, paths):
                name = builds.id_of(failure.source) + builds.place_words(configuration)
                yield f"{name} may include it, and fails unedited: {failure.cause}"
    for path in sorted(paths):
        for copy in builds.copies_in_builds(path):
            if builds.bytes_of(copy) != builds.bytes_of(path) and not builds.is_generated(copy):
                yield f"another build reads {copy} in its place, which differs"
