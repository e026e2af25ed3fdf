"""Editions of the ROME: loading, storing, browsing and searching them."""
