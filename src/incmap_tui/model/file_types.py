"""What a file's suffix says about it."""

MODULE_SUFFIXES = (".cppm", ".ccm", ".cxxm", ".c++m")
SOURCE_SUFFIXES = (
    *(".c", ".cc", ".cp", ".cpp", ".cxx", ".c++", ".m", ".mm", ".cu", ".hip", ".ino"),
    *MODULE_SUFFIXES,
)
HEADER_SUFFIXES = (".h", ".hh", ".hpp", ".hxx", ".h++", ".cuh", ".inl", ".ipp", ".tcc", ".tpp")
TEMPLATE_SUFFIXES = (".in", ".cmake", ".cmake.in")  # after the name of a file that a build makes
# `.ixx` is a module unit to MSVC and an inline header to others, so it is in neither list.
C_FAMILY_SUFFIXES = (*SOURCE_SUFFIXES, *HEADER_SUFFIXES, ".ixx")


def is_source(name: str) -> bool:
    return name.lower().endswith(SOURCE_SUFFIXES)


def is_header(name: str) -> bool:
    return name.lower().endswith(HEADER_SUFFIXES)


def is_c_family(name: str) -> bool:
    return name.lower().endswith(C_FAMILY_SUFFIXES)


def is_java(name: str) -> bool:
    return name.lower().endswith(".java")


def is_idl(name: str) -> bool:
    return name.lower().endswith((".idl", ".odl", ".ddl"))
