"""The ontology routes of the REST API."""
