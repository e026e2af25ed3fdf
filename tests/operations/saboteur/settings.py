"""The product's settings, plus the saboteur."""

from romulus.settings import *  # noqa: F403
from romulus.settings import INSTALLED_APPS

INSTALLED_APPS += ["tests.operations.saboteur"]
