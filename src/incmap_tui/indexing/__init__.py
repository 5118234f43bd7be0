"""Loading a project in a child process, for the explorer."""
