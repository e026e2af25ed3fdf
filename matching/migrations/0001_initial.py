import django.db.models.deletion
import django.utils.timezone
import uuid
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('romulus', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='MatcherVersion',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('shipped', models.CharField(max_length=16)),
                ('weights', models.JSONField()),
                ('correctness', models.JSONField(default=list)),
                ('right', models.JSONField(default=list)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name='Matching',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('scoring', models.CharField(choices=[('blend', 'Labels, earlier cases and siblings'), ('paper', 'Earlier cases only (the paper’s score)')], default='blend', max_length=10)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('revision', models.PositiveIntegerField(default=0)),
                ('proposals', models.JSONField(default=list)),
                ('ranked_from', models.CharField(blank=True, max_length=60)),
                ('threshold', models.FloatField(null=True)),
                ('counts', models.JSONField(default=dict)),
                ('created_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('model_version', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='matching.matcherversion')),
                ('run', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='romulus.run')),
            ],
            options={
                'ordering': ['-pk'],
            },
        ),
        migrations.CreateModel(
            name='StoredSurvey',
            fields=[
                ('matching', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='+', serialize=False, to='matching.matching')),
                ('token', models.UUIDField(default=uuid.uuid4, unique=True)),
                ('made_from', models.CharField(max_length=100)),
                ('scoring', models.CharField(choices=[('blend', 'Labels, earlier cases and siblings'), ('paper', 'Earlier cases only (the paper’s score)')], max_length=10)),
                ('arrays', models.BinaryField()),
                ('precedents', models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name='LeafDecision',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('leaf', models.PositiveIntegerField()),
                ('targets', models.JSONField()),
                ('key', models.UUIDField(default=uuid.uuid4, unique=True)),
                ('imported', models.BooleanField(default=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('undone_at', models.DateTimeField(null=True)),
                ('user', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('matching', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='decisions', to='matching.matching')),
            ],
        ),
        migrations.CreateModel(
            name='Taxonomy',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=200)),
                ('leaves', models.JSONField()),
                ('size', models.PositiveIntegerField()),
                ('credit', models.CharField(blank=True, max_length=300)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('created_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'ordering': ['name', 'pk'],
            },
        ),
        migrations.AddField(
            model_name='matching',
            name='source',
            field=models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='matching.taxonomy'),
        ),
        migrations.AddField(
            model_name='matching',
            name='target',
            field=models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='matching.taxonomy'),
        ),
        migrations.AddConstraint(
            model_name='matching',
            constraint=models.UniqueConstraint(fields=('source', 'target'), name='one_matching_per_pair'),
        ),
        migrations.AddConstraint(
            model_name='matching',
            constraint=models.CheckConstraint(condition=models.Q(('source', models.F('target')), _negated=True), name='matching_has_two_taxonomies'),
        ),
    ]
