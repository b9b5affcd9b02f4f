"""The mark of an object that a project file can hold."""

from typing import ClassVar

# Metadata for a field that project files leave out, because a project is handed to other people.
PRIVATE = {"private": True}


class Stored:
    """Base of the frozen dataclasses that project files hold.

    Fields may be None, bool, int, float, str, a StrEnum, a numeric array, a tuple, a dict with text keys or
    another Stored object. The class name and the field names are part of the file format.
    """

    types: ClassVar[dict[str, type["Stored"]]] = {}

    def __init_subclass__(cls) -> None:
        if Stored.types.setdefault(cls.__name__, cls) is not cls:
            raise TypeError(f"Two stored classes are called {cls.__name__}.")
