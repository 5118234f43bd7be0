"""Reads a compile database, and runs its compilers so that they write nothing in the project."""
