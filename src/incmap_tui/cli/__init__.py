"""The `incmap` and `incmap-tui` commands."""
