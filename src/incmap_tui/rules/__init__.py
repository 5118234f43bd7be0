"""The rules of `incmap check`. Each is one class in its own module, named in `registry`."""
