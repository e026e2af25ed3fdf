"""The offers routes of the REST API."""
