"""Where an include goes in a file that relied on it, and how it is spelled there."""

import os
import re

from incmap_tui.compiling.messages import FileLine
from incmap_tui.compiling.search import Resolver
from incmap_tui.proving.builds import Builds, Use
from incmap_tui.proving.edits import Cut, Edit
from incmap_tui.sources.directives import Form, split_lines

_GUARD = re.compile(r"\s*#\s*(?:pragma\s+once\b|(?:ifndef|if\s*!\s*defined)\W*(\w+))")


def _spelling_for(builds: Builds, path: str, cut: Cut) -> str:
    """The removed one, if it leads to the same file from there."""
    resolver, uses = Resolver(), builds.uses[path]
    targets = {
        include.path
        for use in builds.uses[cut.includer]
        for include in use.file.includes
        if include.spelling == cut.spelling
    }
    search, target = uses[0].scan.search, min(targets)
    folders = (*search.quote_folders, *search.angle_folders)
    names = [target.removeprefix(f + "/") for f in folders if target.startswith(f + "/")]
    relative = f'"{os.path.relpath(target, uses[0].file.folder)}"'
    for spelling in (cut.spelling, *(f'"{name}"' for name in sorted(names, key=len))):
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


def _first_free_line(text: str) -> int:
    """After the include guard, if there is one."""
    directives = [line for line in split_lines(text) if line.text.lstrip().startswith("#")]
    guard = _GUARD.match(directives[0].text) if directives else None
    if guard and not guard[1]:
        return directives[0].number + 1
    if guard and directives[1:] and directives[1].text.split()[-1:] == [guard[1]]:
        return directives[1].number + 1
    return 1


def addition_for(builds: Builds, error: FileLine, cut: Cut, *, tidily: bool) -> Edit:
    """After the include that used to bring it; or `tidily`, among the other system includes."""
    path, text = error.file, builds.text_of(error.file)
    spelling = _spelling_for(builds, path, cut)
    above = [d for d in text.directives if d.form == Form.INCLUDE and d.line < error.line]
    plain = [d for d in above if not d.conditional]
    routes = (_line_that_brought(use, cut.includer) for use in builds.uses[path])
    brought = next(filter(None, routes), None)
    anchors = text.directives_including(*brought) if brought else plain
    if tidily and spelling.startswith("<") and (peers := [d for d in plain if not d.quoted]):
        earlier = [peer for peer in peers if peer.spelling < spelling[1:-1]]
        line = earlier[-1].span.stop if earlier else peers[0].span.start
    elif not anchors:
        line = _first_free_line(text.text)
    elif error.line <= anchors[0].line:
        line = anchors[0].span.start  # the error lies in a header that needs this one before it
    else:
        line = anchors[0].span.stop
    return Edit(path, line, added=f"#include {spelling}\n")
