from collections import defaultdict

from django.db import migrations, models


def name_jobs(apps, schema_editor):
    """A folded category kept its jobs' names, in the order of their codes, but not whose its other job titles are."""
    for edition in apps.get_model("ontology", "Edition").objects.filter(level="parent"):
        children = defaultdict(list)
        for child, parent in sorted(edition.parents.items()):
            children[parent].append(child)
        if not children:
            continue
        categories = list(edition.categories.all())
        titles = {label: [[label, ogr]] for category in categories for label, ogr in category.job_titles}
        for category in categories:
            codes, (family, *names) = children[category.code], category.texts["title"]
            if len(names) == len(codes) - 1 and category.code in codes:
                names.insert(codes.index(category.code), family)  # a name that came twice was kept once
            if len(names) == len(codes):
                category.jobs = [[code, name, [], titles.get(name, [])] for code, name in zip(codes, names)]
                category.save(update_fields=["jobs"])


class Migration(migrations.Migration):
    dependencies = [("ontology", "0001_initial")]

    operations = [
        migrations.AddField(model_name="category", name="jobs", field=models.JSONField(default=list)),
        migrations.RunPython(name_jobs, migrations.RunPython.noop),
    ]
