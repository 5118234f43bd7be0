"""What a file's suffix or folder says about it."""

import re
from functools import lru_cache
from itertools import chain

MODULE_SUFFIXES = (".cppm", ".ccm", ".cxxm", ".c++m", ".mpp", ".mxx")
ASSEMBLY_SUFFIXES = (".S", ".sx")  # `.s` is not preprocessed
SOURCE_SUFFIXES = (
    *(".c", ".cc", ".cp", ".cpp", ".cxx", ".c++", ".m", ".mm", ".cu", ".hip", ".ino"),
    *MODULE_SUFFIXES,
)
HEADER_SUFFIXES = (
    *(".h", ".hh", ".hp", ".hpp", ".hxx", ".h++", ".cuh"),
    *(".inl", ".ipp", ".tcc", ".tpp", ".txx"),
)
TEMPLATE_SUFFIXES = (".in", ".cmake", ".cmake.in")  # after the name of a file that a build makes
# `.ixx` is a module unit to MSVC and an inline header to others, so it is in neither list.
C_FAMILY_SUFFIXES = (*SOURCE_SUFFIXES, *HEADER_SUFFIXES, ".ixx")
_TEST_WORDS = (
    r"(?:unit_?)?tests?|testing|examples?|samples?|demos?|bench(?:marks?|es)?"
    r"|fuzz(?:ers?|ing)?|mocks?|fakes?"
)
_TEST_FOLDER = re.compile(
    rf"(?:.*[-_.])?(?:{_TEST_WORDS})|(?-i:\w+Tests?)|(?:unit[-_]?)?tests?[-_].*|testsuite", re.I
)
_TEST_FILE = re.compile(
    r"(?:.*[-_.](?:(?:unit|perf)?tests?|bench(?:marks?)?|fuzz(?:er)?)|(?-i:\w+[a-z]Tests?)"
    r"|(?:(?:unit)?tests?|bench(?:marks?)?)[-_].*)\.[\w+]+",
    re.I,
)
_ACCESSORY_FOLDERS = ("doc", "docs", "tools", "extras")
_VENDOR_FOLDER = re.compile(
    r"_?(?:(?:third|3rd)[-_]?party|vendor(?:ed)?|externals?|extern|deps|bundled|subprojects)", re.I
)
_RELEASE = re.compile(r"[A-Za-z][\w+-]+-v?\d+(?:\.\d+){2}")  # such as googletest-1.16.0
_CONFIGURATION = re.compile(
    r"(?i:(?:.*[-_.])?(?:config|configuration|cfg|conf|autoconf|features)|stdafx|pch)\.h\w*"
    r"|.*[a-z]Config\.h\w*"
)


def is_source(name: str) -> bool:
    return name.lower().endswith(SOURCE_SUFFIXES) or name.endswith(ASSEMBLY_SUFFIXES)


def language_of(name: str) -> str:
    """Return "c" or "c++" for the language that a source file is read in, and "" for a header."""
    if name.endswith((".c", ".m", *ASSEMBLY_SUFFIXES)):
        return "c"
    return "c++" if is_source(name) else ""


def is_header(name: str) -> bool:
    return name.lower().endswith(HEADER_SUFFIXES)


def is_c_family(name: str) -> bool:
    return name.lower().endswith(C_FAMILY_SUFFIXES) or name.endswith(ASSEMBLY_SUFFIXES)


def without_template_suffix(name: str) -> str:
    """Return the name of the file that a build makes from this one, as `a.c` from `a.c.in`."""
    return min((name.removesuffix(suffix) for suffix in TEMPLATE_SUFFIXES), key=len)


def is_configuration_header(path: str) -> bool:
    """Tell by its name whether a header holds a build's settings, as `config.h` does."""
    return _CONFIGURATION.fullmatch(path.rpartition("/")[2]) is not None


def is_vendor_folder(name: str) -> bool:
    """Tell whether projects usually keep other people's code in a folder of this name."""
    return _VENDOR_FOLDER.fullmatch(name) is not None


def vendor_folder_of(path: str) -> str:
    """Return the name of the first such folder above a file, or "" if there is none."""
    names = path.split("/")[:-1]
    # A release that was unpacked at the top may be the project itself.
    releases = filter(_RELEASE.fullmatch, names[1:])
    return next(chain(filter(is_vendor_folder, names), releases), "")


@lru_cache(maxsize=4096)
def is_test_folder(path: str) -> bool:
    """Tell whether a folder holds tests, examples or benchmarks, or lies in one that does."""
    return any(map(_TEST_FOLDER.fullmatch, path.split("/")))


def is_docs_folder(path: str) -> bool:
    """Tell whether a folder holds documentation, or lies in one that does."""
    return not {"doc", "docs"}.isdisjoint(path.lower().split("/"))


def is_test_or_example(path: str) -> bool:
    """Tell by its path whether a file is a test, an example or a benchmark."""
    folder, _, name = path.rpartition("/")
    if path.startswith("perf/"):  # deeper down, the name is often that of a product's own part
        return True
    return is_test_folder(folder) or _TEST_FILE.fullmatch(name) is not None


@lru_cache(maxsize=64)
def is_side_folder(path: str) -> bool:
    """Tell whether a folder holds tests, docs, tools or vendored code, and not the product."""
    names = path.lower().split("/")
    return is_test_folder(path) or any(
        name in _ACCESSORY_FOLDERS or is_vendor_folder(name) for name in names
    )


def side_part(path: str) -> str:
    """Return the folder of tests, examples or a vendored library that has a file, or else ""."""
    names = path.split("/")[:-1]
    for depth, name in enumerate(names, 1):
        if is_vendor_folder(name):
            return "".join(f"{each}/" for each in names[: depth + 1])
        if is_test_folder(name):
            return "".join(f"{each}/" for each in names[:depth])
    return ""


def is_java(name: str) -> bool:
    return name.lower().endswith(".java")


def is_idl(name: str) -> bool:
    return name.lower().endswith((".idl", ".odl", ".ddl"))
