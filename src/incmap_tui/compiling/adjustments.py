"""What `--compiler`, `--add-flag` and `--drop-flag` do to a command."""

import os
import re
import shutil
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from incmap_tui.compiling.flags import FOLDER_FLAGS, FORCING_FLAGS, with_values
from incmap_tui.model.errors import InputError
from incmap_tui.model.settings import Settings

_MSVC_FLAG = re.compile(r"[-/](I|D|U|FI|external:I|imsvc|std:)(.*)", re.S)
_GCC_FORMS = {"FI": "-include", "external:I": "-isystem", "imsvc": "-isystem"}
_PATH_FLAG = re.compile(
    f"({'|'.join(sorted((*FOLDER_FLAGS, *FORCING_FLAGS), key=len, reverse=True))}) ?(.+)"
)


def from_msvc(arguments: Sequence[str]) -> list[str]:
    """The flags that shape the text, in GCC's forms."""
    words = []
    remaining = iter(arguments)
    for word in remaining:
        if not (flag := _MSVC_FLAG.fullmatch(word)):
            continue
        if flag[1] == "std:":
            words.append("-std=" + flag[2].replace("latest", "2b" if "++" in word else "2x"))
        else:
            words += [_GCC_FORMS.get(flag[1], "-" + flag[1]), flag[2] or next(remaining, "")]
    return [*words, "-c"]


def _from_current_folder(text: str) -> list[str]:
    """The user types a path from here, and the command runs somewhere else."""
    flag = _PATH_FLAG.fullmatch(text)
    if flag and os.path.exists(path := os.path.expanduser(flag[2])):
        return [flag[1], os.path.abspath(path)]
    name, _, value = text.partition(" ")
    return [name, value] if value and len(next(with_values([name, value]))) == 2 else [text]


def _forms(flag: Sequence[str]) -> Iterator[str]:
    """The ways in which a user may name it."""
    for form in (*flag[:1], "".join(flag), " ".join(flag), flag[-1] * flag[0].startswith("-X")):
        yield from (form, form.partition("=")[0])


class Adjuster:
    def __init__(self, settings: Settings) -> None:
        self.compiler = self._found_compiler(settings.compiler) if settings.compiler else None
        added = (" ".join(flag) for flag in with_values(settings.add_flags))
        self._added = {text: _from_current_folder(text) for text in added}
        self._dropped = list(settings.drop_flags)
        self.used: set[str] = set()  # the options that have changed a command

    @staticmethod
    def _found_compiler(name: str) -> str:
        if not (path := shutil.which(os.path.expanduser(name))):
            raise InputError(name, "no such program (--compiler)")
        return os.path.abspath(path)

    def _is_dropped(self, flag: Sequence[str]) -> bool:
        forms = set(_forms(flag)) if flag[0].startswith(("-", "@", "`", "$")) else set()
        patterns = [p for p in self._dropped if p in forms or any(fnmatchcase(f, p) for f in forms)]
        self.used.update(f"--drop-flag {pattern}" for pattern in patterns)
        return bool(patterns)

    def without_dropped(self, arguments: Sequence[str]) -> Sequence[str]:
        if not self._dropped:
            return arguments
        return [w for flag in with_values(arguments) if not self._is_dropped(flag) for w in flag]

    def added(self, is_cxx: bool) -> list[str]:
        """A standard goes only to the files of its language."""
        fits = [t for t in self._added if "-std=" not in t or ("++" in t) == is_cxx]
        self.used.update(f"--add-flag {text}" for text in fits)
        return [word for text in fits for word in self._added[text]]

    def unmatched_drops(self) -> list[str]:
        return [pattern for pattern in self._dropped if f"--drop-flag {pattern}" not in self.used]
