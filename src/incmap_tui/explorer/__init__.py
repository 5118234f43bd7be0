"""The explorer without a terminal: its state, its actions and what each pane holds."""
