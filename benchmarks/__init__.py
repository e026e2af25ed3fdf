"""Measures of accuracy, speed and memory, each beside a baseline."""
