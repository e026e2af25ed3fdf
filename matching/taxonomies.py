"""Storing taxonomies, given as leaves or copied from the loaded ROME, and deleting them."""

from collections.abc import Mapping, Sequence

from django.contrib.auth.models import User
from django.db.models import ProtectedError
from django.utils.translation import gettext as _

from matching.files.items import Item
from matching.models import LONGEST_NAME, Taxonomy
from ontology.catalogue import catalogue_of
from ontology.editions import active_edition, find_active_edition
from ontology.starter import read_starter
from romulus.errors import UserError


def store_taxonomy(name: str, items: Sequence[Item], user: User | None = None, credit: str = "") -> Taxonomy:
    """The same leaves under the same name are stored once."""
    leaves = [[item.code, item.label, list(item.ancestors)] for item in items]
    return find_namesake(name, items) or Taxonomy.objects.create(
        name=name[:LONGEST_NAME], leaves=leaves, size=len(leaves), credit=credit, created_by=user
    )


def find_namesake(name: str, items: Sequence[Item]) -> Taxonomy | None:
    """A name that other leaves have taken is refused."""
    namesake = Taxonomy.objects.filter(name=name[:LONGEST_NAME]).first()
    if namesake and namesake.items != list(items):
        raise UserError(_("Another taxonomy is already named “%(name)s”: choose another name.") % {"name": namesake})
    return namesake


def rome_items() -> list[Item]:
    """The active edition's categories or, before any is loaded, the starter's."""
    domains: Mapping[str, str]
    if edition := find_active_edition():
        labels, domains = catalogue_of(edition.pk).labels, catalogue_of(edition.pk).domains
    else:
        labels, domains = {each.code: each.label for each in read_starter().categories}, read_starter().domains
    return [
        Item(code, label, tuple(domains[part] for part in (code[:1], code[:3]) if part in domains))
        for code, label in sorted(labels.items())
    ]


def store_rome(user: User | None = None) -> Taxonomy:
    """Copy the active edition, so that a later one leaves the matchings as they are."""
    edition = active_edition()
    if copied := Taxonomy.objects.filter(edition=edition).first():
        return copied
    taxonomy = store_taxonomy(str(edition), rome_items(), user, edition.credit)
    taxonomy.edition = edition
    taxonomy.save(update_fields=["edition"])
    return taxonomy


def delete_taxonomy(taxonomy: Taxonomy) -> None:
    try:
        taxonomy.delete()
    except ProtectedError:
        raise UserError(_("A matching uses this taxonomy: delete the matching first.")) from None
