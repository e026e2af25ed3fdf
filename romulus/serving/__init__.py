"""Serving: the web server and, without Redis, the workers, as children of one process."""
