"""Joining what the readers found into one graph, cheap sources first."""
