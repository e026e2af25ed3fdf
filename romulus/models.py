"""Gathers the shell's models where Django looks for them."""

from romulus.accounts.models import ApiToken, PasswordLink
from romulus.background.models import Run, Worker

__all__ = ["ApiToken", "PasswordLink", "Run", "Worker"]
