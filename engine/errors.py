"""The ways in which work ends early, and what the user is told."""

import logging


class UserError(Exception):
    """A problem with the user's input. Its text is shown as it is, so it names the cause."""


class Cancelled(Exception):
    """Raised inside a job that is no longer wanted."""


def explain(error: BaseException) -> str:
    """One line for the user. A fault of ours also goes to the log, with its traceback."""
    if isinstance(error, UserError):
        return str(error)
    if isinstance(error, MemoryError):
        return "The computer ran out of memory. Try fewer rows, columns or trees."
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror}: {error.filename}" if error.filename else f"{error.strerror}."
    logging.getLogger("timberline").error("Unexpected error", exc_info=error)
    return f"Timberline met an unexpected problem ({type(error).__name__}: {' '.join(str(error).split())})."
