"""Queries and proofs that run off the screen's thread."""
