"""How much work compiles are, counted in bytes of text so that every run counts the same."""

from collections.abc import Sequence

from incmap_tui.compiling.preprocessed import FileScan

SYNTAX_SHARE = 0.5  # of a compile, for one that only checks the syntax

_START = 20_000  # what starting a compiler costs
_OWN_CODE = 15  # a source file's own code is also instantiated and optimised


def effort_of(files: Sequence[FileScan]) -> int:
    """Estimate the work of compiling these files, of which the first is the source file."""
    return _START + _OWN_CODE * files[0].bytes + sum(file.bytes for file in files)
