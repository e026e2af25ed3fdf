import io
import os
import subprocess
import sys

import pytest
from django.core.management import call_command
from django.db import connection

from categorizer.training import request_training
from matching.demo import load_demo
from offers.importing.uploads import import_file
from romulus.accounts.models import ApiToken
from tests.factories import JOBS

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
# Reads and changes go to rows that exist. Deletions go to others, so as not to empty the rest of the run.
CONFIG = """
parameters = { "path.id" = 1, "path.code" = "D1102" }
[[operations]]
include-method = "DELETE"
parameters = { "path.id" = 2 }
[phases.coverage]
unexpected-methods = []
"""


def test_the_schema_is_valid_and_drawn_without_a_warning(db, tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yml")
    assert "/api/v1/romeo/v2/predictionMetiers" in (tmp_path / "schema.yml").read_text()


@pytest.mark.django_db(transaction=True, reset_sequences=True)
def test_schemathesis_finds_no_server_error_or_schema_mismatch(live_server, edition, person, tmp_path):
    """For a longer search, set FUZZ_EXAMPLES and FUZZ_SEED."""
    admin = person("admin")
    titles = "".join(f"{code};{text.title}\n" for code, text in JOBS.items())
    for source in ("one", "two"):
        import_file(io.BytesIO(f"id;title\n{titles}9;\n".encode()), "offers.csv", user=admin, source=source)
    load_demo()
    training = request_training(admin)
    (tmp_path / "schemathesis.toml").write_text(
        f'{CONFIG}[[operations]]\ninclude-path = "/api/v1/models/trainings/{{id}}/"\n'
        f'parameters = {{ "path.id" = {training.pk} }}\n'
    )
    connection.close()
    options = {
        "--header": f"Authorization: Bearer {ApiToken.objects.issue(admin, 'fuzzing')}",
        "--checks": CHECKS,
        "--phases": "examples,coverage,fuzzing",
        "--seed": os.environ.get("FUZZ_SEED", "1"),
        "--max-examples": os.environ.get("FUZZ_EXAMPLES", "5"),
        "--generation-database": "none",
        "--suppress-health-check": "all",
        "--request-timeout": "60",
    }
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{live_server.url}/api/v1/schema/"]
    command += [f"{name}={value}" for name, value in options.items()]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    print(run.stdout, run.stderr)
    assert run.returncode == 0
    assert "passed" in run.stdout
