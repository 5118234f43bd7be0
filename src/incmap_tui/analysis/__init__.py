"""Questions about a `Graph`. The explorer and the command line both ask these."""
