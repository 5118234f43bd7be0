"""A real build as a source: what its compilers read."""

SOURCE_NAME = "build"
