"""The headers that a build copies. An edit reaches the copy's users, whom no include leads to."""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path

from incmap_tui.model.errors import InputError, UserError
from incmap_tui.model.file_types import is_header
from incmap_tui.proving.generated import GeneratedFiles, copying_rules_in
from incmap_tui.proving.review.project import ReviewedProject
from incmap_tui.sources.source_folders import walk
from incmap_tui.storage.folders import is_under


class Copies:
    def __init__(self, project: ReviewedProject) -> None:
        self._project = project
        self._rules_in = cache(lambda folder: list(copying_rules_in(folder)))
        self._lines_of = cache(self._read_lines)
        self.unfollowed_copy_of = cache(self._find_unfollowed_copy)

    def _read_lines(self, path: str) -> set[str]:
        with suppress(InputError):
            return set(map(str.strip, self._project.text_of(path).text.splitlines())) - {""}
        return set()

    @cached_property
    def _made_headers(self) -> list[str]:
        """List the headers that the builds have made, whether they read them or not."""
        top, folders, made = self._project.top, self._project.build_folders, []
        for folder in folders:
            is_in_source = is_under(top + "/", folder)
            start, headers = top if is_in_source else folder, []
            with suppress(UserError):  # the folder is too wide to list
                for name in filter(is_header, walk(start, builds=True)):
                    headers.append(os.path.join(start, name))
            headers = [path for path in headers if not os.path.islink(path)]
            if is_in_source or not _is_of_a_generator(folder):
                headers = list(filter(GeneratedFiles(top, folders, headers).holds, headers))
            made += headers
        return made

    def _copies_on_disk(self, path: str) -> Iterator[str]:
        lines = self._lines_of(path)
        for other in self._made_headers:
            if lines and other != path and lines <= self._lines_of(other):
                # The proof and the review follow an exact namesake that a build reads.
                is_same = os.path.basename(other) == os.path.basename(path)
                is_same = is_same and lines == self._lines_of(other)
                if not (is_same and other in self._project.compiled):
                    yield self._project.id_of(other)

    def _copies_by_rules(self, path: str) -> Iterator[str]:
        """Yield the names that the build files above a header give it, even if none is made yet."""
        name = os.path.basename(path)
        for folder in Path(path).parents:
            if folder.is_relative_to(self._project.top):
                for inputs, outputs in self._rules_in(folder):
                    if name in inputs:
                        yield from (other for other in outputs if other != name)

    def _find_unfollowed_copy(self, path: str) -> str:
        """Return the name of a copy of this header whose users may not be known, or ""."""
        if not is_header(path):
            return ""
        return next(self._copies_by_rules(path), "") or next(self._copies_on_disk(path), "")


def _is_of_a_generator(folder: str) -> bool:
    """Tell whether all in a folder is made by the build. Make may run among the sources."""
    return any(os.path.exists(f"{folder}/{name}") for name in ("CMakeCache.txt", "meson-info"))
