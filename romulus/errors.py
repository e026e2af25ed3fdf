"""The one exception that stands for a user's mistake."""


class UserError(Exception):
    """Its message is one line that names the cause; commands, pages and the API show it as it is."""
