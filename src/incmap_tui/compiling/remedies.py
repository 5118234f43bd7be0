"""Suggests what to do about an entry that cannot be preprocessed."""

import re
import shlex

from incmap_tui.compiling.commands import Command

REMAKE = "make the database again here"
_QUOTED = re.compile(r"'([^']+)'")
_COMMAND_ERROR = re.compile(r"^(?:[^\s:]+: )?(?:fatal )?error: .*", re.M)
_MISSING_HEADER = re.compile(r":\d+: fatal error: .*(?:No such file|file not found)")


def _refused_flags(command: Command, messages: str) -> list[str]:
    """List the command's flags that the compiler quotes in its errors."""
    named = {text for line in _COMMAND_ERROR.findall(messages) for text in _QUOTED.findall(line)}
    refused = (
        name
        for name, value in command.flags
        if named & {name, name.partition("=")[2], value, f"{name} {value}"}
    )
    return list(dict.fromkeys(refused))


def remedy_for(command: Command, messages: str) -> str:
    """Suggest a remedy from the compiler's messages, or return "" if they suggest none."""
    if flags := _refused_flags(command, messages):
        return "try " + " ".join(f"--drop-flag {shlex.quote(flag)}" for flag in flags)
    if _MISSING_HEADER.search(messages):
        return "build once if it is generated, else install it or use --add-flag -IDIR"
    return ""
