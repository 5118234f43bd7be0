"""Choosing the headers to precompile for a build, and measuring what they save."""
