"""The explorer without a terminal: state, keys, and the lines that each screen shows."""
