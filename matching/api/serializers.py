"""The shapes of taxonomy matching in the API."""

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from matching.files.items import LONGEST_TEXT, MOST_LEVELS, MOST_ROWS
from matching.files.recognition import FIELDS
from matching.imports import Effect
from matching.models import LONGEST_NAME, MappingImport, Matching, Taxonomy
from matching.results import State
from romulus.api.serializers import IdField
from romulus.tables import CONTENT_TYPES
from romulus.tables.columns import LAST_HEADER_ROW
from romulus.tables.reading import FORMATS


def _text(**options: Any) -> serializers.CharField:
    return serializers.CharField(max_length=LONGEST_TEXT, **options)


def _column_map() -> serializers.ListField:
    hint = f"`FIELD=COLUMN`, for columns that are not recognised. The fields are {', '.join(FIELDS)}."
    return serializers.ListField(child=serializers.CharField(allow_blank=True), default=list, help_text=hint)


def _header_row() -> serializers.IntegerField:
    hint = "Its number, or 0 for none."
    return serializers.IntegerField(
        min_value=0, max_value=LAST_HEADER_ROW, allow_null=True, default=None, help_text=hint
    )


class TaxonomyLeafSerializer(serializers.Serializer):
    code = _text()
    ancestors = serializers.ListField(
        child=_text(), max_length=MOST_LEVELS, default=list, help_text="Their labels, from the root down."
    )

    def get_fields(self) -> dict[str, serializers.Field]:
        # Declared here because `label` is also an attribute of every serializer.
        return super().get_fields() | {"label": _text()}


class TaxonomySerializer(serializers.ModelSerializer):
    class Meta:
        model = Taxonomy
        fields = ["id", "name", "size", "credit", "created_at"]


class TaxonomyDetailSerializer(TaxonomySerializer):
    leaves = TaxonomyLeafSerializer(many=True, source="items")

    class Meta(TaxonomySerializer.Meta):
        fields = [*TaxonomySerializer.Meta.fields, "leaves"]


class NewTaxonomySerializer(serializers.Serializer):
    name = serializers.CharField(max_length=LONGEST_NAME)
    leaves = serializers.ListField(child=TaxonomyLeafSerializer(), min_length=1, max_length=MOST_ROWS)


class TaxonomyFileSerializer(serializers.Serializer):
    file = serializers.FileField(help_text=f"{FORMATS}.")
    map = _column_map()
    header_row = _header_row()
    dry_run = serializers.BooleanField(default=False, help_text="Store nothing, and answer 200 with the leaves.")
    name = serializers.CharField(
        max_length=LONGEST_NAME, default="", allow_blank=True, help_text="Default: the file's."
    )


class FileReadingSerializer(serializers.Serializer):
    columns = serializers.DictField(
        source="mapping", child=serializers.ListField(child=serializers.CharField()), help_text="By field."
    )
    notes = serializers.ListField(child=serializers.CharField(), help_text="Guesses, and rows that are no leaves.")


class StoredFileSerializer(FileReadingSerializer, TaxonomySerializer):
    class Meta(TaxonomySerializer.Meta):
        fields = [*TaxonomySerializer.Meta.fields, "columns", "notes"]


class FilePreviewSerializer(FileReadingSerializer):
    leaves = TaxonomyLeafSerializer(many=True)


class MatchingSerializer(serializers.ModelSerializer):
    source_taxonomy = TaxonomySerializer(source="source")
    target_taxonomy = TaxonomySerializer(source="target")
    counts = serializers.SerializerMethodField(help_text="Leaves by decision. While some are `pending`, ask again.")
    model = serializers.IntegerField(source="model_version_id", allow_null=True)

    class Meta:
        model = Matching
        fields = ["id", "source_taxonomy", "target_taxonomy", "scoring", "counts", "threshold", "model", "created_at"]

    @extend_schema_field(serializers.DictField(child=serializers.IntegerField()))
    def get_counts(self, matching: Matching) -> dict[str, int]:
        return matching.counts or dict.fromkeys(State.values, 0) | {State.PENDING.value: matching.source.size}


class NewMatchingSerializer(serializers.Serializer):
    source_taxonomy = IdField()
    target_taxonomy = IdField()
    scoring = serializers.ChoiceField(Matching.Scoring.values, required=False, help_text="`blend` for a new matching.")


