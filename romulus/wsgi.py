"""The entry point for a WSGI server."""

import os
from importlib import import_module

from django.conf import settings
from django.core.wsgi import get_wsgi_application

from romulus.background.processes import limit_numeric_threads

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "romulus.settings")
limit_numeric_threads()
application = get_wsgi_application()
import_module(settings.ROOT_URLCONF)  # now, once, rather than in each process's first request
