"""The project shell: settings, entry point, roles, background runs, table reading and base templates."""

from romulus import compatibility  # noqa: F401
