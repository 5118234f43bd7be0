"""The kinds of value that an option can take, after its flag and in `.incmap.toml`."""

import os
import re
import shutil
from collections.abc import Iterable
from functools import partial
from typing import Any, NamedTuple

from incmap_tui.model.errors import UserError

_MACRO = re.compile(r"[A-Za-z_$][\w$]*(=.*)?")
_DECIMAL = re.compile(r"[0-9]{1,9}(\.[0-9]+)?")


class KeyOrigin(NamedTuple):
    """A key's paths and globs are read from the place that this describes."""

    folder: str  # that holds `.incmap.toml`
    scanned_subfolder: str  # with its final slash; empty unless only a subfolder is scanned


class ValueKind:
    """This plainest kind is one string. Each other kind overrides what differs from that."""

    words_after_flag = 1
    repeats = False  # the flag may be given several times
    is_path = False  # the shell completes it as a file name
    may_look_like_flag = False
    choices: tuple[str, ...] | None = None
    expected = "a string"  # completes the error "KEY must be ..."

    def parse_word(self, word: str) -> object:
        """Converts one word after the flag, or raises `UserError` to say what is wrong with it."""
        return word

    def from_flag(self, parsed: Any) -> object:
        """Makes the field's value from the parsed word, or from their list if the flag repeats."""
        return parsed

    def fits(self, saved: object) -> bool:
        """Says whether the key may have this value."""
        return is_string(saved)

    def from_key(self, saved: Any, origin: KeyOrigin) -> object:
        """Makes the field's value from a key's value that fits."""
        return saved


def is_string(value: object) -> bool:
    return isinstance(value, str) and "\0" not in value


def is_list_of_strings(value: object) -> bool:
    return isinstance(value, list) and all(map(is_string, value))


class OnePath(ValueKind):
    is_path = True


class Program(ValueKind):
    def parse_word(self, word: str) -> str:
        path = shutil.which(word)
        if not path:
            raise UserError(f"no program {word!r} was found")
        return os.path.abspath(path)  # commands run in other folders


class Switch(ValueKind):
    words_after_flag = 0
    expected = "true or false"

    def __init__(self, flag_sets: bool = True) -> None:
        self._flag_sets = flag_sets

    def from_flag(self, parsed: bool) -> bool:
        return self._flag_sets

    def fits(self, saved: object) -> bool:
        return isinstance(saved, bool)


class PositiveNumber(ValueKind):
    expected = "a whole number above 0"

    def parse_word(self, word: str) -> int:
        if not (word.isascii() and word.isdigit() and int(word) > 0):
            raise UserError(f"expected {self.expected}, not {word!r}")
        return int(word)

    def fits(self, saved: object) -> bool:
        return type(saved) is int and saved > 0


class Duration(ValueKind):
    expected = "a number of seconds above 0"

    def parse_word(self, word: str) -> float:
        if not (_DECIMAL.fullmatch(word) and float(word) > 0):
            raise UserError(f"expected {self.expected}, not {word!r}")
        return float(word)


class OneOf(ValueKind):
    def __init__(self, choices: Iterable[str], flag_only: tuple[str, ...] = ()) -> None:
        self.choices = tuple(choices)
        self._key_choices = [choice for choice in self.choices if choice not in flag_only]
        self.expected = f"one of {', '.join(self._key_choices)}"

    def fits(self, saved: object) -> bool:
        return saved in self._key_choices


class Strings(ValueKind):
    repeats = True
    expected = 'a list of strings, such as ["a", "b"]'

    def from_flag(self, parsed: list[str]) -> tuple[str, ...]:
        return tuple(parsed)

    def fits(self, saved: object) -> bool:
        return is_list_of_strings(saved)

    def from_key(self, saved: list[str], origin: KeyOrigin) -> tuple[str, ...]:
        return tuple(saved)


class CompilerFlags(Strings):
    may_look_like_flag = True


