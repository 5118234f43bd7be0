"""The project's copies of libraries, in whose place the build may take the system's."""

import re
from collections.abc import Iterable
from functools import cache

from incmap_tui.model.evidence import Evidence, Origin
from incmap_tui.model.file_types import is_vendor_folder, side_part, vendor_folder_of
from incmap_tui.model.text import base_name
from incmap_tui.sources.scan.build_files import BuildFiles
from incmap_tui.sources.scan.search_paths.folder_names import home_of

BUNDLED = Origin(Evidence.LIKELY, 6, "from the project's copy, though the system may have one")


def _plain_name(library: str) -> str:
    """Give `ZLIB`, `libzlib` and `zlib-1.3` one name."""
    name = re.sub(r"^lib|[-_]v?\d.*|\.h\w*$", "", library.lower())
    return re.sub(r"[\W_]", "", name)


def _is_of_the_product(build_file: str) -> bool:
    """`deps/CMakeLists.txt` is the product's, and `deps/zlib/CMakeLists.txt` is not."""
    part = side_part(build_file)
    return not part or is_vendor_folder(base_name(part[:-1]))


class BundledCopies:
    def __init__(self, builds: BuildFiles, paths: Iterable[str]) -> None:
        late = (f"{folder}/" for folder in builds.late_folders())
        # A plain `include/` has the project's own headers.
        self._late_folders = tuple(f"/{folder}" for folder in late if home_of(folder))
        asked = (name for path, name in builds.system_libraries() if _is_of_the_product(path))
        self._libraries = set(map(_plain_name, asked))
        self._copy_in = cache(self._find_copy_in)
        has_choice = bool(self._libraries) and any(map(vendor_folder_of, paths))
        self.are_possible = has_choice or bool(self._late_folders)

    def _find_copy_in(self, folder: str, first_name: str) -> str:
        if f"/{folder}".endswith(self._late_folders):
            return home_of(folder)
        library = side_part(folder)
        names = {_plain_name(base_name(library[:-1])), _plain_name(first_name)}
        return library if vendor_folder_of(library) and names & self._libraries else ""

    def may_give_way(self, includer: str, spelling: str, path: str) -> bool:
        """Tell whether the system's header may be meant in place of the file at this path."""
        if not path.endswith(spelling):
            return False
        copy = self._copy_in(path.removesuffix(spelling), spelling.partition("/")[0])
        return bool(copy) and not includer.startswith(copy)
