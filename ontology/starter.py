"""The model-written ontology that ships with the product, so that it works with no network."""

import json
from functools import cache

from fixtures import FOLDER
from ontology.drafts import Drafts
from ontology.records import EditionRecord, JobTitleRecord

STARTER = "starter"


@cache
def read_starter() -> EditionRecord:
    files = sorted((FOLDER / "starter").glob("*.jsonl"))
    entries = [json.loads(line) for file in files for line in file.read_bytes().splitlines()]
    domains = json.loads((FOLDER / "starter/domains.json").read_bytes())
    drafts = Drafts({entry["code"]: entry["label"] for entry in entries}, domains)
    for entry in entries:
        drafts.add(entry["code"], "definition", entry["definition"])
        drafts.add(entry["code"], "basic_activities", *entry["tasks"])
        drafts.add(entry["code"], "basic_knowledge", *entry["skills"])
        for label in entry["job_titles"]:
            drafts.add_job_title(entry["code"], JobTitleRecord(label))
    return EditionRecord(STARTER, "parent", domains, drafts.categories())


@cache
def known_parents() -> dict[str, str]:
    """The parent of each ROME 4.0 code of v461, for editions whose export does not say."""
    children = json.loads((FOLDER / "starter/rome4_children.json").read_bytes())
    return {child: parent for parent, codes in children.items() for child in codes.split()}
