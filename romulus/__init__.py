"""The project shell: settings, entry point, roles, background runs, table reading and base templates."""
