"""A gate stops the first process that comes to it, until the test opens it. Files carry the signals."""

import os
from collections import Counter
from contextlib import suppress
from pathlib import Path

from benchmarks.rig.waiting import wait_for

# Where each gate stands: just before this statement, and so inside its transaction.
STATEMENTS = {
    "storing_rows": 'UPDATE "offers_import" SET "created"',
    "storing_model": 'INSERT INTO "categorizer_modeldata"',
}
# "writing_batch" stands in its transaction too, before the assignments. "predicted" and "training" are outside any.
_visits = Counter()


class Gate:
    def __init__(self, home, name, let_by=0):
        self.held = Path(home, f"{name}.held")
        self.held.unlink(missing_ok=True)
        draft = Path(home, f"{name}.draft")
        draft.write_text(str(let_by))
        draft.rename(draft.with_suffix(".closed"))

    def wait(self):
        """Return the id of the process that the gate holds."""
        return int(wait_for(lambda: self.held.exists() and self.held.read_text().partition("pid ")[2], self.held.name))

    def open(self):
        self.held.unlink()


def pass_gate(name):
    closed, held = (Path(os.environ["ROMULUS_HOME"], f"{name}.{state}") for state in ("closed", "held"))
    with suppress(FileNotFoundError):
        let_by = int(closed.read_text())
        _visits[name] += 1
        if _visits[name] > let_by:
            closed.rename(held)
            held.write_text(f"pid {os.getpid()}")
            wait_for(lambda: not held.exists(), f"{name} to open", 600)
