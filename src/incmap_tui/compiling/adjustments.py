"""Applies `--compiler`, `--add-flag` and `--drop-flag` to a command."""

import os
import re
import shutil
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from incmap_tui.compiling.flags import FOLDER_FLAGS, FORCING_FLAGS, takes_value, with_values
from incmap_tui.model.errors import InputError
from incmap_tui.model.settings import Settings

_MSVC_FLAG = re.compile(r"[-/](I|D|U|FI|external:I|imsvc|std:)(.*)", re.S)
_GCC_FORMS = {"FI": "-include", "external:I": "-isystem", "imsvc": "-isystem"}
_PATH_FLAG = re.compile(
    f"({'|'.join(sorted((*FOLDER_FLAGS, *FORCING_FLAGS), key=len, reverse=True))}) ?(.+)"
)


def from_msvc(arguments: Sequence[str]) -> list[str]:
    """Translate the MSVC flags that affect preprocessing into GCC's, and drop the others."""
    words = []
    remaining = iter(arguments)
    for word in remaining:
        if not (flag := _MSVC_FLAG.fullmatch(word)):
            continue
        name, value = flag.groups()
        if name == "std:":
            latest = "2b" if "++" in word else "2x"
            words.append("-std=" + value.replace("latest", latest))
        else:
            words += [_GCC_FORMS.get(name, "-" + name), value or next(remaining, "")]
    return [*words, "-c"]


def _words_of_added_flag(text: str) -> list[str]:
    """Split a flag that the user typed into words, and make its path absolute.

    The user types a path from the current folder, but the command runs somewhere else.
    """
    flag = _PATH_FLAG.fullmatch(text)
    if flag and os.path.exists(path := os.path.expanduser(flag[2])):
        return [flag[1], os.path.abspath(path)]
    name, _, value = text.partition(" ")
    if value and takes_value(name):
        return [name, value]
    return [text]


def _spellings(flag: Sequence[str]) -> Iterator[str]:
    """Yield each way in which `--drop-flag` may name this flag, with or without its value."""
    spellings = [flag[0], "".join(flag), " ".join(flag)]
    if flag[0].startswith("-X"):  # as in `-Xclang -flag`
        spellings.append(flag[-1])
    for spelling in spellings:
        yield spelling
        yield spelling.partition("=")[0]


class Adjuster:
    """An adjuster changes commands as the options ask, and records which options had an effect."""

    def __init__(self, settings: Settings) -> None:
        self.compiler = self._found_compiler(settings.compiler) if settings.compiler else None
        added = (" ".join(flag) for flag in with_values(settings.add_flags))
        self._added = {text: _words_of_added_flag(text) for text in added}
        self._dropped = list(settings.drop_flags)
        self.used: set[str] = set()  # the options that have changed a command

    @staticmethod
    def _found_compiler(name: str) -> str:
        if not (path := shutil.which(os.path.expanduser(name))):
            raise InputError(name, "no such program (--compiler)")
        return os.path.abspath(path)

    def _is_dropped(self, flag: Sequence[str]) -> bool:
        if not flag[0].startswith(("-", "@", "`", "$")):
            return False
        spellings = set(_spellings(flag))
        is_dropped = False
        for pattern in self._dropped:
            if pattern in spellings or any(fnmatchcase(each, pattern) for each in spellings):
                self.used.add(f"--drop-flag {pattern}")
                is_dropped = True
        return is_dropped

    def without_dropped(self, arguments: Sequence[str]) -> Sequence[str]:
        if not self._dropped:
            return arguments
        kept = [flag for flag in with_values(arguments) if not self._is_dropped(flag)]
        return [word for flag in kept for word in flag]

    def added(self, is_cxx: bool) -> list[str]:
        """Return the words to add to a command. A `-std=` goes only to files of its language."""
        words = []
        for text, flag in self._added.items():
            is_cxx_standard = "++" in text
            if "-std=" not in text or is_cxx_standard == is_cxx:
                self.used.add(f"--add-flag {text}")
                words += flag
        return words

    def unmatched_drops(self) -> list[str]:
        return [pattern for pattern in self._dropped if f"--drop-flag {pattern}" not in self.used]
