"""What build files show of the headers that a compiler gets.

The files are only searched, and nothing in them is run.
"""
