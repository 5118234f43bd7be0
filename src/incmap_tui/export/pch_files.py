"""Writes a precompiled header's text, and the lines that put it into a build.

No line holds an absolute path, so all of them can be committed. Where a function takes a
`folder`, that is where the header's file is to be saved.
"""

import hashlib
import os
import re
from collections.abc import Callable, Iterator

from incmap_tui.model.pch import (
    NOT_EMPTY,
    BuildSystem,
    BuildTarget,
    MakeRule,
    PchGroup,
    include_lines,
)
from incmap_tui.model.text import clean

_CMAKE_LANGUAGES = {"c": "C", "c++": "CXX", "objective-c": "OBJC", "objective-c++": "OBJCXX"}
_MESON_LANGUAGES = {"c": "c", "c++": "cpp", "objective-c": "objc", "objective-c++": "objcpp"}
_PLAIN_IN_MAKE = re.compile(r"[\w./+@,-]+")
# A file's own flags may come with any option, so CMake must look at them as it configures.
# - The first pattern splits generator expressions, to find the files that they name.
# - Asking about a path makes CMake settle on it, so a relative one is looked up as CMake does.
# - Warnings do no harm, but for the two that also change the language.
_CMAKE_SKIPPING = """\
  # A file that has flags of its own, under any option, cannot use the header.
  get_target_property(pch_source_dir @TARGET@ SOURCE_DIR)
  get_target_property(pch_binary_dir @TARGET@ BINARY_DIR)
  get_target_property(pch_files @TARGET@ SOURCES)
  string(REGEX REPLACE "[$]<[A-Z_01]*:?|>:?|," ";" pch_parts "${pch_files}")
  list(APPEND pch_files ${pch_parts})
  list(FILTER pch_files INCLUDE REGEX "^[^<>]+[.][cCmM][cpxm+]*$")
  list(REMOVE_DUPLICATES pch_files)
  foreach(pch_file IN LISTS pch_files)
    get_filename_component(pch_path "${pch_file}" ABSOLUTE BASE_DIR "${pch_source_dir}")
    if(NOT EXISTS "${pch_path}")
      get_filename_component(pch_path "${pch_file}" ABSOLUTE BASE_DIR "${pch_binary_dir}")
    endif()
    foreach(pch_kind COMPILE_OPTIONS COMPILE_FLAGS COMPILE_DEFINITIONS)
      get_property(pch_flags SOURCE "${pch_path}" TARGET_DIRECTORY @TARGET@ PROPERTY ${pch_kind})
      string(REGEX REPLACE "-W[^ ,;]*|[ ;]" "" pch_rest "${pch_flags}")
      if(pch_rest MATCHES "." OR "${pch_flags} " MATCHES "(deprecated|write-strings)[^-]")
        message(STATUS "${pch_file} has ${pch_kind}, so it skips the precompiled header")
        set_source_files_properties("${pch_path}"
          TARGET_DIRECTORY @TARGET@ PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
      endif()
    endforeach()
  endforeach()
"""


def _with_first_line(body: str) -> str:
    checksum = hashlib.sha256(body.encode()).hexdigest()[:8]
    return f"/* Headers to precompile, chosen by incmap (checksum {checksum}). */\n{body}"


def _list_lines(group: PchGroup, locate: Callable[[str], str]) -> Iterator[str]:
    yield from include_lines(group.headers, locate)
    if "++" not in group.language and all(header.opening_lines for header in group.headers):
        yield NOT_EMPTY


def header_text(group: PchGroup, folder: str) -> str:
    lines = _list_lines(group, lambda path: os.path.relpath(path, folder))
    return _with_first_line("".join(f"{clean(line)}\n" for line in lines))


def is_unedited(text: str) -> bool:
    """Tell whether a file is still just as `header_text` wrote it, but for its line ends."""
    text = text.replace("\r\n", "\n")
    return text == _with_first_line(text.partition("\n")[2])


def _cmake_escaped(text: str) -> str:
    return re.sub(r'([\\"$])', r"\\\1", text)


def _cmake_path(path: str, target: BuildTarget) -> str:
    """Name a file by variables that also hold when the project is another's subdirectory."""
    variable, start = "CMAKE_CURRENT_SOURCE_DIR", target.folder
    is_built_apart = not f"{target.folder}/".startswith(f"{target.build_folder}/")
    if is_built_apart and path.startswith(f"{target.build_folder}/"):
        variable, start = "CMAKE_CURRENT_BINARY_DIR", target.build_folder
    return f"${{{variable}}}/{_cmake_escaped(os.path.relpath(path, start))}"


def _cmake_header_lines(group: PchGroup, target: BuildTarget) -> Iterator[str]:
    for line in _list_lines(group, lambda path: path):
        if line.startswith('#include "'):
            path = line.removeprefix('#include "').removesuffix('"')
            yield f'#include \\"{_cmake_path(path, target)}\\"'
        else:
            yield _cmake_escaped(line)


