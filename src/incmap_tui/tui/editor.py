"""Starting the user's editor at a line, without a shell."""

import os
import shlex

from incmap_tui.model.errors import UserError

_GOTO_FLAG = {"code", "code-insiders", "code-oss", "codium", "vscodium", "cursor", "windsurf"}
_COLON_SUFFIX = {"subl", "sublime_text", "hx", "helix", "zed", "zeditor", "zedit", "zed-editor"}
_LINE_OPTION = {"kate", "kwrite", "geany", "clion", "idea"}


def editor_command(file: str, line: int) -> list[str]:
    setting = os.environ.get("VISUAL") or os.environ.get("EDITOR") or "vi"
    try:
        command = [setting] if os.path.isfile(setting) else shlex.split(setting) or ["vi"]
    except ValueError as error:
        raise UserError(f"$VISUAL or $EDITOR cannot be read: {error}") from error
    path = os.path.abspath(file)  # so that it cannot begin with - or +
    program = os.path.basename(command[0]).removesuffix(".exe").removesuffix(".sh")
    if program in _GOTO_FLAG:
        return [*command, "--goto", f"{path}:{line}"]
    if program in _COLON_SUFFIX:
        return [*command, f"{path}:{line}"]
    if program in _LINE_OPTION:
        return [*command, "--line", str(line), path]
    return [*command, f"+{line}", path]
