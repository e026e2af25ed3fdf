from importlib import import_module

from django.apps import apps

from matching.models import Taxonomy
from matching.taxonomies import store_rome, store_taxonomy


def test_an_earlier_copy_of_the_rome_finds_its_edition_and_a_lookalike_does_not(edition):
    copy = store_rome()
    store_taxonomy("Ours", copy.items)
    Taxonomy.objects.update(edition=None)
    import_module("matching.migrations.0003_link_editions").link_editions(apps, None)
    assert list(Taxonomy.objects.filter(edition=edition)) == [copy]
