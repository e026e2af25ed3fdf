import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('ontology', '0001_initial'),
        ('romulus', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Feed',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('last_batch', models.BigIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name='GroupFingerprint',
            fields=[
                ('group', models.BigIntegerField(primary_key=True, serialize=False)),
                ('key_0', models.BigIntegerField(db_index=True)),
                ('key_1', models.BigIntegerField(db_index=True)),
                ('key_2', models.BigIntegerField(db_index=True)),
                ('signature', models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name='Offer',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('source', models.CharField(blank=True, max_length=100)),
                ('external_id', models.CharField(max_length=255)),
                ('title', models.TextField(blank=True)),
                ('text_hash', models.CharField(max_length=32)),
                ('group', models.BigIntegerField(db_index=True)),
                ('urgent', models.BooleanField(default=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('changed_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('feed_batch', models.BigIntegerField(null=True)),
                ('model_version', models.PositiveIntegerField(null=True)),
                ('suggested_code', models.CharField(blank=True, max_length=10)),
                ('correctness', models.FloatField(null=True)),
                ('suggestions', models.JSONField(default=list)),
                ('threshold', models.FloatField(null=True)),
                ('error', models.CharField(blank=True, max_length=200)),
                ('text_changed', models.BooleanField(default=False)),
                ('audit', models.BooleanField(default=False)),
                ('recalled', models.BooleanField(default=False)),
                ('status', models.CharField(choices=[('pending', 'Being scored'), ('auto', 'Assigned'), ('review', 'To review'), ('validated', 'Validated'), ('no_category', 'No category'), ('failed', 'Failed')], default='pending', max_length=12)),
                ('code', models.CharField(blank=True, max_length=10)),
                ('label', models.TextField(blank=True)),
                ('queued', models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name='RememberedMapping',
            fields=[
                ('header', models.CharField(max_length=64, primary_key=True, serialize=False)),
                ('chosen_columns', models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name='DeletedOffer',
            fields=[
                ('offer_id', models.BigIntegerField(primary_key=True, serialize=False)),
                ('source', models.CharField(blank=True, max_length=100)),
                ('external_id', models.CharField(max_length=255)),
                ('changed_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('feed_batch', models.BigIntegerField(null=True)),
            ],
            options={
                'indexes': [models.Index(condition=models.Q(('feed_batch', None)), fields=['changed_at', 'offer_id'], name='fresh_deletions'), models.Index(fields=['feed_batch', 'offer_id'], name='deletion_feed')],
            },
        ),
        migrations.CreateModel(
            name='Import',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=255)),
                ('source', models.CharField(blank=True, max_length=100)),
                ('validated', models.BooleanField(default=False)),
                ('representative', models.BooleanField(default=True)),
                ('urgent', models.BooleanField(default=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('size', models.BigIntegerField(default=0)),
                ('language', models.CharField(default='en', max_length=10)),
                ('chosen_columns', models.JSONField(default=dict)),
                ('mapping', models.JSONField(default=dict)),
                ('columns', models.JSONField(default=list)),
                ('notes', models.JSONField(default=list)),
                ('status', models.CharField(choices=[('draft', 'Waiting for its columns'), ('running', 'Importing'), ('done', 'Imported'), ('failed', 'Failed'), ('deleting', 'Being deleted')], default='done', max_length=10)),
                ('error', models.TextField(blank=True)),
                ('total', models.PositiveIntegerField(null=True)),
                ('created', models.PositiveIntegerField(default=0)),
                ('updated', models.PositiveIntegerField(default=0)),
                ('unchanged', models.PositiveIntegerField(default=0)),
                ('rejected', models.PositiveIntegerField(default=0)),
                ('validations', models.PositiveIntegerField(default=0)),
                ('warnings', models.PositiveIntegerField(default=0)),
                ('unknown_codes', models.JSONField(default=list)),
                ('created_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('run', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='romulus.run')),
            ],
        ),
        migrations.CreateModel(
            name='FileChunk',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('content', models.BinaryField()),
                ('upload', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='chunks', to='offers.import')),
            ],
        ),
        migrations.CreateModel(
            name='Decision',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('review', 'Review'), ('bulk', 'Bulk review'), ('correction', 'Correction'), ('arbitration', 'Settled by an admin'), ('import', 'Validated import'), ('undo', 'Undone')], max_length=12)),
                ('codes', models.JSONField(default=list)),
                ('judged', models.JSONField(default=list)),
                ('author', models.CharField(blank=True, max_length=150)),
                ('model_version', models.PositiveIntegerField(null=True)),
                ('rank', models.PositiveSmallIntegerField(null=True)),
                ('seconds', models.FloatField(null=True)),
                ('token', models.UUIDField(null=True, unique=True)),
                ('created_at', models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ('edition', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='ontology.edition')),
                ('supersedes', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='offers.decision')),
                ('user', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('source_import', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='decisions', to='offers.import')),
            ],
        ),
        migrations.CreateModel(
            name='OfferBody',
            fields=[
                ('offer', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='body', serialize=False, to='offers.offer')),
                ('description', models.TextField(blank=True)),
                ('profile', models.TextField(blank=True)),
                ('company_description', models.TextField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            name='TitleWords',
            fields=[
                ('offer', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='title_words', serialize=False, to='offers.offer')),
                ('words', models.TextField()),
            ],
        ),
        migrations.AddField(
            model_name='offer',
            name='decision',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='offers.decision'),
        ),
        migrations.AddField(
            model_name='offer',
            name='origin',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='offers', to='offers.import'),
        ),
        migrations.CreateModel(
            name='ImportRow',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('reason', models.TextField(blank=True)),
                ('packed_cells', models.BinaryField()),
                ('upload', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='rows', to='offers.import')),
                ('offer', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='rows', to='offers.offer')),
            ],
        ),
        migrations.AddField(
            model_name='decision',
            name='offer',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='decisions', to='offers.offer'),
        ),
        migrations.CreateModel(
            name='Assignment',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('code', models.CharField(max_length=10)),
                ('correctness', models.FloatField()),
                ('threshold', models.FloatField()),
                ('model_version', models.PositiveIntegerField()),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('offer', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='assignments', to='offers.offer')),
            ],
        ),
        migrations.AddIndex(
            model_name='offer',
            index=models.Index(fields=['status', 'id'], name='offer_by_status'),
        ),
        migrations.AddIndex(
            model_name='offer',
            index=models.Index(fields=['external_id'], name='offer_by_external_id'),
        ),
        migrations.AddIndex(
            model_name='offer',
            index=models.Index(condition=models.Q(('text_changed', True)), fields=['id'], name='offer_with_changed_text'),
        ),
        migrations.AddIndex(
            model_name='offer',
            index=models.Index(fields=['code', 'id'], name='offer_by_code'),
        ),
        migrations.AddIndex(
            model_name='offer',
            index=models.Index(condition=models.Q(('feed_batch', None)), fields=['changed_at', 'id'], name='offer_fresh_changes'),
        ),
        migrations.AddIndex(
            model_name='offer',
            index=models.Index(condition=models.Q(('feed_batch__isnull', False)), fields=['feed_batch', 'id'], name='offer_feed'),
        ),
        migrations.AddIndex(
            model_name='offer',
            index=models.Index(condition=models.Q(('queued', True)), fields=['-urgent', 'id'], name='queue_by_age'),
        ),
        migrations.AddIndex(
            model_name='offer',
            index=models.Index(condition=models.Q(('audit', False), ('queued', True)), fields=['urgent', 'correctness', 'id'], name='queue_by_correctness'),
        ),
        migrations.AddIndex(
            model_name='offer',
            index=models.Index(models.F('origin'), models.F('urgent'), models.F('id'), condition=models.Q(('queued', True)), name='import_queue_by_age'),
        ),
        migrations.AddIndex(
            model_name='offer',
            index=models.Index(models.F('origin'), models.F('urgent'), models.F('correctness'), models.F('id'), condition=models.Q(('audit', False), ('queued', True)), name='import_queue_by_correctness'),
        ),
        migrations.AddIndex(
            model_name='offer',
            index=models.Index(models.Func('suggested_code', output_field=models.CharField(), template='SUBSTR(%(expressions)s, 1, 1)'), models.F('urgent'), models.F('id'), condition=models.Q(('queued', True)), name='domain_queue_by_age'),
        ),
        migrations.AddIndex(
            model_name='offer',
            index=models.Index(models.Func('suggested_code', output_field=models.CharField(), template='SUBSTR(%(expressions)s, 1, 1)'), models.F('urgent'), models.F('correctness'), models.F('id'), condition=models.Q(('audit', False), ('queued', True)), name='domain_queue_by_correctness'),
        ),
        migrations.AddIndex(
            model_name='offer',
            index=models.Index(condition=models.Q(('audit', True), ('queued', True)), fields=['urgent', 'id'], name='queued_audits'),
        ),
        migrations.AddIndex(
            model_name='offer',
            index=models.Index(condition=models.Q(('audit', True)), fields=['group'], name='audited_groups'),
        ),
        migrations.AddConstraint(
            model_name='offer',
            constraint=models.UniqueConstraint(fields=('source', 'external_id'), name='one_offer_per_source_id'),
        ),
        migrations.AddConstraint(
            model_name='offer',
            constraint=models.CheckConstraint(condition=models.Q(models.Q(('status', 'auto'), _negated=True), models.Q(('correctness__isnull', False), ('model_version__isnull', False), ('threshold__isnull', False)), _connector='OR'), name='assignment_is_traceable'),
        ),
        migrations.AddIndex(
            model_name='importrow',
            index=models.Index(condition=models.Q(('reason', ''), _negated=True), fields=['upload', 'number'], name='rows_with_reason'),
        ),
        migrations.AddConstraint(
            model_name='importrow',
            constraint=models.UniqueConstraint(fields=('upload', 'number'), name='one_outcome_per_row'),
        ),
    ]
