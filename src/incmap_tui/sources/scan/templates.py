"""The templates from which a build makes headers."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase

from incmap_tui.model.file_types import TEMPLATE_SUFFIXES, is_header, vendor_folder_of
from incmap_tui.model.text import base_name, ends_with_path, folder_with_slash, shared_parts
from incmap_tui.sources.checkout import spelled_ending
from incmap_tui.sources.scan.build_files.making import (
    configured_files,
    ignored_headers,
    written_headers,
)
from incmap_tui.sources.scan.build_files.texts import OUTPUT, BuildFiles
from incmap_tui.sources.scan.tree_index import TreeIndex

Configured = tuple[str, str]
"""A header's path in the build folder, where a `*` is a variable, and the path of its template.

One that git ignores has its path in the checkout. It has "" for a template, as has one that a
command writes.
"""


def _template_named(index: TreeIndex, build_file: str, name: str) -> str | None:
    name = name.rpartition("*")[2].lstrip("/")
    if (beside := index.joined(folder_with_slash(build_file), name)) in index.files:
        return beside
    fits = list(index.ending_in(name).values())
    return fits[0] if len(fits) == 1 else None


def find_configured(index: TreeIndex, builds: BuildFiles) -> Iterator[Configured]:
    """Find the headers whose templates the build files name, since those may be called anything."""
    for build_file, template, header in configured_files(builds):
        header = header.rpartition(OUTPUT)[2].lstrip("*/")
        is_known = is_header(header) and "*" not in base_name(header) + base_name(template)
        if is_known and (path := _template_named(index, build_file, template)):
            yield header, index.files[path]
    yield from ((path, "") for path in ignored_headers(builds) if path not in index.files)
    yield from ((path, "") for path in written_headers(builds))


class Templates:
    def __init__(self, index: TreeIndex, configured: Iterable[Configured]) -> None:
        self.index, self.configured = index, list(configured)
        self._by_name: dict[str, list[Configured]] = defaultdict(list)
        self._made: dict[str, list[str]] = defaultdict(list)
        for header, template in self.configured:
            if template:
                self._by_name[base_name(header)].append((header, template))
            else:
                self._made[base_name(header)].append(header)
        self.names = index.template_names | set(map(str.lower, self._by_name))  # of the headers

    def made_as(self, ending: str) -> list[str]:
        """List the headers of this spelling that git ignores, or that a command writes."""
        namesakes = self._made.get(base_name(ending), ())
        return [path for path in namesakes if ends_with_path(path, ending)]

    def fitting(self, spelling: str) -> list[str]:
        """List the templates of the headers that have this spelling, but no vendored ones."""
        if base_name(spelling).lower() not in self.names:
            return []
        ending = spelled_ending(spelling)
        fits = (self.index.ending_in(ending + suffix).values() for suffix in TEMPLATE_SUFFIXES)
        paths = [self.index.files[path] for own in fits for path in own]
        for header, template in self._by_name.get(base_name(ending), ()):
            pattern = "/".join(header.split("/")[-len(ending.split("/")) :])
            if fnmatchcase(ending, pattern):
                paths.append(template)
        return [path for path in dict.fromkeys(paths) if not vendor_folder_of(path)]

    def nearest(self, includer: str, spelling: str) -> list[str]:
        """List the templates of a header that is not there: the one meant, or its equal rivals."""
        if base_name(spelling).lower() not in self.names:
            return []
        beside = self.index.joined(folder_with_slash(includer), spelling)
        for suffix in TEMPLATE_SUFFIXES:
            if beside + suffix in self.index.files:
                return [self.index.files[beside + suffix]]
        paths, own = self.fitting(spelling), includer.split("/")
        nearness = {path: shared_parts(own, path.split("/")) for path in paths if path != includer}
        return [path for path in nearness if nearness[path] == max(nearness.values())]
