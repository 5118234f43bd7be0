"""The rules and templates by which a build makes files."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from incmap_tui.model.file_types import is_c_family, vendor_folder_of
from incmap_tui.model.text import base_name, folder_with_slash
from incmap_tui.sources.scan.build_files.texts import (
    LONGEST_LINE,
    OF_CMAKE,
    BuildFiles,
    names_in,
    with_wildcards,
)

# The start of a rule that makes a file: make's target, a shell's case, or a command's output.
_MAKING = re.compile(
    r"^(?![^\n=:]*\.o\b)(?=[^\n=:#]*\.[ch])(?P<targets>[^\s=:#][^\n=:#]{0,1000}+):(?!=)"
    r"|^[ \t]*(?P<case>[\w./-]+\.h)\)"
    r"""|(?:>|\s-o|\bOUTPUT(?:_FILE)?|\((?:WRITE|APPEND)|\boutput *:)"""
    r"""[\s'"\[]*(?P<output>[^\s'"<>]{1,200}\.[ch]\w{0,2})\b""",
    re.M,
)
_LINES_OF_A_RULE = re.compile(r".{0,1000}(?:\n[ \t].{0,1000}){0,6}")
_CMAKE_WRITING = re.compile(r"\bCONTENT\b|\((?:WRITE|APPEND)\b")
_CONFIGURING = re.compile(r"(?i)\b(?:configure_file|vcs_tag)\s*\(((?:[^()]|\([^()]*\)){0,2000})")
_MESON_FILE = r"""\b{}\s*:[^,]*?'([^']*)'\)?\s*(?:,|$)"""
_PLAIN_HEADER = re.compile(r"[\w./-]+\.h(?:h|pp|xx)?")
_CMAKE_OUTPUT = re.compile(r"""\b(?:OUTPUT(?:_FILE)?|EXPORT_FILE_NAME)\s+"?([^\s"()]+)""")
_EXPORT_HEADER = re.compile(r"(?is)\bgenerate_export_header\s*\(\s*(?:[^()]*BASE_NAME\s+)?(\w+)")
_AUTOCONF_PAIR = re.compile(r"(?<![\w./-])([\w./-]+\.h\w*):([\w./-]+)")  # the template is second


class MakingRule(NamedTuple):
    build_file: str
    line: int
    text: str  # from the start of that line


def rules_by_output(builds: BuildFiles) -> dict[str, list[MakingRule]]:
    """Find what seems to make a header or a source file, by that file's base name."""
    rules = defaultdict(list)
    for path, text in builds.texts.items():
        line, counted_to = 1, 0
        for found in _MAKING.finditer(text):
            earliest = max(found.start() - LONGEST_LINE, 0)
            start = max(text.rfind("\n", earliest, found.start()) + 1, earliest)
            line, counted_to = line + text.count("\n", counted_to, start), start
            lines = _LINES_OF_A_RULE.match(text, start)
            names = re.findall(r"[\w.+-]+", "".join(found.groups("")))
            for name in filter(is_c_family, names):
                rules[name].append(MakingRule(path, line, lines[0] if lines else ""))
    return dict(rules)


def written_by(builds: BuildFiles, rule: MakingRule) -> str:
    """Return the text from which CMake's `file` takes what it writes, or "" for other rules."""
    is_of_cmake = rule.build_file.endswith(OF_CMAKE) and _CMAKE_WRITING.search(rule.text)
    return builds.texts[rule.build_file] if is_of_cmake else ""


def configured_files(builds: BuildFiles) -> Iterator[tuple[str, str, str]]:
    """Yield each build file that fills in a template, that template, and the file made."""
    for path, text in builds.texts.items():
        if base_name(path).startswith("configure."):
            yield from ((path, source, made) for made, source in _AUTOCONF_PAIR.findall(text))
        for words in _CONFIGURING.findall(text):
            files = with_wildcards(words).replace('"', " ").split()[:2]
            if path.endswith("meson.build"):
                found = (re.search(_MESON_FILE.format(k), words) for k in ("input", "output"))
                files = [each[1] for each in found if each]
            if len(files) == 2:
                yield path, files[0], files[1]


def ignored_headers(builds: BuildFiles) -> Iterator[str]:
    """Yield each header that git is told by name to ignore. Its folder is `*` if it may be any."""
    for path, text in builds.ignore_lists.items():
        # A project may have a ready copy of what a vendored library would make.
        for name in () if vendor_folder_of(path) else filter(_PLAIN_HEADER.fullmatch, text.split()):
            yield folder_with_slash(path) + name.lstrip("/") if "/" in name else f"*/{name}"


def written_headers(builds: BuildFiles) -> Iterator[str]:
    """Yield each header that CMake writes with no template. A `*` stands for its start."""
    for text in (text for path, text in builds.texts.items() if path.endswith(OF_CMAKE)):
        names = [with_wildcards(path).rpartition("*")[2] for path in _CMAKE_OUTPUT.findall(text)]
        names += (f"{target.lower()}_export.h" for target in _EXPORT_HEADER.findall(text))
        yield from (f"*/{name.lstrip('/')}" for name in filter(_PLAIN_HEADER.fullmatch, names))


def named_beside(builds: BuildFiles, build_file: str, name: str) -> list[str]:
    """List what a generated header may be made from: the others on the lines that name it."""
    lines = (line for line in builds.texts[build_file].split("\n") if name in line)
    making = (line for line in lines if re.search(r"\b(?:cp|ln|configure_file)\b", line))
    return [each for line in making for each in names_in(line) if base_name(each) != name]
