"""One module for each kind of file that Doxygen writes: bytes in, plain values out."""
