"""Names for unlinked boxes, from their sizes and a checkout. See docs/architecture.md."""
