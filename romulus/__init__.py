"""Romulus files job offers under the ROME. `load` is its Python interface: see docs/python.md.

The rest of this package is the project's shell: settings, commands, roles, background runs, tables and base templates.
"""

from typing import TYPE_CHECKING

from romulus import compatibility  # noqa: F401
from romulus.errors import UserError

__all__ = ["Answer", "Categorizer", "UserError", "load"]

if TYPE_CHECKING:
    from categorizer.answers import Answer
    from categorizer.library import Categorizer, load
else:

    def __getattr__(name: str) -> object:
        """On first use, or every command would wait for the numeric libraries."""
        if name not in __all__:
            raise AttributeError(f"module 'romulus' has no attribute {name!r}")
        from categorizer import library

        return getattr(library, name)
