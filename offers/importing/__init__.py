"""Bringing offers in: from an uploaded file to stored offers, in batches that can be resumed."""
