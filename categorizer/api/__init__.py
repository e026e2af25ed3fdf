"""The categorizer routes of the REST API."""
