"""Reads and writes what is on disk: files, archives, git checkouts, the cache and plans."""
