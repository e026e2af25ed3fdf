"""Gathers the shell's models where Django looks for them."""

from romulus.background.models import Run, Worker

__all__ = ["Run", "Worker"]
