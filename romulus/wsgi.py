"""The entry point for a WSGI server."""

import os
from importlib import import_module
from wsgiref.types import WSGIApplication

from django.conf import settings
from django.core.wsgi import get_wsgi_application

from romulus.background.processes import limit_numeric_threads

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "romulus.settings")
limit_numeric_threads()


def _application() -> WSGIApplication:
    django = get_wsgi_application()
    import_module(settings.ROOT_URLCONF)  # now, once, rather than in each process's first request
    from romulus.middleware import accept_chunked  # only once Django is set up

    return accept_chunked(django)


application = _application()
