"""The review routes of the REST API."""
