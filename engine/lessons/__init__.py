"""Lessons: reading their files, setting up their steps and filling in their numbers."""

SUFFIX = ".lesson"
