"""One typed result for each question. The command line and the explorer only present them."""
