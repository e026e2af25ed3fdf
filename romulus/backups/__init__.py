"""Backups: the whole database as one zip that SQLite and PostgreSQL can both load."""
