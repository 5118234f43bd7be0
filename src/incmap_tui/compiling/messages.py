"""What a compiler says on its standard error."""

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
    """From `-v`. Folders are as printed."""

    compiler: str  # such as "gcc 12.2.0"
    quote_folders: tuple[str, ...]
    angle_folders: tuple[str, ...]
    missing_folders: tuple[str, ...]


class FileLine(NamedTuple):
    file: str
    line: int


def read_setup(messages: str) -> Setup | None:
    """None if it is neither GCC nor Clang."""
    search, version = _SEARCH.search(messages), _VERSION.search(messages)
    if search is None:
        return None
    quoted, angled = (
        tuple(line[1:].removesuffix(" (framework directory)") for line in (part or "").splitlines())
        for part in search.groups()
    )
    compiler = f"{version[1] or version[2]} {version[3]}" if version else "gcc"
    return Setup(compiler, quoted, angled, tuple(_MISSING_FOLDER.findall(messages)))


def machine_fault(messages: str) -> str:
    """Why it failed, if that says nothing of the code: it lacked space or memory, or crashed."""
    found = _MACHINE_FAULT.search(messages)
    return found[0][:_LONGEST_ERROR] if found else ""


def first_error(messages: str, code: int) -> str:
    if error := _ERROR.search(messages):
        return error[0][:_LONGEST_ERROR]
    last_line = messages.strip().rpartition("\n")[2][:_LONGEST_ERROR]
    return f"the compiler exited with {code}" + (f": {last_line}" if last_line else "")


def places_behind_error(messages: str) -> list[FileLine]:
    """Where the first error is; then where its template was used; then what includes it."""
    errors = list(_ERROR.finditer(messages))
    if not errors or not errors[0][1]:
        return []
    about_first = messages[: errors[1].start()] if errors[1:] else messages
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
    """Where C has guessed at a function or a type, which the compiler only warns of."""
    return [(FileLine(m[1], int(m[2])), m[0]) for m in _MISSING_DECLARATION.finditer(messages)]
