"""Explore C and C++ include graphs, from a checkout, a build or Doxygen's output.

The public names are those in `__all__`.
"""

from incmap_tui.api import LoadError, load_graph
from incmap_tui.version import __version__

__all__ = ["LoadError", "__version__", "load_graph"]
