"""The full-width screens, one module each."""
