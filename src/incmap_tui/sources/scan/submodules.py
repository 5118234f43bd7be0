"""Which of the submodules that are not checked out may have a header that leads nowhere."""

import re
from collections.abc import Iterable, Sequence

from incmap_tui.c_text.branches import Choices
from incmap_tui.model.file_types import (
    is_docs_folder,
    is_side_folder,
    is_test_folder,
    is_test_or_example,
    vendor_folder_of,
)
from incmap_tui.model.text import base_name, folder_of, folder_with_slash
from incmap_tui.sources.scan.build_files.searching import sought_on_the_system
from incmap_tui.sources.scan.build_files.texts import BuildFiles
from incmap_tui.sources.scan.reading import ScannedInclude

# These are a platform's or the build's.
_OF_NO_SUBMODULE = re.compile(
    r"(?i)(?:(?:\.\./)*config|winapifamily|_mingw\w*|xtl|tchar|conio|sal|io|direct"
    r"|process(?:env|threadsapi)?|arm_(?:neon|acle|sve|fp16)|altivec"
    r"|TargetConditionals|AvailabilityMacros|(?:CommonCrypto|CoreFoundation|CoreServices|Foundation"
    r"|arpa|mach|machine|mach-o|libkern|linux|scsi|sys|netinet6?)/\w+)\.h"
)
_MACRO_OF_A_PLATFORM = re.compile(
    r"_(?!_(?:cplusplus|GNUC|linux|x86|SSE|AVX))\w+|WIN(?:32|64)|VMS|defined"
)
# Such a submodule gives headers of many names, or stands in for a library of another name.
_MAY_HAVE_ANY = re.compile(
    r"(?i)deps|depend|party|extern|vendor|prebuilt|libs|sdk|compat|port|win|msvc|ssl|tls|crypt|-lc"
)


def _stem(name: str) -> str:
    """Give `SDL2`, `SDL_endian.h` and `libsdl/x.h` one name."""
    found = re.match(r"(?:lib)?([a-z]*)", name.lower())
    return found[1] if found else ""


def _is_named_alike(submodule: str, spelling: str) -> bool:
    name = base_name(submodule).lower()
    pairs = (_stem(spelling), name), (_stem(name), spelling.lower())
    return any(len(stem) > 1 and stem in other for stem, other in pairs)


def _is_for_one_platform(choices: Choices) -> bool:
    """Tell whether a line stands under a test such as `#ifdef _WIN32`."""
    for word, argument, is_taken in choices:
        names = re.findall(r"\b[A-Za-z_]\w*", argument)
        is_positive = is_taken and word != "ifndef" and "!" not in argument
        if is_positive and names and all(map(_MACRO_OF_A_PLATFORM.fullmatch, names)):
            return True
    return False


def installed_libraries(builds: BuildFiles) -> list[str]:
    """List the libraries that a build looks for on the system."""
    return sorted({_stem(name) for _, name in sought_on_the_system(builds)} - {""})


class MissingSubmodules:
    def __init__(self, paths: Sequence[str], installed: Iterable[str]) -> None:
        self.paths, self._installed = paths, frozenset(installed)

    def _serving(self, includer: str, spelling: str) -> Sequence[str]:
        """Docs and tests serve no product, though a library may be called `benchmark`."""
        if is_test_or_example(includer) or is_docs_folder(includer):
            return self.paths
        return [
            path
            for path in self.paths
            if not is_docs_folder(path)
            if not is_test_folder(folder_of(path) if _is_named_alike(path, spelling) else path)
        ]

    def that_may_have(self, includer: str, include: ScannedInclude) -> Sequence[str]:
        spelling = include.spelling
        if not self.paths or _OF_NO_SUBMODULE.fullmatch(spelling):
            return []
        serving = self._serving(includer, spelling)
        alike = [path for path in serving if _is_named_alike(path, spelling)]
        is_of_a_platform = not include.quoted and _is_for_one_platform(tuple(include.choices))
        if is_of_a_platform or _stem(spelling) in self._installed:
            return alike or [path for path in serving if _MAY_HAVE_ANY.search(base_name(path))]
        others = [path for path in serving if path not in alike]
        # Gnulib's files are copied into the project that has it, and serve no other.
        return alike + [
            path
            for path in others
            if base_name(path) != "gnulib" or includer.startswith(folder_with_slash(path))
        ]

    def that_may_replace(self, includer: str, include: ScannedInclude, path: str) -> Sequence[str]:
        """List those that may have the header which a file of the project was taken for."""
        if path.startswith(includer.partition("/")[0] + "/"):
            return []
        serving = self.that_may_have(includer, include)
        if is_side_folder(folder_of(path)) and not vendor_folder_of(path):
            return [] if is_side_folder(folder_of(includer)) else serving
        name = re.compile(rf"(?i)(?:lib)?{_stem(include.spelling)}[-_.\d]*")
        return [each for each in serving if name.fullmatch(base_name(each))]
