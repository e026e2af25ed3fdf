"""What changes from one edition to another."""

from dataclasses import dataclass

from ontology.catalogue import Catalogue


@dataclass(frozen=True)
class EditionChanges:
    added: list[str]
    removed: list[str]
    renamed: list[str]

    @classmethod
    def between(cls, old: Catalogue, new: Catalogue) -> "EditionChanges":
        return cls(
            added=[code for code in new.labels if code not in old.labels],
            removed=[code for code in old.labels if code not in new.labels],
            renamed=[code for code, label in new.labels.items() if old.labels.get(code, label) != label],
        )
