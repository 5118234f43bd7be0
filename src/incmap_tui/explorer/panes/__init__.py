"""The rows of the file tree, the node list and the detail pane."""
