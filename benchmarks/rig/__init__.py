"""Real Romulus processes and servers on loopback, for the scale benchmark and the fault tests."""
