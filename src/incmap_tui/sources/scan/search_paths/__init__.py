"""Each source file's search path, which decides what an include means if several files fit."""
