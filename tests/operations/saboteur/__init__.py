"""A Django app for fault tests only. It holds a real process still at a chosen point, or makes scoring raise."""
