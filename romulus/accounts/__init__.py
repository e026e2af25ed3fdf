"""Signing in, people and their API tokens."""
