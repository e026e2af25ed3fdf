"""The exceptions that stand for a user's mistake."""


class UserError(Exception):
    """Its message is one line that names the cause; commands, pages and the API show it as it is."""


class Conflict(UserError):
    """Things are no longer as the person saw them."""
