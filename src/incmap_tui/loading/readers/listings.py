"""Source listings (`*_source.html`), and the `#include` lines of any source text."""

import re
from collections.abc import Iterable, Iterator
from html import unescape
from typing import NamedTuple

from incmap_tui.loading.files import to_text
from incmap_tui.loading.readers.pages import Include, path_in_titles, titles
from incmap_tui.model import stems
from incmap_tui.model.text import base_name, clean

_LINE_ANCHOR = re.compile(r'<a (?:id="l\d+" )?name="l(\d{1,9})"(?: id="l\d+")?\s*/?>')
_LINE_NUMBER = re.compile(r"\A\s*\d+[ \xa0]?")
_NUMBER_SPAN = re.compile(r'<span class="lineno">.{0,400}?</span>(?:&#160;)?')
_TAG = re.compile(r"<[^<>]*>")
_LINKED_TARGET = re.compile(r'(?:&quot;|"|&lt;)<a [^<>]*?href="([^"]*)"[^<>]*>([^<]*)</a>')
_DIRECTIVE = re.compile(r"\s*#\s*(\w+)\s*(.*)")
_TARGET = re.compile(r'"([^"]+)"|<([^>]+)>')
_GUARD_TEST = re.compile(r"!\s*defined\W*(\w+)\W*$")
_CODE_PART = re.compile(r'"(?:[^"\\]|\\.)*+"?|//.*|/\*')


class Line(NamedTuple):
    number: int
    text: str
    href: str = ""


class Directive(NamedTuple):
    line: Line
    include: Include
    conditional: bool  # inside an #if other than the include guard


def listing_path(data: bytes, stem: str) -> str:
    title, heading = titles(data)
    name = base_name(stems.decode(stem) or "")
    if not name or name not in title + heading:
        name = base_name(heading)
    return path_in_titles(name, title, heading) if name else ""


def listing_lines(data: bytes) -> list[Line]:
    """Numbered as in the source. Doxygen leaves out the lines of documentation comments."""
    parts = _LINE_ANCHOR.split(to_text(data))
    lines = []
    for number, markup in zip(parts[1::2], parts[2::2], strict=True):
        markup, spans = _NUMBER_SPAN.subn("", markup.partition("\n")[0].partition("</div>")[0], 1)
        text = unescape(_TAG.sub("", markup)).replace("\xa0", " ").rstrip()
        link = _LINKED_TARGET.search(markup) if "#" in text else None
        # Doxygen may run the next line into this one, links and all.
        target = _TARGET.search(text) if link else None
        href = link[1] if link and target and unescape(link[2]) in target.groups() else ""
        text = text if spans else _LINE_NUMBER.sub("", text)
        lines.append(Line(int(number), clean(text.expandtabs(4)), href))
    return lines


def _outside_comments(lines: Iterable[Line]) -> Iterator[tuple[Line, str]]:
    in_comment = False
    for line in lines:
        code, position = [], 0
        while position < len(line.text):
            if in_comment:
                end = line.text.find("*/", position)
                in_comment = end < 0
                position = len(line.text) if in_comment else end + 2
            elif part := _CODE_PART.search(line.text, position):
                code.append(line.text[position : part.end() if part[0][0] == '"' else part.start()])
                in_comment, position = part[0] == "/*", part.end()
            else:
                code.append(line.text[position:])
                break
        yield line, "".join(code)


def include_directives(lines: Iterable[Line]) -> list[Directive]:
    """The `#include` lines, less those under `#if 0`."""
    found = []
    branches: list[str] = []  # each open #if: "guard", "dead" or "maybe"
    guard_macro = None
    for line, code in _outside_comments(lines):
        directive = _DIRECTIVE.match(code)
        if directive is None:
            continue
        word, rest = directive[1], directive[2].strip()
        if word == "define" and guard_macro and rest.split()[:1] == [guard_macro]:
            branches[-1] = "guard"
        guard_macro = None
        if word in ("if", "ifdef", "ifndef"):
            if not branches:
                negated = _GUARD_TEST.match(rest)
                guard_macro = rest if word == "ifndef" else negated[1] if negated else None
            branches.append("dead" if word == "if" and rest == "0" else "maybe")
        elif word.startswith("el") and branches:
            branches[-1] = "maybe"
        elif word == "endif" and branches:
            branches.pop()
        elif word in ("include", "import") and (target := _TARGET.match(rest)):
            link = stems.parse_href(line.href) if line.href else None
            stem = link.stem if link and not (link.foreign or link.anchored) else None
            include = Include(target[1] or target[2], stem or None, target[1] is not None)
            if "dead" not in branches[-64:]:
                found.append(Directive(line, include, branches not in ([], ["guard"])))
    return found
