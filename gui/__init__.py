"""The window."""

import builtins

import PySide6  # noqa: F401

# For its snake_case feature, which is not used here, PySide hooks every import and so doubles its time.
builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)
