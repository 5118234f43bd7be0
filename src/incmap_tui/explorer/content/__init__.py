"""What a pane can hold: a list, a diagram or a matrix, as lines of styled text."""
