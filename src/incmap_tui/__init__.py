"""Explore the include graphs in Doxygen documentation. The public names are those below."""

from incmap_tui.api import LoadError, load_graph
from incmap_tui.version import __version__

__all__ = ["LoadError", "__version__", "load_graph"]
