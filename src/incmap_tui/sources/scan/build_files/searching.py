"""Where a build looks for headers: in which folders, and for which on the system."""

import re
from collections.abc import Iterator

from incmap_tui.sources.scan.build_files.texts import FILE_NAME, BuildFiles, with_wildcards

_LATE_FOLDER = re.compile(r"""-idirafter[\s"',=]*([^\s"'>;,]+)""")
_IN_BRACKETS = r"(?:[^()]|\([^()]*\))*"
_SEARCH_FOLDERS = re.compile(
    rf"""\((?:addprefix -I *|patsubst %, *-I%),({_IN_BRACKETS})"""
    rf"""|\(foreach \w+, *([^,]*), *-I|\$\((\w+):%=-I%"""
    r"""|-(?:I|isystem)(?<![\w-]-I) ?([^\s'";]+)"""
    r"""|(?:include_directories|INCLUDE_DIRECTORIES)\s*\(([^()]*)"""
)
_QUOTED_FOLDER = re.compile(r"""-iquote ?([^\s'";]+)""")  # it comes first wherever it stands
# These hold for every source file, unless they are indented, as under a condition.
_GENERAL_SETTING = re.compile(
    r"(?m)^(?:(?:override +)?(?:AM_|ALL_)?(?:(?:C|CXX|CPP|INC)FLAGS(?:_ALL)?"
    r"|INC(?:LUDES?)?(?:_?DIRS)?)"
    r"[ \t]*[:+]?=(?:.*\\\n)*.*|(?:\w+ *= *)?(?i:include_directories)\s*\([^()]*)"
)
_SYSTEM_LIBRARY = re.compile(
    r"""(?i)\b(?:(?:find_package|dependency|AC_CHECK_LIB)\s*\(|"""
    r"""pkg-config[)}]? +(?:--[\w-]+ +)+"""
    r"|pkg_(?:check_modules|search_module)\s*\(\s*\S+\s(?:\s*(?-i:[A-Z_]{5,})\s)*"
    r"""|find_path\s*\(\s*\w+\s+(?:NAMES\s)?)[\s"'\[]*([a-z][\w.+-]*+)(?!/)"""
)
_SYSTEM_HEADERS = re.compile(
    r"(?i)\b(?:AC_CHECK_HEADERS?|check_include_files?(?:_cxx)?|(?:has|check)_header)\s*\(([^,()]*)"
)
_OWN_SEARCH = re.compile(
    r"(?i)find_(?!package\b|program|file|path)\w+[ \t]*\(([^()\n]*)|(?:system|external)[-_](\w+)"
)


def _end_of_folder(builds: BuildFiles, path: str, words: str) -> str:
    """Return as much of the end of a folder's path as is known, with a final slash."""
    known = with_wildcards(builds.with_values(path, words)).rpartition("*")[2]
    return known.rpartition("../")[2].strip('./)">') + "/"


def late_folders(builds: BuildFiles) -> Iterator[str]:
    """Yield the end of the path of each folder that is searched after the system's."""
    for path, text in builds.texts.items():
        yield from (_end_of_folder(builds, path, words) for words in _LATE_FOLDER.findall(text))


def _folders_in(builds: BuildFiles, path: str, text: str) -> list[str]:
    given = _QUOTED_FOLDER.findall(text)
    for added, each, variable, *others in _SEARCH_FOLDERS.findall(text):
        given += [added, each, f"$({variable})" if variable else "", *others]
    words = (word.strip("\"',[]") for word in builds.words_behind(path, " ".join(given)))
    return list(dict.fromkeys(filter(None, words)))


def general_folders(builds: BuildFiles, path: str, *, quoted: bool) -> list[str]:
    """List the folders that a build file has all its source files search, in their order."""
    settings = "\n".join(_GENERAL_SETTING.findall(builds.texts[path]))
    return _folders_in(builds, path, settings if quoted else _QUOTED_FOLDER.sub("", settings))


def search_folders(builds: BuildFiles) -> Iterator[tuple[str, list[str]]]:
    """Yield each build file with the ends of the folders that it has searched, in its order."""
    for path, text in builds.texts.items():
        yield (
            path,
            [_end_of_folder(builds, path, words) for words in _folders_in(builds, path, text)],
        )


def sought_on_the_system(builds: BuildFiles) -> Iterator[tuple[str, str]]:
    """Yield each library or header that is looked for there, after the build file that asks."""
    for path, text in builds.texts.items():
        headers = FILE_NAME.findall(" ".join(_SYSTEM_HEADERS.findall(text)))
        for name in _SYSTEM_LIBRARY.findall(text) + headers:
            yield path, name


def words_of_searches(builds: BuildFiles) -> Iterator[tuple[str, str]]:
    """Yield what a project's own way of searching is given, and the X of `USE_SYSTEM_X`."""
    for path, text in builds.texts.items():
        for arguments, switched in _OWN_SEARCH.findall(text):
            yield from ((path, word) for word in re.findall(r"[A-Za-z\d]+", arguments or switched))
