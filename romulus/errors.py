"""The exceptions that stand for a user's mistake."""


class UserError(Exception):
    """Its message is one line that names the cause; commands, pages and the API show it as it is."""


class Conflict(UserError):
    """Things are no longer as the person saw them."""


def gettext(message: str) -> str:
    """For the readers that `romulus.load` shares: in another program, Django is absent or someone else's."""
    from django.apps import apps
    from django.utils import translation

    return translation.gettext(message) if apps.apps_ready and apps.is_installed("romulus") else message
