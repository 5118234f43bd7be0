"""A checkout as a source: the `#include` lines of its files, with no docs and no build."""
