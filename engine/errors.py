"""The two ways in which work ends early on purpose."""


class UserError(Exception):
    """A problem with the user's input. Its text is shown as it is, so it names the cause."""


class Cancelled(Exception):
    """Raised inside a job that is no longer wanted."""
