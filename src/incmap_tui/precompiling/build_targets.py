"""The CMake and Meson targets that compile a group's files."""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

from incmap_tui.compiling.scans import Build, Scan
from incmap_tui.model.errors import InputError
from incmap_tui.model.pch import BuildTarget
from incmap_tui.model.reachable import reachable
from incmap_tui.proving.builds import Builds
from incmap_tui.storage.files import read_text

_TARGET_FOLDERS = {
    "cmake": re.compile(r"CMakeFiles/([\w.+-]+)\.dir/"),
    "meson": re.compile(r"(?:^|/)(?:lib(?=[^/]*\.(?:a|so)\b))?([\w+-]+)[\w.]*\.p/"),
}
# In these files of CMake's, a line that names targets names one and then those that it needs.
_TARGETS_IN_ORDER = {
    "build.ninja": re.compile(r"cmake_object_order_depends_target_([\w.+-]+)"),
    "CMakeFiles/Makefile2": re.compile(r"CMakeFiles/([\w.+-]+)\.dir/all\b"),
}


def _targets_of(build: Build, scan: Scan) -> set[tuple[str, str]]:
    return {
        (system, found[1])
        for output in build.objects.get(scan.command, ())
        for system, pattern in _TARGET_FOLDERS.items()
        if (found := pattern.search(output))
    }


def _cmake_dependencies(build_folder: str) -> dict[str, set[str]]:
    needs: dict[str, set[str]] = defaultdict(set)
    for name, pattern in _TARGETS_IN_ORDER.items():
        with suppress(InputError):
            lines = read_text(f"{build_folder}/{name}").splitlines()
            for targets in filter(None, map(pattern.findall, lines)):
                needs[targets[0]].update(targets[1:])
    return needs


def _sharing_one(targets: list[BuildTarget], build_folder: str) -> list[BuildTarget]:
    """CMake precompiles for each target, unless they reuse that of one which needs none of them."""
    names = {t.name for t in targets if t.system == "cmake" and not t.has_other_language}
    needs = _cmake_dependencies(build_folder) if len(names) > 1 else {}
    free = [
        name for name in names if name in needs and reachable([name], needs.get) & names == {name}
    ]
    if not free:
        return targets
    maker = min(free)
    shared = [t._replace(reuses=maker) if t.name in names - {maker} else t for t in targets]
    return sorted(shared, key=lambda target: bool(target.reuses))


def find_targets(builds: Builds, users: Sequence[Scan]) -> list[BuildTarget]:
    """Those that the database shows for these files."""
    build = builds.first.build
    scans_of: dict[tuple[str, str], list[Scan]] = defaultdict(list)
    for scan in build.scans:
        for target in _targets_of(build, scan) if not scan.command.compiles_header else ():
            scans_of[target].append(scan)
    language, targets = users[0].command.language, []
    for (system, name), scans in sorted(scans_of.items()):
        others = set(scans).difference(users)
        if len(others) < len(set(scans)):
            skipped = sorted(
                builds.id_of(s.source) for s in others if s.command.language == language
            )
            targets.append(BuildTarget(system, name, skipped, len(skipped) < len(others)))
    return _sharing_one(targets, builds.first.build_folder)
