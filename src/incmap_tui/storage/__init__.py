"""Files on disk: reading and writing them, the index cache and plan files."""
