"""One module for each screen. Those that a key opens are listed in `registry`."""
