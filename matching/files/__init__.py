"""Taxonomies and mappings as people keep them in tables."""
