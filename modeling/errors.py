"""Users' mistakes, kept apart from our own. A message puts an argument's name in backticks."""


class UsageError(ValueError):
    """Something in the input or the arguments that the caller can correct."""


class UsageTypeError(UsageError, TypeError):
    """A usage error that is a value of the wrong type."""


class MissingExtraError(UsageError, ImportError):
    """Something was asked for that needs a library which is not installed."""
