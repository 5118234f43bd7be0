"""Where an include goes in a file that relied on it, and how it is spelled there."""

import os
import re

from incmap_tui.compiling.messages import FileLine
from incmap_tui.compiling.search import Resolver
from incmap_tui.proving.builds import Builds, Use
from incmap_tui.proving.edits import Addition, Removal
from incmap_tui.sources.directives import Form, SourceLine, listed_directives, split_lines

_GUARD = re.compile(r"\s*#\s*(?:pragma\s+once\b|(?:ifndef|if\s*!\s*defined)\W*(\w+))")


def _spelling_for(builds: Builds, path: str, removal: Removal) -> str:
    """The removed one, if it leads to the same file from there."""
    resolver, uses = Resolver(), builds.uses[path]
    targets = {
        include.path
        for use in builds.uses[removal.path]
        for include in use.file.includes
        if include.spelling == removal.spelling
    }
    search, target = uses[0].scan.search, min(targets)
    folders = (*search.quote_folders, *search.angle_folders)
    names = [target.removeprefix(f + "/") for f in folders if target.startswith(f + "/")]
    relative = f'"{os.path.relpath(target, uses[0].file.folder)}"'
    for spelling in (removal.spelling, *(f'"{name}"' for name in sorted(names, key=len))):
        if all(resolver.resolve(u.scan.search, u.file.folder, spelling) in targets for u in uses):
            return spelling
    return relative


def _line_that_brought(use: Use, includer: str) -> tuple[int, str] | None:
    """The file's first include that leads to the includer."""
    files, seen = {file.path: file for file in use.scan.files}, {use.file.path}
    for include in (include for include in use.file.includes if include.spelling):
        reached = [include.path]
        for path in reached:
            fresh = {other.path for other in files[path].includes} - seen
            seen |= fresh
            reached += fresh
        if includer in reached:
            return include.line, include.spelling
    return None


def _first_free_line(lines: list[SourceLine]) -> int:
    """After the include guard, if there is one."""
    directives = [line for line in lines if line.text.lstrip().startswith("#")]
    guard = _GUARD.match(directives[0].text) if directives else None
    if guard and not guard[1]:
        return directives[0].number + 1
    if guard and directives[1:] and directives[1].text.split()[-1:] == [guard[1]]:
        return directives[1].number + 1
    return 1


def addition_for(builds: Builds, error: FileLine, removal: Removal, *, tidily: bool) -> Addition:
    """After the include that used to bring it; or `tidily`, among the other system includes."""
    path, text = error.file, builds.text_of(error.file)
    spelling = _spelling_for(builds, path, removal)
    lines = split_lines(builds.bytes_of(path).decode("utf-8-sig", errors="replace"))
    plain = [
        d
        for d in listed_directives(lines)
        if d.form == Form.INCLUDE and not d.conditional and d.line < error.line
    ]
    if tidily and spelling.startswith("<") and (peers := [d for d in plain if not d.quoted]):
        if earlier := [peer for peer in peers if peer.spelling < spelling[1:-1]]:
            return Addition(path, text.line_after(earlier[-1].line), spelling)
        return Addition(path, peers[0].line, spelling)
    brought = next(
        filter(None, (_line_that_brought(u, removal.path) for u in builds.uses[path])), None
    )
    anchors = text.lines_including(*brought) if brought else [d.line for d in plain[:1]]
    if not anchors:
        return Addition(path, _first_free_line(lines), spelling)
    # An error on the include itself lies in a header that needs this one before it.
    line = anchors[0] if error.line <= anchors[0] else text.line_after(anchors[0])
    return Addition(path, line, spelling)
