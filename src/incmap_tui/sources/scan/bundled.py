"""The project's copies of libraries, in whose place the build may take the system's."""

import re
from collections import defaultdict
from collections.abc import Collection
from functools import cache

from incmap_tui.model.evidence import Evidence, Origin
from incmap_tui.model.file_types import (
    is_header,
    is_test_folder,
    is_vendor_folder,
    side_part,
    vendor_folder_of,
)
from incmap_tui.model.text import base_name, folder_with_slash
from incmap_tui.sources.scan.build_files.searching import (
    late_folders,
    sought_on_the_system,
    words_of_searches,
)
from incmap_tui.sources.scan.build_files.texts import BuildFiles
from incmap_tui.sources.scan.folder_names import home_of, is_vague
from incmap_tui.sources.scan.reading import ScannedInclude
from incmap_tui.sources.scan.resolving import is_system_name

BUNDLED = Origin(Evidence.LIKELY, 6, "from the project's copy, though the system may have one")

_FOR_OTHER_PROJECTS = re.compile(r"^Find|[cC]onfig\.cmake")


def _plain_name(library: str) -> str:
    """Give `ZLIB`, `libzlib` and `zlib-1.3` one name."""
    name = re.sub(r"^lib|[-_]v?\d.*|\.h\w*$", "", library.lower())
    return re.sub(r"[\W_]", "", name)


def _is_of_the_product(build_file: str) -> bool:
    """`deps/CMakeLists.txt` is the product's, and `deps/zlib/CMakeLists.txt` is not."""
    part = side_part(build_file)
    return not part or is_vendor_folder(base_name(part[:-1]))


def _part_served_by(build_file: str) -> str | None:
    """Return the folder that a build file chooses for, or None if it may be for other projects."""
    if _FOR_OTHER_PROJECTS.search(base_name(build_file)):
        return None
    return "" if build_file.endswith(".cmake") else folder_with_slash(build_file)


class BundledCopies:
    def __init__(self, builds: BuildFiles) -> None:
        self._late_folders = tuple(f"/{end}" for end in late_folders(builds) if not is_vague(end))
        # The build files that look for each library or header, by its plain name.
        self._askers: dict[str, list[str]] = defaultdict(list)
        self._libraries: set[str] = set()
        for build_file, name in sought_on_the_system(builds):
            if _is_of_the_product(build_file):
                self._askers[_plain_name(name)].append(build_file)
                if not is_header(name):
                    self._libraries.add(_plain_name(name))
        words = (word for path, word in words_of_searches(builds) if _is_of_the_product(path))
        self._hinted = set(map(_plain_name, set(words))) - {""}  # enough for vendored code alone
        self._copy_in = cache(self._find_copy_in)

    def _is_chosen_from_above(self, name: str, folder: str) -> bool:
        """A part of the project that looks for another part, as in a monorepo, has no choice."""
        parts = map(_part_served_by, self._askers.get(name, ()))
        return any(
            part is not None and folder.startswith(part) and part != folder for part in parts
        )

    def _find_copy_in(self, folder: str, first_name: str, is_quoted: bool) -> str:
        """Return the top folder of the copy that a search folder belongs to, or ""."""
        if f"/{folder}".endswith(self._late_folders):
            return home_of(folder)
        spelled, part = _plain_name(first_name), side_part(folder)
        if vendor_folder_of(part):
            named = _plain_name(base_name(part[:-1]))
            if spelled in self._askers or named in self._libraries or named in self._hinted:
                return part
        copy = ""
        for written in folder.split("/")[:-1]:
            copy, name = f"{copy}{written}/", _plain_name(written)
            # The project's own code for using a library often lies in a folder of that name.
            is_likely = name == spelled or (name in self._libraries and not is_quoted)
            if is_likely and self._is_chosen_from_above(name, copy):
                return copy
        return ""

    def are_among(self, paths: Collection[str]) -> bool:
        """Tell whether any of these files may lie in a copy."""
        folders = set(map(folder_with_slash, paths))
        names = {name for folder in folders for name in folder.split("/")}
        has_folder = any(is_vendor_folder(n) or _plain_name(n) in self._askers for n in names)
        has_fake = any(is_test_folder(f) and f"{f}stdio.h" in paths for f in folders)
        return has_fake or bool(
            self._late_folders or ((self._askers or self._hinted) and has_folder)
        )

    def may_give_way(self, includer: str, include: ScannedInclude, path: str) -> bool:
        """Tell whether the system's header may be meant in place of the file at this path."""
        spelling = include.spelling
        if not path.endswith(spelling):
            return False
        folder, first_name = path.removesuffix(spelling), spelling.partition("/")[0]
        if is_test_folder(folder) and is_system_name(spelling):  # only some tests get such a fake
            return not includer.startswith(folder)
        copy = self._copy_in(folder, first_name, include.quoted)
        # What others have contributed to a library is built on it, and is no part of it.
        is_inside = includer.startswith(copy) and not includer.startswith(copy + "contrib/")
        return bool(copy) and not is_inside
