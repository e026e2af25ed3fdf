from django.db import migrations


def rename_runs(old, new):
    return lambda apps, schema_editor: apps.get_model('romulus', 'Run').objects.filter(kind=old).update(kind=new)


class Migration(migrations.Migration):

    dependencies = [
        ('matching', '0003_link_editions'),
        ('romulus', '0003_password_link'),
    ]

    operations = [
        migrations.RenameModel('StoredSurvey', 'StoredFirstPass'),
        migrations.RunPython(rename_runs('survey', 'first_pass'), rename_runs('first_pass', 'survey')),
    ]
