"""The things that are compiled to try a cut, and their flags."""

import os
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
# The same text as at -O0, but what nothing uses is left out of the object.
OPTIMISING = ("-O2", "-w", "-U__OPTIMIZE__", "-D__NO_INLINE__=1")


class CompileTarget(NamedTuple):
    """A source file under its command; or a header alone, under the flags of a user of it."""

    scan: Scan
    header: str = ""
    with_forced: bool = False  # the header comes after the command's forced includes

    @property
    def path(self) -> str:
        return self.header or self.scan.source

    @property
    def is_unoptimised(self) -> bool:
        levels = [flag.name for flag in self.scan.command.flags if flag.name.startswith("-O")]
        return levels[-1:] in ([], ["-O0"])


def is_c(command: Command) -> bool:
    if language := command.value_of("-x"):
        return language == "c"
    return command.file.endswith(".c") and "++" not in os.path.basename(command.compiler)


def _is_left_out(flag: Flag, target: CompileTarget) -> bool:
    if flag.name in (PCH_FLAG, "-w", "-Winvalid-pch"):
        return True
    if target.header and not target.with_forced and flag.name in FORCING_FLAGS:
        return True
    # A header alone has unused functions. And `-w`, which would hide implicit declarations,
    # had silenced the rest.
    has_no_warnings = bool(target.header) or Flag("-w") in target.scan.command.flags
    return (
        has_no_warnings
        and flag.name.startswith("-W")
        and not flag.name.startswith(("-Wa,", "-Wno-"))
    )


def command_of(target: CompileTarget, empty_source: str) -> Command:
    """`empty_source` lacks its suffix."""
    scan, command = target.scan, target.scan.command
    flags = [flag for flag in command.flags if not _is_left_out(flag, target)]
    if command.value_of(PCH_FLAG) and (target.with_forced or not target.header):
        # The scan has found the text behind it.
        flags += [Flag("-include", i.path) for i in scan.files[0].includes[:1] if not i.spelling]
    flags += map(Flag, _SAME_EACH_TIME)
    if is_c(command):
        flags += [Flag(f"-W{form}{name}") for name in _C_WARNINGS for form in ("", "no-error=")]
    if scan.compiler.startswith("gcc"):
        flags.append(Flag("-fno-canonical-system-headers"))  # or it follows the tree's links
    else:
        flags.append(Flag("-Qunused-arguments"))
    if target.header:
        flags.append(Flag("-include", target.header))
        command = command._replace(file=empty_source + os.path.splitext(command.file)[1])
    return command._replace(flags=tuple(flags))