class Paths(Strings):
    is_path = True

    def from_key(self, saved: list[str], origin: KeyOrigin) -> tuple[str, ...]:
        return tuple(os.path.join(origin.folder, path) for path in saved)


class FileGlobs(Strings):
    """A scan names its files from the scanned folder, so a key's globs lose that prefix."""

    def __init__(self, drops_other_folders: bool = False) -> None:
        self._drops_other_folders = drops_other_folders

    def from_key(self, saved: list[str], origin: KeyOrigin) -> tuple[str, ...]:
        subfolder = origin.scanned_subfolder
        if not subfolder:
            return tuple(saved)
        globs = []
        for glob in saved:
            if glob.startswith("/" + subfolder):
                globs.append(glob.removeprefix("/" + subfolder[:-1]))
            elif glob.startswith(subfolder):
                globs.append(glob.removeprefix(subfolder) or "*")
            elif glob.startswith("/"):
                if glob.startswith("/*"):  # the star takes in the subfolder
                    globs.append(glob)
            elif not self._drops_other_folders:
                globs.append(glob)
        return tuple(globs)


class MacroWords(Strings):
    """Each macro is kept as a compiler would be given it, with `-D` or `-U` in front."""

    expected = 'a list such as ["NDEBUG", "LEVEL=2"]'

    def __init__(self, prefix: str) -> None:
        self._prefix = prefix

    def parse_word(self, word: str) -> str:
        if not _MACRO.fullmatch(word):
            raise UserError(f"expected the name of a macro, not {word!r}")
        return self._prefix + word

    def fits(self, saved: Any) -> bool:
        return is_list_of_strings(saved) and all(map(_MACRO.fullmatch, saved))

    def from_key(self, saved: list[str], origin: KeyOrigin) -> tuple[str, ...]:
        return tuple(self._prefix + macro for macro in saved)


class GlobPairs(ValueKind):
    words_after_flag = 2
    repeats = True
    expected = 'a list of pairs, such as [["core/*", "ui/*"]]'

    def from_flag(self, parsed: list[list[str]]) -> tuple[tuple[str, str], ...]:
        return tuple((first, second) for first, second in parsed)

    def fits(self, saved: object) -> bool:
        if not isinstance(saved, list):
            return False
        return all(is_list_of_strings(pair) and len(pair) == 2 for pair in saved)

    def from_key(self, saved: list[list[str]], origin: KeyOrigin) -> tuple[tuple[str, str], ...]:
        return self.from_flag(saved)


class PartFolders(GlobPairs):
    """Each pair is a folder of the project, and a folder that its source files search."""

    expected = 'a list of pairs, such as [["boards/a", "boards/a/inc"]]'

    def from_key(self, saved: list[list[str]], origin: KeyOrigin) -> tuple[tuple[str, str], ...]:
        join = partial(os.path.join, origin.folder)
        return tuple((join(part.removesuffix("*")), join(folder)) for part, folder in saved)


class ForcedHeaders(GlobPairs):
    """Each pair is a header, and the folder of the source files that get it, or else ""."""

    expected = 'a list of pairs, such as [["include/compat.h", "src"]]'

    def from_key(self, saved: list[list[str]], origin: KeyOrigin) -> tuple[tuple[str, str], ...]:
        join = partial(os.path.join, origin.folder)
        return tuple(
            (join(header), part and join(part.removesuffix("*"))) for header, part in saved
        )


class PrefixFolders(GlobPairs):
    """Each pair is the start of some includes, and the folder that has the rest, or else ""."""

    expected = 'a list of pairs, such as [["acme", "lib/src"]]'

    def from_key(self, saved: list[list[str]], origin: KeyOrigin) -> tuple[tuple[str, str], ...]:
        return tuple(
            (prefix.rstrip("/") + "/", folder and os.path.join(origin.folder, folder))
            for prefix, folder in saved
        )
