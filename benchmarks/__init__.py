"""Measurements of speed and accuracy. See docs/performance.md and docs/evidence.md."""
