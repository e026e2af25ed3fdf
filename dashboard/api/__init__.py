"""The dashboard routes of the REST API."""
