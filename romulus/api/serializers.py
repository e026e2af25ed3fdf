"""Fields and serializers that several apps need."""

from typing import Any

from rest_framework import serializers

from romulus.background.models import Run, Worker

LARGEST_ID = 2**63 - 1


class IdField(serializers.IntegerField):
    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=1, max_value=LARGEST_ID, **options)


class RawTextField(serializers.CharField):
    """Takes text as it was scraped, NUL characters included, for a caller that cleans it."""

    def __init__(self, *, max_length: int) -> None:
        super().__init__(max_length=max_length, allow_blank=True, allow_null=True, required=False)
        self.validators = [check for check in self.validators if hasattr(check, "limit_value")]


class RunSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    state = serializers.ChoiceField(Run.State.values)
    progress = serializers.FloatField(help_text="From 0 to 1.")
    error = serializers.CharField()
    no_worker = serializers.SerializerMethodField(help_text="It cannot advance until a worker is started.")
    created_at = serializers.DateTimeField()
    finished_at = serializers.DateTimeField(allow_null=True)

    def get_no_worker(self, run: Run) -> bool:
        return not run.finished and not Worker.objects.serve(run.queue)
