"""Tells which language a compiled file is in, and whether it can read a header."""

import os
import re
from collections.abc import Sequence

from incmap_tui.model.errors import InputError
from incmap_tui.model.file_types import is_c_family, is_header
from incmap_tui.storage.files import read_text

_BY_SUFFIX = {
    ".c": "c",
    ".h": "c-header",
    ".m": "objective-c",
    ".mm": "objective-c++",
    ".S": "assembler-with-cpp",
    ".sx": "assembler-with-cpp",
    ".cu": "cuda",
    ".hip": "hip",
}
_PREPROCESSED = re.compile(r"(?:objective-)?c(?:\+\+)?(?:-.*(?:header|module))?|.*-cpp|cuda|hip")
_OTHERS_WITH_INCLUDES = re.compile(
    r".*\.(?:rc2?|s|n?asm|f(?:77|9[05]|0[38]|or|pp|tn)?|cuf|idl|dtsi?|lds?|cl|metal|ispc)", re.I
)
_INCLUDE_LINE = re.compile(r"^[ \t]*(?:#[ \t]*include|[%.]?include\b.*\.h)", re.M | re.I)


def language_of(file: str, named: str = "", by_cxx_driver: bool = False) -> str:
    """Return a file's language as `-x` would name it, or "" if it is not of C's family.

    `named` is the command's own `-x`. `by_cxx_driver` is true for a compiler such as `g++`.
    """
    if named:
        return named
    language = _BY_SUFFIX.get(os.path.splitext(file)[1], "")
    if by_cxx_driver and language in ("c", "c-header"):
        return language.replace("c", "c++", 1)
    if not language and is_c_family(file):
        return "c++-header" if is_header(file) else "c++"
    return language


def is_preprocessed(language: str) -> bool:
    return _PREPROCESSED.fullmatch(language) is not None


def is_cxx(language: str) -> bool:
    return "++" in language or language in ("cuda", "hip")


def may_include(path: str, arguments: Sequence[str]) -> bool:
    """Say whether a file in another language, such as Fortran, may include a header."""
    if "-import-objc-header" in arguments:
        return True
    if not _OTHERS_WITH_INCLUDES.fullmatch(path):
        return False
    try:
        return _INCLUDE_LINE.search(read_text(path)) is not None
    except InputError:
        return not path.endswith(".s")  # the build may not have generated it yet
