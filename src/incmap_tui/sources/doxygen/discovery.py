"""Finding Doxygen's output from a project folder or a Doxyfile."""

import glob
import os
import re
from contextlib import suppress

from incmap_tui.model.errors import InputError, UserError
from incmap_tui.model.graph import Direction
from incmap_tui.sources.doxygen.stems import GRAPH_SUFFIXES
from incmap_tui.storage.files import read_text

_DOXYFILES = ("Doxyfile", "doc*/Doxyfile", "build*/Doxyfile*", "build*/doc*/Doxyfile*", "*.doxy*")
_USUAL_PLACES = (
    *(".", "html", "doc*/html", "doxygen/html", "doc*/*/html", "doc", "docs"),
    *("build*/html", "build*/*/html", "build*/*/*/html", "xml", "doc*/xml", "build*/*/xml"),
)
_SETTING = re.compile(r"^[ \t]*(OUTPUT_DIRECTORY|HTML_OUTPUT|XML_OUTPUT)[ \t]*=(.*)", re.M)
_ANY_SETTING = re.compile(r"^[ \t]*(?:PROJECT_NAME|OUTPUT_DIRECTORY|INPUT|HAVE_DOT)[ \t]*=", re.M)
_MAP_AREA = re.compile(r"<area\s[^<>]*coords|\bbase referer\s+rect ", re.I)
_FILES_OPENED = 500
_VARIABLE = re.compile(r"\$\((\w+)\)")
_OUTPUT_NAME = re.compile(
    r"__incl\.(?:map|svg|dot)$|_8\w+\.(?:x?html|xml)$|^a\d{5}\.|^doxygen\.css$|^d[0-9a-f]$"
)

NOTHING_FOUND = """no Doxygen output found from this folder.

Looked for   a Doxyfile's output folder, this folder, html/, docs/html/,
             doc/html/, build/…/html/ and xml/.
To make some (cat Doxyfile; echo EXTRACT_ALL=YES; echo RECURSIVE=YES) | doxygen -
             (`doxygen -g` writes a Doxyfile; Graphviz is optional)
To name it   incmap-tui PATH, or incmap COMMAND --docs PATH
To try first incmap-tui --demo"""


def demo_folder() -> str:
    package = __file__
    for _ in range(3):
        package = os.path.dirname(package)
    return os.path.join(package, "demo", "html")


def holds_output(folder: str) -> bool:
    try:
        with os.scandir(folder) as entries:
            return any(_OUTPUT_NAME.search(entry.name) for entry in entries)
    except OSError:
        return False


def is_doxyfile(path: str) -> bool:
    if os.path.basename(path).lower() == "doxyfile":
        return True
    head = read_text(path, head=8192)
    return _ANY_SETTING.search(head) is not None and "<area" not in head.lower()


def doxyfile_outputs(path: str) -> list[str]:
    """The HTML and XML folders that a Doxyfile names, of those that exist."""
    settings = {"OUTPUT_DIRECTORY": "", "HTML_OUTPUT": "html", "XML_OUTPUT": "xml"}
    for name, value in _SETTING.findall(read_text(path).replace("\r", "\n")):
        expanded = _VARIABLE.sub(lambda match: os.environ.get(match[1], ""), value)
        settings[name] = (
            expanded.partition(" #")[0].strip().strip('"').replace("\0", "") or settings[name]
        )
    home = os.path.dirname(os.path.abspath(path))
    # Its paths start from wherever Doxygen was run, which is usually one of these.
    for start in (home, os.path.dirname(home)):
        output = os.path.join(start, settings["OUTPUT_DIRECTORY"])
        folders = [os.path.join(output, settings[name]) for name in ("HTML_OUTPUT", "XML_OUTPUT")]
        if found := [os.path.normpath(folder) for folder in folders if holds_output(folder)]:
            return found
    # A site that was moved, with its Doxyfile, away from where it was built.
    return [folder for folder in (os.path.join(home, "html"),) if holds_output(folder)]


def find_map_beside(root: str, stem: str, direction: Direction) -> str | None:
    """A file's own map, if it lies in the same site folder as one that is loaded."""
    name = stem + GRAPH_SUFFIXES[direction] + ".map"
    if os.path.isfile(path := os.path.join(root, name)):
        return path
    return next(glob.iglob(os.path.join(glob.escape(root), "d?/d??", glob.escape(name))), None)


def _holds_saved_maps(folder: str) -> bool:
    """Under names of the user's, so only their content tells."""
    with suppress(OSError):
        for name in sorted(os.listdir(folder))[:_FILES_OPENED]:
            with suppress(InputError):
                if _MAP_AREA.search(read_text(os.path.join(folder, name), head=8192)):
                    return True
    return False


def find_docs() -> list[str]:
    """Doxygen's output as seen from the current folder."""
    for pattern in _DOXYFILES:
        for doxyfile in sorted(glob.glob(pattern)):
            try:
                if outputs := doxyfile_outputs(doxyfile):
                    return outputs
            except InputError:
                continue
    for pattern in _USUAL_PLACES:
        for folder in sorted(glob.glob(pattern)):
            if holds_output(folder):
                return [folder]
    if _holds_saved_maps("."):
        return ["."]
    raise UserError(NOTHING_FOUND)
