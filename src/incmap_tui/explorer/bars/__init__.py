"""The lines round the panes, and the help text."""
