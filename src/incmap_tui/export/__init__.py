"""Writing graphs and plans for other tools. Names stay text in every format."""
