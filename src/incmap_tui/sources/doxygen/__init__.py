"""Doxygen's output as a source: pages, maps, SVG, dot and XML."""

SOURCE_NAME = "doxygen"
