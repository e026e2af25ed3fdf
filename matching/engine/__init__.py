"""Rank a target taxonomy's leaves for each leaf of a source taxonomy. No Django."""
