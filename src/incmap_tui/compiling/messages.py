"""Reads what a compiler prints on its standard error."""

import re
from typing import NamedTuple

_VERSION = re.compile(r"^(?:.*\b(clang)|(gcc)) version (\S+)", re.M)
_SEARCH = re.compile(
    r'^#include "\.\.\." search starts here:\n(.*?)'
    r"(?:^#include <\.\.\.> search starts here:\n(.*?))?^End of search list",
    re.M | re.S,
)
_MISSING_FOLDER = re.compile(r'^ignoring nonexistent directory "(.*)"$', re.M)
_ERROR = re.compile(r"^(?:(.+?):(\d+):(?:\d+:)? |\S+: )?(?:fatal )?error: .*", re.M | re.I)
_PLACE = re.compile(r"^(?:In file included from | +from )?(\S.*?):(\d+)[:,](.*)", re.M)
_MISSING_DECLARATION = re.compile(
    r"^(.+?):(\d+):(?:\d+:)? warning: .*(?:-Wimplicit-(?:function-declaration|int)\]"
    r"|parameter names \(without types\)|inside parameter list|-Wvisibility\]).*",
    re.M,
)
_MACHINE_FAULT = re.compile(
    r"^(?!.*(?:warning|note): )(?:(?:\S+:|\S.*(?i:error):) .*"
    r"(?:No space left|quota exceeded|File too large|File size limit"
    r"|Cannot allocate memory|out of memory|Too many open files|Input/output error|Stale file"
    r"|Permission denied|Read-only file system|temporarily unavailable|Broken pipe"
    r"|error (?:writing|closing)|for writing|unable to open output|IO failure|bad_alloc"
    r"|internal compiler error|Killed signal|Segmentation fault)|.*memory exhausted).*",
    re.M,
)
_LONGEST_ERROR = 400


class Setup(NamedTuple):
    """A setup is what `-v` says of a compiler and its search path. Folders are as printed."""

    compiler: str  # such as "gcc 12.2.0"
    quote_folders: tuple[str, ...]
    angle_folders: tuple[str, ...]
    missing_folders: tuple[str, ...]


class FileLine(NamedTuple):
    file: str
    line: int


def _listed_folders(listing: str) -> tuple[str, ...]:
    return tuple(line[1:].removesuffix(" (framework directory)") for line in listing.splitlines())


def read_setup(messages: str) -> Setup | None:
    """Read the output of `-v`. Return None if the compiler is neither GCC nor Clang."""
    search = _SEARCH.search(messages)
    if search is None:
        return None
    quoted = _listed_folders(search[1])
    angled = _listed_folders(search[2] or "")
    version = _VERSION.search(messages)
    compiler = f"{version[1] or version[2]} {version[3]}" if version else "gcc"
    return Setup(compiler, quoted, angled, tuple(_MISSING_FOLDER.findall(messages)))


def machine_fault(messages: str) -> str:
    """Return the message of a failure that is not the code's fault, or else "".

    The compiler may have lacked space or memory, or have crashed.
    """
    found = _MACHINE_FAULT.search(messages)
    return found[0][:_LONGEST_ERROR] if found else ""


def first_error(messages: str, code: int) -> str:
    if error := _ERROR.search(messages):
        return error[0][:_LONGEST_ERROR]
    last_line = messages.strip().rpartition("\n")[2][:_LONGEST_ERROR]
    if last_line:
        return f"the compiler exited with {code}: {last_line}"
    return f"the compiler exited with {code}"


def places_behind_error(messages: str) -> list[FileLine]:
    """List the places that led to the first error, the most direct first.

    They are the error's own line, the uses of its template, and the includes that lead to its file.
    """
    errors = list(_ERROR.finditer(messages))
    if not errors or not errors[0][1]:
        return []
    about_first = messages[: errors[1].start()] if len(errors) > 1 else messages
    uses, includers = [], []
    for found in _PLACE.finditer(about_first):
        place = FileLine(found[1], int(found[2]))
        if "required from" in found[3] or "in instantiation" in found[3]:
            uses.append(place)
        elif not found[3] and found.start() < errors[0].start():
            includers.append(place)
    if about_first.count("In file included from") == len(includers):
        includers.reverse()  # Clang lists the outermost first, and GCC the innermost
    return [FileLine(errors[0][1], int(errors[0][2])), *uses, *includers]


def missing_declarations(messages: str) -> list[tuple[FileLine, str]]:
    """List the warnings that C has guessed at an undeclared function or type."""
    return [(FileLine(m[1], int(m[2])), m[0]) for m in _MISSING_DECLARATION.finditer(messages)]
