import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('matching', '0004_first_passes'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name='storedfirstpass',
            name='categorized',
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name='storedfirstpass',
            name='threshold',
            field=models.FloatField(null=True),
        ),
        migrations.CreateModel(
            name='MappingImport',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(blank=True, max_length=200)),
                ('content', models.JSONField()),
                ('counts', models.JSONField(default=dict)),
                ('replaced', models.BooleanField(default=False)),
                ('applied_at', models.DateTimeField(null=True)),
                ('undone_at', models.DateTimeField(null=True)),
                ('matching', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='imports', to='matching.matching')),
                ('user', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.AddField(
            model_name='leafdecision',
            name='origin',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='decisions', to='matching.mappingimport'),
        ),
    ]