def _cmake_lines(group: PchGroup, target: BuildTarget) -> Iterator[str]:
    # CMake's own list of headers can hold no #if, so the lines write a header for it to take.
    header = f"${{CMAKE_CURRENT_BINARY_DIR}}/incmap/{target.name}_{group.file_name}"
    # The target may have sources of other languages, if only on another platform.
    for_language = f"$<$<COMPILE_LANGUAGE:{_CMAKE_LANGUAGES[group.language]}>:{header}>"
    yield "# CMake, at the end of the top CMakeLists.txt"
    yield f"if(TARGET {target.name} AND NOT CMAKE_VERSION VERSION_LESS 3.18)"
    yield f'  file(GENERATE OUTPUT "{header}" CONTENT "'
    yield from (f"    {line}" for line in _cmake_header_lines(group, target))
    yield '  ")'
    yield f"  target_precompile_headers({target.name} PRIVATE"
    yield f'    "{for_language}")'
    if group.paths_to_skip:
        yield "  set_source_files_properties("
        yield from (f'    "{_cmake_path(path, target)}"' for path in group.paths_to_skip)
        yield f"    TARGET_DIRECTORY {target.name} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)"
    yield from _CMAKE_SKIPPING.replace("@TARGET@", target.name).splitlines()
    yield "endif()"


def _meson_lines(group: PchGroup, target: BuildTarget, header: str) -> Iterator[str]:
    path = os.path.relpath(header, target.folder)
    if "/" not in path:
        path = f"./{path}"  # Meson refuses a bare name
    path = re.sub(r"([\\'])", r"\\\1", path)
    yield f"# Meson, in the arguments of {target.name}"
    yield f"{_MESON_LANGUAGES[group.language]}_pch: '{path}',"


def _make_lines(group: PchGroup, rule: MakeRule, header: str) -> Iterator[str]:
    header = os.path.relpath(header, rule.folder)
    for name in (header, *rule.objects):
        if not _PLAIN_IN_MAKE.fullmatch(name):
            yield f"# make: no lines are offered, as make cannot name {name}"
            return
    compiler, made = rule.compiler_variable, f"{header}.gch"  # Clang too looks for a .gch
    prefix = group.file_name.partition(".")[0].upper()
    objects = f"{prefix}_OBJS"
    yield "# make, at the end of the Makefile that compiles these objects"
    if group.targets[0].system != BuildSystem.MAKE:
        yield "# (not measured with the Makefile's flags; for that, give incmap make's commands)"
    yield f"{objects} = \\"
    for start in range(0, len(rule.objects), 3):
        is_last = start + 3 >= len(rule.objects)
        yield "  " + " ".join(rule.objects[start : start + 3]) + ("" if is_last else " \\")
    yield f"{prefix}_COMPILE = $({compiler}) $(filter-out -MMD,{rule.flags})"
    # A header that was made with other flags is refused, and a flag may hold the commit's name.
    yield f"{prefix}_STAMP := {made}.flags$(firstword $(shell echo $({prefix}_COMPILE) | cksum))"
    yield f"$({prefix}_STAMP):"
    yield f"\trm -f {made}.flags* && touch $@"
    # An object's own list of dependencies lacks all that is precompiled, so this one is for the
    # objects too. It is moved into place so that a compiler's error cannot lose it.
    yield f"{made}: {header} $({prefix}_STAMP)"
    yield f"\t$({prefix}_COMPILE) -x {group.language}-header -c $< -o $@ \\"
    yield f"\t  -MD -MP -MT '$@ $$({objects})' -MF $@.new && mv $@.new $@.deps"
    yield f"-include {made}.deps"
    # They need not be remade with it, as a change of flags did not remake them before.
    yield f"$({objects}): | {made}"
    yield f"$({objects}): private override {compiler} += -Winvalid-pch -include {header}"
    # A rule for `clean` would clash with the Makefile's, if that has two colons. The list of
    # dependencies stays, since the objects may outlive a goal such as `docclean`.
    yield f"$(if $(filter %clean,$(MAKECMDGOALS)),$(shell rm -f {made} {made}.flags*))"


def build_lines(group: PchGroup, folder: str) -> list[str]:
    """Give the lines for the build system that was measured, and for a Makefile beside it."""
    target, header = group.targets[0], os.path.join(folder, group.file_name)
    lines: list[str] = []
    if group.present:
        return lines
    if target.system == BuildSystem.CMAKE:
        lines += _cmake_lines(group, target)
    elif target.system == BuildSystem.MESON:
        lines += _meson_lines(group, target, header)
    if group.make_rule:
        lines += _make_lines(group, group.make_rule, header)
    elif group.why_no_make_rule:
        lines.append(f"# make: no lines are offered, as {group.why_no_make_rule}")
    return ["\t".join(map(clean, line.split("\t"))) for line in lines]


def needs_header_file(group: PchGroup) -> bool:
    """Tell whether the build lines name the header's file. CMake's hold its text instead."""
    is_meson = group.targets[0].system == BuildSystem.MESON
    return not group.present and (is_meson or group.make_rule is not None)
