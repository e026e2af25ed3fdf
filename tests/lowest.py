"""`python -m tests.lowest` prints pip constraints that pin each dependency to the lowest version that it allows."""

import re
import tomllib
from pathlib import Path

BOUNDED = re.compile(r"(?P<name>[\w.-]+)(\[.*\])?>=(?P<version>[\d.]+)(,<[\d.]+)?(?P<marker>;.*)?")


def lowest_versions():
    project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]
    extras = [each for name, listed in project["optional-dependencies"].items() if name != "dev" for each in listed]
    for requirement in project["dependencies"] + extras:
        if not (found := BOUNDED.fullmatch(requirement)):
            raise SystemExit(f"{requirement} needs a lower bound, written as name>=version.")
        yield f"{found['name']}=={found['version']}{found['marker'] or ''}"


if __name__ == "__main__":
    print(*lowest_versions(), sep="\n")
