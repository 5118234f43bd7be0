"""What makes a patch fit to merge. It is all read from the text, and no compiler runs."""
