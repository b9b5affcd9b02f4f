"""Keeping work and passing it on: project files, predictions for new rows, and scripts."""

SUFFIX = ".timberline"
