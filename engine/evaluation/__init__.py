"""Judging scores against the truth."""
