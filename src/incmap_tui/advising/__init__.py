"""Advice on includes from the text alone. The patch's review judges every piece of it."""
