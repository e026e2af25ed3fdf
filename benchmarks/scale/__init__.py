"""Romulus at scale, on real processes: `python -m benchmarks.scale --offers 100000`."""
