"""Where the user is, what is loaded, and the panes that follow from both."""
