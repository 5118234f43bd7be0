"""A precompiled header's text, and the lines that put it into a build."""

import os
import re
from collections.abc import Iterator

from incmap_tui.model.pch import BuildTarget, PchGroup
from incmap_tui.model.text import clean

MARK = "/* Headers to precompile, chosen by incmap"
_CMAKE_LANGUAGES = {"c": "C", "c++": "CXX", "objective-c": "OBJC", "objective-c++": "OBJCXX"}
_MESON_LANGUAGES = {"c": "c", "c++": "cpp", "objective-c": "objc", "objective-c++": "objcpp"}


def file_name(group: PchGroup, place: int) -> str:
    """`place` is among the groups, from 0."""
    return f"pch{place + 1 if place else ''}.{'hpp' if '++' in group.language else 'h'}"


def header_text(group: PchGroup) -> str:
    lines = [f"{MARK} for {group.title}. */"]
    lines += [clean(f"#include {header.spelling}") for header in group.headers]
    return "\n".join(lines) + "\n"


def _cmake_path(path: str) -> str:
    """Of a file, by its path from the top folder."""
    return '"${CMAKE_SOURCE_DIR}/' + re.sub(r'([\\"$;])', r"\\\1", path) + '"'


def _cmake_list(group: PchGroup, target: BuildTarget, top: str) -> Iterator[str]:
    yield f"target_precompile_headers({target.name} PRIVATE"
    for spelling, path in group.headers:
        is_angled = spelling.startswith("<")
        item = spelling if is_angled else _cmake_path(os.path.relpath(path, top)).strip('"')
        if target.has_other_language:
            language = _CMAKE_LANGUAGES[group.language]
            item = f"$<$<COMPILE_LANGUAGE:{language}>:{item.replace('>', '$<ANGLE-R>')}>"
        yield f"  {item}" if re.fullmatch(r"<[\w./+-]+>", item) else f'  "{item}"'
    yield ")"


def _cmake_lines(group: PchGroup, target: BuildTarget, top: str) -> Iterator[str]:
    if target.reuses:
        yield f"target_precompile_headers({target.name} REUSE_FROM {target.reuses})"
    else:
        yield from _cmake_list(group, target, top)
    if target.skipped:
        yield "set_source_files_properties("
        yield from (f"  {_cmake_path(source)}" for source in target.skipped)
        yield f"  TARGET_DIRECTORY {target.name} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)"


def build_lines(group: PchGroup, name: str, top: str) -> Iterator[str]:
    """For CMake, Meson and make. `name` is that of the header's file."""
    unnamed = [BuildTarget("cmake", "TARGET", list(group.skipped), has_other_language=False)]
    yield "# CMake 3.18 or later, at the end of the top CMakeLists.txt"
    if sum(not target.reuses for target in group.targets) > 1:
        yield "# (each list is precompiled anew, and the time above counts only one)"
    for target in [target for target in group.targets if target.system == "cmake"] or unnamed:
        yield from _cmake_lines(group, target, top)
    names = [target.name for target in group.targets if target.system == "meson"]
    yield f"# Meson, in the arguments of {', '.join(names) or 'the target'}"
    if group.skipped or any(target.skipped for target in group.targets):
        yield "# (the files to skip need a target of their own)"
    yield f"{_MESON_LANGUAGES[group.language]}_pch: 'pch/{name}',"
    compiler, flags = ("CXX", "CXXFLAGS") if "++" in group.language else ("CC", "CFLAGS")
    made = name + (".gch" if group.is_gcc else ".pch")
    extra = "" if group.is_gcc else " -fpch-instantiate-templates"
    yield "# make, where OBJS are the objects of these files"
    yield f"{made}: {name}"
    yield f"\t$({compiler}) $(CPPFLAGS) $({flags}){extra} -x {group.language}-header $< -o $@"
    yield f"$(OBJS): private {flags} += -Winvalid-pch -include {name}"
    yield f"$(OBJS): {made}"
