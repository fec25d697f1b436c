"""Errors that are shown to the user as one message, with no traceback."""

# The exit status of a command that did its work, while something such as a machine or a mail needs attention.
OUTSTANDING = 3


class Failure(Exception):
    """The job could not be done. The message names the cause and the remedy."""

    exit_status = 1


class Misuse(Failure):
    """An argument or a setting is wrong, so a retry cannot help."""

    exit_status = 2
