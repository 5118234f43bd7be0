"""What a file's suffix says about it."""

SOURCE_SUFFIXES = (".c", ".cc", ".cpp", ".cxx", ".m", ".mm", ".cu")
C_FAMILY_SUFFIXES = (
    *SOURCE_SUFFIXES,
    *(".c++", ".h", ".hh", ".hpp", ".hxx", ".h++", ".cuh", ".inl", ".ipp", ".ixx", ".tcc", ".tpp"),
)


def is_source(name: str) -> bool:
    return name.lower().endswith(SOURCE_SUFFIXES)


def is_c_family(name: str) -> bool:
    return name.lower().endswith(C_FAMILY_SUFFIXES)
