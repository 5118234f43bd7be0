"""Which files an include could mean, as far as that is the same for every source file."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Sequence
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

from incmap_tui.c_text.directives import Form
from incmap_tui.c_text.standard_headers import STANDARD_HEADERS
from incmap_tui.c_text.system_headers import is_library
from incmap_tui.model.evidence import Evidence, Origin
from incmap_tui.model.file_types import (
    TEMPLATE_SUFFIXES,
    is_header,
    is_test_folder,
    is_test_or_example,
    vendor_folder_of,
    without_template_suffix,
)
from incmap_tui.model.settings import Settings
from incmap_tui.model.text import base_name, folder_with_slash
from incmap_tui.sources.checkout import spelled_ending
from incmap_tui.sources.scan.prefixes import splits_of
from incmap_tui.sources.scan.reading import ScannedInclude
from incmap_tui.sources.scan.templates import Templates
from incmap_tui.sources.scan.trees import Tree

BESIDE = Origin(Evidence.STATED, 1, "by a path from the includer's folder")
SEARCHED = Origin(Evidence.STATED, 2, "by a folder that -I or .incmap.toml names")
OUTSIDE = Origin(Evidence.STATED, 3, "by a line that names no file of the project")
ONLY_FIT = Origin(Evidence.DEDUCED, 1, "from the only file that fits")
DECLARED = Origin(Evidence.DEDUCED, 2, "from the file that declares the module")
TEMPLATE = Origin(Evidence.DEDUCED, 3, "from the template that the build makes the header of")
SET_OUTSIDE = Origin(Evidence.DEDUCED, 4, "from a macro that is set outside the file")
IN_USE = Origin(Evidence.LIKELY, 1, "from a folder that its source file seems to search")
OTHER_CASE = Origin(Evidence.LIKELY, 2, "from a file whose name differs only in case")
PREFIXED = Origin(Evidence.LIKELY, 3, "by dropping a prefix that is no folder")
CHOSEN = Origin(Evidence.LIKELY, 4, "among several files that fit; -I DIR settles it")

GENERATED = Origin(
    Evidence.LIKELY, 5, "as a header outside the project, though it has the name too"
)

_STANDARD = frozenset(STANDARD_HEADERS)
# Some systems have these, and many projects use the same names for their own files.
_OF_SOME_SYSTEMS = re.compile(
    r"(?:error|io|process|direct|conio|share|elf|values|shadow|crypt"
    r"|sys/(?:auxv|cdefs|dir|disk|endian|epoll|errno|event|eventfd|fcntl|file|filio|inotify|io|mkdev"
    r"|mount|param|poll|prctl|ptrace|queue|random|sendfile|signal|signalfd|sockio|statfs|syscall"
    r"|sysctl|sysinfo|syslog|sysmacros|termios|timeb|timerfd|ucontext|unistd|user|utime|vfs|xattr)"
    r"|arpa/nameser|net/(?:ethernet|if_arp|route)|netinet/(?:icmp6|in_systm|ip6?|ip_icmp|udp)"
    r"|linux/(?:fs|ioctl|limits|types|version)|asm/(?:byteorder|types|unistd))\.h"
)
_OF_WINDOWS = re.compile(
    r"(?i)(?:win(?:dows|sock2?|crypt|base|error|ioctl|nt)|ws2tcpip|crtdbg|shlobj|shlwapi|shellapi"
    r"|psapi)\.h"
)
FOR_ONE_PLATFORM = re.compile(
    r"(?i)(?:^|[/.])(?:win(?:32|64|dows)?|msvc\w*|mingw\w*|vs\d*|vms|os2|msdos|xcode|android)(?:/|$)"
)


class Resolution(NamedTuple):
    """The one thing that an include means."""

    path: str | None  # as it was found, perhaps through a symlink; None for an external
    origin: Origin
    folder: str | None = None  # the one that must be searched, where nothing else has the name
    others: Sequence[str] = ()  # what it may mean as well: paths, or an external's key
    is_missing: bool = False  # it was looked for in vain, and so counts as an external
    passed_over: Sequence[str] = ()  # the configurations that seem to be for other source files


class Outside(Enum):
    """When a name that the project has means a header outside it all the same."""

    NEVER = auto()
    UNLESS_NEAR = auto()  # or searched; this is for a generated header, or one of some systems
    UNLESS_SEARCHED = auto()


class Ambiguity(NamedTuple):
    """An include whose meaning depends on the search path."""

    ending: str  # its spelling, without any prefix or leading dots
    fits: dict[str, str]  # the path that each folder would give, in the order of the paths
    is_quoted: bool
    outside: Outside = Outside.NEVER
    least_sure: Origin = IN_USE
    # If this is set, the fits belong to examples and tests, and it is what other code gets.
    usual: Lookup | None = None


Lookup = Resolution | Ambiguity
MISSING = Resolution(None, OUTSIDE, is_missing=True)
EXTERNAL = Resolution(None, OUTSIDE)


def in_product(lookup: Lookup) -> Lookup:
    """Return what an include means, leaving aside the files of examples and tests."""
    if isinstance(lookup, Ambiguity) and lookup.usual:
        return lookup.usual
    return lookup


def paths_of(lookup: Lookup) -> list[str]:
    """List every path that an include could lead to."""
    if isinstance(lookup, Resolution):
        return [lookup.path, *lookup.others] if lookup.path else []
    return [*lookup.fits.values(), *(paths_of(lookup.usual) if lookup.usual else ())]


def is_system_name(spelling: str) -> bool:
    """Tell whether most systems, or Windows, have a header of this name. A project may too."""
    if spelling in _STANDARD or _OF_WINDOWS.fullmatch(spelling):
        return True
    return "/" not in spelling and not is_library(f"<{spelling}>")


class IncludeResolver:
    def __init__(self, tree: Tree, settings: Settings, templates: Templates) -> None:
        self._tree, self.index, self.templates = tree, templates.index, templates
        self._include_folders = [os.path.realpath(folder) for folder in settings.include_folders]
        self._given_prefixes = dict(settings.prefixes)
        self._prefixes_of_libraries = tuple(
            prefix for prefix, folder in self._given_prefixes.items() if not folder
        )
        self.guessed_prefixes: Collection[str] = ()
        self._own_folders = list(map(tree.own_folder, settings.include_folders))
        self._searched = cache(self._search)
        self._anywhere = cache(self._look_anywhere)
        self._is_test = cache(is_test_or_example)
        self._lower_name = cache(lambda spelling: base_name(spelling).lower())
        self.needs_prefixes = cache(self._needs_prefixes)

    def _in_folder(self, folder: str, spelling: str, origin: Origin) -> Resolution | None:
        """Look in a folder that is given by its full path, and may lie outside the tree."""
        full_path = os.path.normpath(os.path.join(folder, spelling))
        path = full_path.removeprefix(self._tree.top + "/")
        if self.index.find(path):
            return Resolution(path, origin)
        return EXTERNAL if path == full_path and os.path.isfile(full_path) else None

    def _search(self, spelling: str) -> list[Resolution]:
        """List what the folders and prefixes that the user gave make of a spelling, in order."""
        if spelling.startswith("/"):
            return list(filter(None, [self._in_folder("", spelling, BESIDE)]))
        found = [self._in_folder(folder, spelling, SEARCHED) for folder in self._include_folders]
        for prefix, rest in splits_of(spelling) if self._given_prefixes else ():
            if folder := self._given_prefixes.get(prefix):
                found.append(self._in_folder(os.path.realpath(folder), rest, SEARCHED))
        return list(filter(None, found))

    def _in_other_case(self, includer: str, spelling: str, *, quoted: bool) -> str | None:
        folders = self._own_folders
        if quoted:
            folders = [folder_with_slash(includer), *folders]
        for folder in folders:
            path = self.index.in_any_case(self.index.joined(folder, spelling))
            if path and path != includer:
                return path
        return None

    def _fits_without_prefix(self, spelling: str) -> tuple[str, dict[str, str]]:
        """Drop the first prefix that is known to be no folder. Return the rest, and its fits."""
        for prefix, rest in splits_of(spelling):
            fits, given = self.index.ending_in(rest), self._given_prefixes.get(prefix)
            if given:
                folder = self._tree.own_folder(given)
                fits = {f: path for f, path in fits.items() if path.startswith(folder)}
            if fits and (given or prefix in self.guessed_prefixes):
                return rest, fits
        return spelled_ending(spelling), {}

    def _needs_prefixes(self, spelling: str) -> bool:
        """Tell whether a look-up of this spelling may turn to `guessed_prefixes`."""
        spelling = spelling.replace("\\", "/")
        return "/" in spelling and all(map(is_test_folder, self.index.ending_in(spelling)))

    def _may_be_generated(self, ending: str, fits: dict[str, str]) -> bool:
        """Tell whether the build may make a header of this name, other than those that fit."""
        is_for_one_platform = all(map(FOR_ONE_PLATFORM.search, fits.values()))
        # One that git ignores may also be a mere copy, but not of a header in a folder below it.
        for made in self.templates.made_as(ending):
            folder = made.removesuffix(ending)
            is_above = folder and all(path.startswith(folder) for path in fits.values())
            if is_above or is_for_one_platform:
                return True
        for template in self.templates.fitting(ending):
            if without_template_suffix(template) not in fits.values():  # else it is made already
                return True
        # Autoconf's template is itself generated, so a checkout seldom has it.
        if "/" in ending or not ending.endswith("config.h"):
            return False
        return all(
            FOR_ONE_PLATFORM.search(path) or (ending == "config.h" and vendor_folder_of(path))
            for path in fits.values()
        )

    def _among(self, ending: str, fits: dict[str, str], quoted: bool, origin: Origin) -> Lookup:
        """Say what a name means that these files fit. `origin` is that of a single exact fit."""
        exact = {f: path for f, path in fits.items() if path.endswith(ending) or f == "../"}
        if origin == ONLY_FIT and is_system_name(ending):
            return Ambiguity(ending, exact, quoted, Outside.UNLESS_SEARCHED) if exact else MISSING
        if not fits:
            return MISSING
        least_sure = max(origin, IN_USE)
        is_doubtful = not quoted and (not exact or _OF_SOME_SYSTEMS.fullmatch(ending))
        if origin == ONLY_FIT and (is_doubtful or self._may_be_generated(ending, fits)):
            return Ambiguity(ending, fits, quoted, Outside.UNLESS_NEAR)
        if len({self.index.files[path] for path in fits.values()}) > 1:
            return Ambiguity(ending, fits, quoted, least_sure=least_sure)
        folder, path = next(iter((exact or fits).items()))
        is_evidence = len(fits) == 1 and origin == ONLY_FIT
        return Resolution(path, origin if exact else OTHER_CASE, folder if is_evidence else None)

    def _look_anywhere(self, spelling: str, quoted: bool, for_tests: bool, barred: str) -> Lookup:
        """Look for a name in the whole tree, but not at the path `barred`."""
        if spelling.startswith(self._prefixes_of_libraries):
            return EXTERNAL  # the user says that it is a real library's
        ending, fits, origin = spelled_ending(spelling), self.index.ending_in(spelling), ONLY_FIT
        if not any(for_tests or not is_test_folder(folder) for folder in fits):
            rest, without_prefix = self._fits_without_prefix(spelling)
            if without_prefix:
                ending, fits, origin = rest, without_prefix, PREFIXED
        if fits and not any(self.index.can_climb_to(folder, spelling) for folder in fits):
            return MISSING._replace(others=list(fits.values()))
        usable, aside = {}, {}
        for folder, path in fits.items():
            if self.index.files[path] == barred:
                continue
            if for_tests or not is_test_folder(folder):
                usable[folder] = path
            else:
                aside[folder] = path
        found = self._among(ending, usable, quoted, origin)
        if aside:  # an example may have a symlink to the product
            of_the_product = {self.index.files[path] for path in usable.values()}
            aside = {f: p for f, p in aside.items() if self.index.files[p] not in of_the_product}
        if aside and not is_system_name(spelling):
            return Ambiguity(ending, aside, quoted, usual=found)
        if not fits and is_library(f"<{spelling}>"):
            # Its prefix may be no folder after all, so that the project's namesake is meant.
            name = base_name(spelling)
            namesakes = self.index.ending_in(name).values()
            return MISSING._replace(others=[path for path in namesakes if path.endswith(name)])
        return found

    def templates_of(self, includer: str, spelling: str) -> list[str]:
        """List the templates from which a build may make a header that is not there."""
        return [] if is_system_name(spelling) else self.templates.nearest(includer, spelling)

    def _unlisted(self, includer: str, spelling: str) -> Resolution | None:
        """Look for a file that the listing left out, first from each folder above the includer."""
        folder = folder_with_slash(includer)
        while folder:
            folder = folder_with_slash(folder[:-1])
            path = self.index.joined(folder, spelling)
            is_listed = path in self.index.files and path not in self.index.probed
            if not is_listed and self.index.find(path):
                return Resolution(path, ONLY_FIT)
        fits = self.index.unlisted_ending_in(spelling)
        is_only_fit = len(fits) == 1 and fits[0] != includer and self.index.find(fits[0])
        return Resolution(fits[0], ONLY_FIT) if is_only_fit else None

    def meaning_of(self, includer: str, include: ScannedInclude) -> Lookup:
        _, form, spelling, quoted, choices, _ = include
        found = self.look_up(includer, spelling, quoted, form)
        if spelling == "config.h" and isinstance(found, Resolution) and found.origin == ONLY_FIT:
            is_configured = any("HAVE_CONFIG_H" in choice.argument for choice in choices)
            if is_configured and found.path and found.folder is not None:
                return Ambiguity(spelling, {found.folder: found.path}, quoted, Outside.UNLESS_NEAR)
        return found

    def look_up(
        self, includer: str, spelling: str, quoted: bool, form: int = Form.INCLUDE
    ) -> Lookup:
        """Resolve an include. `includer` is the path by which the file was opened."""
        index, spelling = self.index, spelling.replace("\\", "/")
        own = index.files.get(includer, includer)
        searched = self._searched(spelling)
        if form == Form.INCLUDE_NEXT:
            paths = [found.path and index.files[found.path] for found in searched]
            searched = searched[paths.index(own) + 1 :] if own in paths else searched
            if not searched and is_system_name(spelling):
                return MISSING
        elif quoted:
            beside = index.joined(folder_with_slash(includer), spelling)
            if index.find(beside):
                return Resolution(beside, BESIDE)
            if not searched and any(beside + end in index.files for end in TEMPLATE_SUFFIXES):
                return EXTERNAL  # the build makes it, so a namesake elsewhere is not meant
        if searched:
            return searched[0]
        is_other_case_possible = (quoted or self._own_folders) and not is_system_name(spelling)
        if is_other_case_possible and (
            path := self._in_other_case(includer, spelling, quoted=quoted)
        ):
            return Resolution(path, OTHER_CASE)
        barred = own if own.lower().endswith(self._lower_name(spelling)) else ""
        found = self._anywhere(spelling, quoted, self._is_test(own), barred)
        if isinstance(found, Resolution) and found.is_missing and not is_system_name(spelling):
            may_be_a_file = quoted or "/" in spelling or is_header(spelling)
            return (may_be_a_file and self._unlisted(includer, spelling)) or found
        return found
