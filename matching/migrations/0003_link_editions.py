from django.db import migrations


def link_editions(apps, schema_editor):
    """Only copies of the ROME have a credit, and it names the version, unless that is the starter."""
    for edition in apps.get_model('ontology', 'Edition').objects.order_by('pk'):
        leaves = sorted(map(list, edition.categories.values_list('code', 'label')))
        for taxonomy in apps.get_model('matching', 'Taxonomy').objects.exclude(credit='').filter(edition=None):
            named = edition.version in taxonomy.credit if 'ROME' in taxonomy.credit else edition.version == 'starter'
            if named and [leaf[:2] for leaf in taxonomy.leaves] == leaves:
                taxonomy.edition = edition
                taxonomy.save(update_fields=['edition'])


class Migration(migrations.Migration):

    dependencies = [
        ('matching', '0002_leases_and_editions'),
    ]

    operations = [
        migrations.RunPython(link_editions, migrations.RunPython.noop),
    ]
