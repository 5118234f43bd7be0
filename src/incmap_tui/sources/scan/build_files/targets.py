"""The source files for which a place in a build file holds, where the text shows that."""

import re

from incmap_tui.model.file_types import is_source
from incmap_tui.model.reachable import reachable
from incmap_tui.model.text import base_name, ends_with_path, folder_with_slash
from incmap_tui.sources.scan.build_files.texts import BuildFiles, with_wildcards

NamedSource = tuple[str, str]
"""The folder that a source file's name starts from, and that name, which may have wildcards."""

# Such a file lists all that it compiles.
_PROJECTS_OF_IDES = (".pbxproj", ".vcxproj", ".vcproj", ".uvproj", ".uvprojx", ".ewp")
_UNLISTED_SOURCES = re.compile(r"\.vcxitems|FileSystemSynchronized")
_OF_QMAKE = (".pro", ".pri")
_PATH = re.compile(r"[\w+.*/-]+")
_RULE_AND_RECIPE = re.compile(r"(?m)^([^\s=:][^\n=:]*):(?!=)([^\n]*)(?:\n\t.*)*\Z")
_VPATH = re.compile(r"(?i)\bvpath\b")
_LONGEST_RULE = 2000


def is_makefile(path: str) -> bool:
    """Tell a file from whose own folder make runs, as it need not for one that it includes."""
    return base_name(path).lower() in ("makefile", "gnumakefile")


def _sources_in(words: str) -> list[str]:
    paths = _PATH.findall(with_wildcards(words.replace("$$", "$")).replace("%", "*"))
    return list(filter(is_source, paths))


def lists_source_in(builds: BuildFiles, path: str, folder: str) -> bool:
    """Tell whether a build file names a source file by a path that may lead into a folder."""
    words = (word for word in builds.texts[path].split() if is_source(word.rstrip(")")))
    for name in (name for word in words for name in _sources_in(builds.with_values(path, word))):
        known = folder_with_slash(name).rpartition("*")[2].lstrip("./")
        if known and ends_with_path(folder, known):
            return True
    return False


def _listed_in(builds: BuildFiles, path: str) -> list[NamedSource]:
    """A variable at the start of a path mostly stands for the project's own folder."""
    folder = folder_with_slash(path.removesuffix("/project.pbxproj"))
    return [(folder, name.removeprefix("*/")) for name in _sources_in(builds.texts[path])]


def _qmake_files_round(builds: BuildFiles, path: str) -> set[str]:
    """Find the projects that may include a file, with all that they include."""
    texts = {other: text for other, text in builds.texts.items() if other.endswith(_OF_QMAKE)}

    def includes(first: str, second: str) -> bool:
        return second.endswith(".pri") and base_name(second) in texts[first]

    above = reachable([path], lambda own: {other for other in texts if includes(other, own)})
    return reachable(above, lambda own: {other for other in texts if includes(own, other)})


def _of_rule(text: str, place: int) -> list[str]:
    """List the source files of the rule for objects that has a place in its line or its recipe."""
    start = text.rfind("\n", 0, max(place - _LONGEST_RULE, 0)) + 1
    rule = _RULE_AND_RECIPE.search(text[start:place].replace("\\\n", " "))
    objects = rule[1].split() if rule else []
    if rule is None or not all(each.endswith(".o") for each in objects) or _VPATH.search(text):
        return []
    if "=" in rule[2]:  # the objects have a variable of their own
        names = [each.replace("%", "*").removesuffix("o") + "*" for each in objects]
    else:
        names = _sources_in(rule[2])
    return [] if any(name.startswith(("*", "$")) for name in names) else names


def sources_at(builds: BuildFiles, path: str, place: int) -> list[NamedSource]:
    """Return none if the place may hold for any source file."""
    text = builds.texts[path]
    if path.endswith(_PROJECTS_OF_IDES):
        return [] if _UNLISTED_SOURCES.search(text) else _listed_in(builds, path)
    if path.endswith(_OF_QMAKE):
        files = sorted(_qmake_files_round(builds, path))
        return [source for each in files for source in _listed_in(builds, each)]
    if base_name(path) == "configure":
        return [(folder_with_slash(path), "*")]
    if is_makefile(path):
        return [(folder_with_slash(path), name) for name in _of_rule(text, place)]
    return []
