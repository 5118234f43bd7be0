"""Cuts that hold, and still do not go into a patch."""

import os
import re

from incmap_tui.c_text.directives import Directive
from incmap_tui.c_text.lines import lines_of
from incmap_tui.c_text.system_headers import is_external
from incmap_tui.model.file_types import is_source
from incmap_tui.model.text import clean
from incmap_tui.proving.builds import Builds
from incmap_tui.proving.edits import Cut, Edits, paths_of
from incmap_tui.proving.review.project import ReviewedProject
from incmap_tui.storage.folders import is_under

_PRAGMA = re.compile(r"(?://|/\*)\s*IWYU pragma: *(\w+)(.*)")
_KEEPING_BLOCKS = ("keep", "exports")


def _is_marked_to_stay(text: str, directive: Directive) -> bool:
    own = {word for comment in directive.comments for word, _ in _PRAGMA.findall(comment)}
    above = "\n".join(lines_of(text)[: directive.line - 1])
    words = (word.partition("_") for word, _ in _PRAGMA.findall(above))
    blocks = {name: side for side, _, name in words if side in ("begin", "end")}
    is_in_block = any(blocks.get(name) == "begin" for name in _KEEPING_BLOCKS)
    return is_in_block or not own.isdisjoint(("keep", "export", "associated"))


def pragma_against(files: Builds | ReviewedProject, cut: Cut, edits: Edits) -> str:
    text = files.text_of(cut.includer).text
    target = (
        {} if is_external(cut.target) else dict(_PRAGMA.findall(files.text_of(cut.target).text))
    )
    if "always_keep" in target or any(_is_marked_to_stay(text, d) for d in cut.directives):
        return "an IWYU pragma keeps it"
    receivers = sorted(paths_of(edits - cut.edits))
    if "private" in target and (receivers or not is_source(cut.includer)):
        return "an IWYU pragma makes it private, so others must reach it through this header"
    for path in receivers:
        for word, rest in _PRAGMA.findall(files.text_of(path).text):
            if word == "no_include" and cut.spelling[1:-1] in re.split(r'["<>]', rest):
                return f"an IWYU pragma keeps it out of {files.id_of(path)}"
    return ""


def why_not_editable(builds: Builds, path: str) -> str:
    if builds.is_generated(path):
        return f"the build generates {builds.id_of(path)}"
    if not is_under(path, builds.first.layout.top):
        return f"{clean(os.path.basename(path))} lies outside the top folder (--source)"
    if not builds.text_of(path).is_editable:
        return f"{builds.id_of(path)} is saved as UTF-16, which a patch cannot edit"
    return ""


def why_protected(builds: Builds, cut: Cut, edits: Edits) -> str:
    """Say why a cut, with all the edits that it needs, never goes into a patch, or return ""."""
    reasons = (why_not_editable(builds, path) for path in sorted(paths_of(edits)))
    return next(filter(None, reasons), "") or pragma_against(builds, cut, edits)
