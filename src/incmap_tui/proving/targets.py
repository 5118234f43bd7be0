"""Defines what is compiled to try a cut, and chooses the flags for it."""

import os
import re
from typing import NamedTuple

from incmap_tui.compiling.commands import Command
from incmap_tui.compiling.flags import FORCING_FLAGS, PCH_FLAG, Flag
from incmap_tui.compiling.scans import Scan

_SAME_EACH_TIME = (
    "-Wno-builtin-macro-redefined",
    '-D__DATE__="Jan  1 1970"',
    '-D__TIME__="00:00:00"',
    "-frandom-seed=0",
)
_C_WARNINGS = ("implicit-function-declaration", "implicit-int")
_SANITIZER_MACROS = {"address": "-D__SANITIZE_ADDRESS__", "thread": "-D__SANITIZE_THREAD__"}
_FIRST_TO_MAP_PATHS = {"gcc": 8, "clang": 10}


class CompileMode(NamedTuple):
    """A mode says how a target is compiled. The default is its real text and real flags."""

    keeps_lines: bool = False  # each line has the number that it had unedited
    is_plain: bool = False  # the same text, with no debug data, LTO, sanitizers or file names
    syntax_only: bool = False
    # Before GCC 13, <iostream> adds an initialiser to each file. False leaves that out.
    starts_streams: bool = True


SYNTAX_CHECK = CompileMode(keeps_lines=True, syntax_only=True)


class CompileTarget(NamedTuple):
    """A target is an entry of the database, or a header compiled alone with an entry's flags."""

    scan: Scan
    header: str = ""
    with_forced: bool = False  # the header comes after the command's forced includes

    @property
    def path(self) -> str:
        return self.header or self.scan.source

    @property
    def is_gcc(self) -> bool:
        return self.scan.is_gcc

    @property
    def is_assembly(self) -> bool:
        return self.scan.command.language.startswith("assembler")

    @property
    def makes_object(self) -> bool:
        """Say whether compiling gives an object file. A header never does, even as an entry."""
        return not (self.header or self.scan.command.compiles_header)

    @property
    def keeps_unused(self) -> bool:
        """Say whether the object holds even the static code and constants that nothing uses."""
        levels = [flag.name for flag in self.scan.command.flags if flag.name.startswith("-O")]
        is_unoptimised = not levels or levels[-1] == "-O0"
        return self.is_gcc and is_unoptimised and not self.is_assembly

    @property
    def gcc_sanitizers(self) -> str:
        """Return GCC's `-fsanitize=` flags, which put numbered names into the object."""
        if not self.is_gcc:
            return ""
        flags = (flag.name for flag in self.scan.command.flags)
        return ",".join(flag for flag in flags if flag.startswith("-fsanitize="))


def _is_c(command: Command) -> bool:
    return command.language in ("c", "c-header", "objective-c")


def _is_left_out(flag: Flag, target: CompileTarget) -> bool:
    command = target.scan.command
    if flag.name in (PCH_FLAG, "-Winvalid-pch"):
        return True
    if target.header and not target.with_forced and flag.name in FORCING_FLAGS:
        return True
    if flag.name == "-w":
        return _is_c(command)  # it would hide implicit declarations
    # A header alone would draw warnings of unused functions. A command with `-w` had no warnings,
    # and must get none when `-w` is left out.
    has_no_warnings = bool(target.header) or Flag("-w") in command.flags
    is_warning = flag.name.startswith("-W") and not flag.name.startswith(("-Wa,", "-Wno-"))
    return has_no_warnings and is_warning


def command_of(target: CompileTarget, empty_source: str) -> Command:
    """Return the command that compiles a target reproducibly.

    A header is forced into an empty source file, whose path without a suffix is `empty_source`.
    """
    scan, command = target.scan, target.scan.command
    flags = [flag for flag in command.flags if not _is_left_out(flag, target)]
    if command.value_of(PCH_FLAG) and (target.with_forced or not target.header):
        # The header behind the precompiled one is the first include that the scan found.
        includes = scan.files[0].includes
        if includes and not includes[0].spelling:
            flags.append(Flag("-include", includes[0].path))
    flags += map(Flag, _SAME_EACH_TIME)
    if _is_c(command):
        for name in _C_WARNINGS:
            flags += [Flag(f"-W{name}"), Flag(f"-Wno-error={name}")]
    if target.is_gcc:
        flags.append(Flag("-fno-canonical-system-headers"))  # or it follows the tree's links
    else:
        flags.append(Flag("-Qunused-arguments"))
    if target.header:
        flags.append(Flag("-include", target.header))
        command = command._replace(file=empty_source + os.path.splitext(command.file)[1])
    return command._replace(flags=tuple(flags))


def _real_flags(target: CompileTarget, root: str) -> list[str]:
    """Return the flags for the build's own object code, though the files lie under `root`."""
    name, version = re.findall(r"(\w+) ?(\d*)", target.scan.compiler)[0]
    maps_paths = int(version or 0) >= _FIRST_TO_MAP_PATHS[name]
    flags = [f"-fmacro-prefix-map={root}/=/"] if maps_paths else []
    flags += (flag.replace("-map=/", f"-map={root}/") for flag in target.scan.command.for_objects)
    if target.is_gcc and any(flag.name.startswith("-flto") for flag in target.scan.command.flags):
        flags.append("-ffat-lto-objects")  # the code as well, beside GCC's own form of it
    return flags


def _plain_flags(target: CompileTarget) -> list[str]:
    """Return the flags that keep LTO, sanitizers and file names out of the object."""
    flags = ["-w", "-fno-lto", '-D__FILE__=""']
    if not target.is_gcc:
        return [*flags, "-fno-sanitize=cfi"]
    macros = [macro for name, macro in _SANITIZER_MACROS.items() if name in target.gcc_sanitizers]
    return [*flags, "-fno-sanitize=all", *macros]


def flags_for(target: CompileTarget, mode: CompileMode, root: str) -> list[str]:
    """Return the flags to add to a target's command to compile it in the tree at `root`."""
    if mode.syntax_only or not target.makes_object:
        return ["-c" if target.is_assembly else "-fsyntax-only"]
    flags = _plain_flags(target) if mode.is_plain else _real_flags(target, root)
    if not mode.starts_streams:
        flags += ["-w", "-D__ioinit=__ioinit()"]  # the variable becomes a function, never called
    # These let each function, variable and string be compared by itself.
    flags += ["-ffunction-sections", "-fdata-sections"]
    if target.keeps_unused:
        flags.append("-fmerge-constants")
    return [*flags, "-c"]
