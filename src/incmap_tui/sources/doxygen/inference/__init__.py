"""Inferring the arrows and names that old maps leave out."""
