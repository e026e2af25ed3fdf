"""Keep a spreadsheet from running a CSV cell as a formula, in a way that reading undoes."""

import re

_RISKY = re.compile(r"(?!-\d+(?:[.,]\d+)?\Z)(?:['\s]*[=+\-@]|'*[\t\r])")


def defuse(cell: str) -> str:
    return f"'{cell}" if _RISKY.match(cell) else cell


def restore(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _RISKY.match(cell, 1) else cell
