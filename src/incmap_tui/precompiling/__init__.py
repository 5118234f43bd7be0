"""Chooses the headers to precompile for a build, and measures what they save."""
