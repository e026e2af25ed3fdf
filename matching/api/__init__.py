"""The matching routes of the REST API."""
