"""`python -m tests.with_postgres COMMAND…` runs a command with TEST_DATABASE_URL on a throw-away PostgreSQL."""

import os
import subprocess
import sys

from benchmarks.rig.services import Postgres, find_program

if __name__ == "__main__":
    if not find_program("postgres"):
        sys.exit("PostgreSQL's server is not installed.")
    with Postgres() as postgres:
        status = subprocess.call(sys.argv[1:], env=os.environ | {"TEST_DATABASE_URL": postgres.url("postgres")})
    sys.exit(status)
