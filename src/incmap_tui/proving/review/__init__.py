"""Judging from the text whether a cut is fit to merge, and what else it takes. Nothing is run."""
