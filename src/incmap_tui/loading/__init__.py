"""From paths on disk to a `Site`."""
