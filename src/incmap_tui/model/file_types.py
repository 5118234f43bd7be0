"""What a file's suffix or folder says about it."""

import re
from functools import lru_cache

MODULE_SUFFIXES = (".cppm", ".ccm", ".cxxm", ".c++m")
SOURCE_SUFFIXES = (
    *(".c", ".cc", ".cp", ".cpp", ".cxx", ".c++", ".m", ".mm", ".cu", ".hip", ".ino"),
    *MODULE_SUFFIXES,
)
HEADER_SUFFIXES = (".h", ".hh", ".hpp", ".hxx", ".h++", ".cuh", ".inl", ".ipp", ".tcc", ".tpp")
TEMPLATE_SUFFIXES = (".in", ".cmake", ".cmake.in")  # after the name of a file that a build makes
# `.ixx` is a module unit to MSVC and an inline header to others, so it is in neither list.
C_FAMILY_SUFFIXES = (*SOURCE_SUFFIXES, *HEADER_SUFFIXES, ".ixx")
_SIDE_FOLDER = re.compile(
    r"\w*tests?|testing|examples?|samples?|bench\w*|fuzz\w*|docs?|tools|extras", re.I
)
_VENDOR_FOLDERS = ("thirdparty", "3rdparty", "vendor", "external", "extern", "deps", "bundled")


def is_source(name: str) -> bool:
    return name.lower().endswith(SOURCE_SUFFIXES)


def is_header(name: str) -> bool:
    return name.lower().endswith(HEADER_SUFFIXES)


def is_c_family(name: str) -> bool:
    return name.lower().endswith(C_FAMILY_SUFFIXES)


def is_vendor_folder(name: str) -> bool:
    """Whether projects usually keep other people's code under this name."""
    return name.lower().replace("-", "").replace("_", "") in _VENDOR_FOLDERS


@lru_cache(maxsize=64)  # files mostly come in the order of their paths
def is_side_folder(path: str) -> bool:
    """Whether it holds tests, examples or other people's code, and not the product."""
    return any(_SIDE_FOLDER.fullmatch(name) or is_vendor_folder(name) for name in path.split("/"))


def is_java(name: str) -> bool:
    return name.lower().endswith(".java")


def is_idl(name: str) -> bool:
    return name.lower().endswith((".idl", ".odl", ".ddl"))
