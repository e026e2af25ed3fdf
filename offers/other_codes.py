"""The columns that an export adds for taxonomies matched to the ROME."""

from collections.abc import Sequence

from django.utils.text import slugify

from ontology.jobs import JOB_COLUMNS
from ontology.providers import Crosswalk, Equivalent, crosswalks
from romulus.answers import Row

PARTS = ("code", "label", "decision")
UNMATCHED = Equivalent((), (), "")


class OtherCodes:
    def __init__(self, names: Sequence[str]) -> None:
        self.by_prefix: dict[str, Crosswalk] = {}
        for crosswalk in {each.name: each for each in (crosswalks().get(name) for name in names)}.values():
            prefix = slugify(crosswalk.name).replace("-", "_") or "taxonomy"
            while prefix in self.by_prefix or f"{prefix}_code" in JOB_COLUMNS:
                prefix += "_2"
            self.by_prefix[prefix] = crosswalk
        self.columns = [f"{prefix}_{part}" for prefix in self.by_prefix for part in PARTS]

    def add_to(self, answer: Row) -> Row:
        for prefix, crosswalk in self.by_prefix.items():
            precise = crosswalk.by_rome4_code.get(answer["rome4_code"], UNMATCHED)
            decided = precise.codes or precise.decision == "no_category"
            found = precise if decided else crosswalk.by_parent_code.get(answer["parent_code"], precise)
            cells = " | ".join(found.codes), " | ".join(found.labels), found.decision
            answer |= {f"{prefix}_{part}": cell or None for part, cell in zip(PARTS, cells, strict=True)}
        return answer
