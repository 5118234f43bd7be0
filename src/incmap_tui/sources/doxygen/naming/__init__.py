"""Names for unlinked boxes, from their sizes and a checkout. docs/evidence.md has the method."""
