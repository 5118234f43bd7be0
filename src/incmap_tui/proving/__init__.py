"""Compiling a project with an include taken out, without touching the project."""
