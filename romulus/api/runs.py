"""Background work as the API shows it."""

from rest_framework import serializers

from romulus.background.models import Run, Worker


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
