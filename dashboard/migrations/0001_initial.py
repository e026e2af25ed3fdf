import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
    ]

    operations = [
        migrations.CreateModel(
            name='AuditAlert',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('audited', models.PositiveIntegerField()),
                ('right', models.PositiveIntegerField()),
                ('target', models.FloatField()),
                ('started_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('ended_at', models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name='Snapshot',
            fields=[
                ('key', models.CharField(max_length=100, primary_key=True, serialize=False)),
                ('format', models.PositiveSmallIntegerField()),
                ('stamp', models.CharField(max_length=64)),
                ('content', models.JSONField()),
                ('taken_at', models.DateTimeField()),
            ],
        ),
    ]