class MappingFileSerializer(serializers.Serializer):
    file = serializers.FileField(help_text="`source_code` and `target_code` columns, or an export.")
    dry_run = serializers.BooleanField(default=False, help_text="Say what would change, and store nothing.")
    replace = serializers.BooleanField(default=False, help_text="Also replace what people decided otherwise.")


class MappingImportSerializer(serializers.ModelSerializer):
    id = serializers.IntegerField(allow_null=True, help_text="Undoes the import. Null in a dry run.")
    user = serializers.CharField(allow_null=True)
    counts = serializers.DictField(
        child=serializers.IntegerField(),
        help_text="Leaves `added`, `changed`, `unchanged` and in `conflicts`, and rows `left_out`.",
    )

    class Meta:
        model = MappingImport
        fields = ["id", "name", "user", "counts", "replaced", "applied_at", "undone_at"]


class MappingImportsSerializer(serializers.Serializer):
    results = MappingImportSerializer(many=True)


class MappingDifferenceSerializer(serializers.Serializer):
    source_code = serializers.CharField()
    effect = serializers.ChoiceField([Effect.CHANGED.value, Effect.CONFLICT.value])
    before = serializers.ListField(child=serializers.CharField())
    decided_by = serializers.CharField(allow_null=True)
    in_file = serializers.ListField(child=serializers.CharField())


class ImportedMatchingSerializer(MatchingSerializer):
    mapping = MappingImportSerializer()
    differences = MappingDifferenceSerializer(many=True)

    class Meta(MatchingSerializer.Meta):
        fields = [*MatchingSerializer.Meta.fields, "mapping", "differences"]


class FilePairSerializer(serializers.Serializer):
    source_file = serializers.FileField()
    target_file = serializers.FileField()
    source_map = _column_map()
    target_map = _column_map()
    source_header_row = _header_row()
    target_header_row = _header_row()
    scoring = serializers.ChoiceField(Matching.Scoring.values, default=Matching.Scoring.BLEND.value)


class LeafSuggestionSerializer(serializers.Serializer):
    code = serializers.CharField()
    score = serializers.FloatField()

    def get_fields(self) -> dict[str, serializers.Field]:
        return super().get_fields() | {"label": serializers.CharField()}


class LeafRowSerializer(serializers.Serializer):
    id = serializers.CharField(help_text="The source leaf's code.")
    title = serializers.CharField(help_text="The source leaf's label.")
    code = serializers.CharField(allow_null=True, help_text="The match; under `review`, only the first suggestion.")
    correctness = serializers.FloatField(help_text="The probability that the first suggestion is right.")
    decision = serializers.ChoiceField(State.values)
    model = serializers.IntegerField(allow_null=True)
    suggestions = LeafSuggestionSerializer(many=True)

    def get_fields(self) -> dict[str, serializers.Field]:
        return super().get_fields() | {"label": serializers.CharField(allow_null=True)}


class LeafRowsSerializer(serializers.Serializer):
    results = LeafRowSerializer(many=True)
    notes = serializers.ListField(child=serializers.CharField(), help_text="The columns used, and how files were read.")


class StoredLeafRowSerializer(LeafRowSerializer):
    other_codes = serializers.ListField(child=serializers.CharField(), help_text="Where several targets are right.")
    other_labels = serializers.ListField(child=serializers.CharField())
    token = serializers.UUIDField(allow_null=True, help_text="That of the leaf's decision, if it has one.")
    decided_by = serializers.CharField(allow_null=True)


class StoredLeafRowsSerializer(serializers.Serializer):
    results = StoredLeafRowSerializer(many=True)


class LeafFilterSerializer(serializers.Serializer):
    decision = serializers.ChoiceField(State.values, required=False)


class MatchingExportSerializer(serializers.Serializer):
    format = serializers.ChoiceField(list(CONTENT_TYPES), default="csv")


class LeafChoiceSerializer(serializers.Serializer):
    source_code = _text()
    target_code = _text(allow_null=True, help_text="Null for no equivalent.")
    token = serializers.UUIDField(required=False, help_text="Send one of your own to make a retry harmless.")
    replaces = serializers.UUIDField(
        required=False,
        allow_null=True,
        help_text="The leaf's `token` as you read it, even if null. If it has been decided since, the answer is 409.",
    )


class LeafReceiptSerializer(serializers.Serializer):
    token = serializers.UUIDField(help_text="Undoes the decision.")
    leaf = StoredLeafRowSerializer()
