"""The model-written ontology that ships with the product, so that it works with no network.

Its job titles are the lexicon's French ones.
"""

import json
from functools import cache

from fixtures import FOLDER
from ontology.drafts import Drafts
from ontology.lexicon import jobs_by_parent
from ontology.records import EditionRecord, JobTitleRecord

STARTER = "starter"


@cache
def read_starter() -> EditionRecord:
    files = sorted((FOLDER / "starter").glob("*.jsonl"))
    entries = [json.loads(line) for file in files for line in file.read_bytes().splitlines()]
    domains = json.loads((FOLDER / "starter/domains.json").read_bytes())
    drafts = Drafts({entry["code"]: entry["label"] for entry in entries}, domains)
    jobs = jobs_by_parent({})
    for entry in entries:
        drafts.add(entry["code"], "definition", entry["definition"])
        drafts.add(entry["code"], "basic_activities", *entry["tasks"])
        drafts.add(entry["code"], "basic_knowledge", *entry["skills"])
        for label in dict.fromkeys(title for job in jobs[entry["code"]] for title in job.french.titles):
            drafts.add_job_title(entry["code"], JobTitleRecord(label))
    return EditionRecord(STARTER, "parent", domains, drafts.categories())
