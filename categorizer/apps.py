"""Registers the categorizer's background work and what sets it off."""

from django.apps import AppConfig


class CategorizerConfig(AppConfig):
    name = "categorizer"

    def ready(self) -> None:
        from categorizer import triggers  # noqa: F401
        from ontology.providers import PROVIDERS
        from romulus.background.runs import KINDS, RunKind

        PROVIDERS["title_ranker"] = "categorizer.titles.TitleCategorizer"
        KINDS["score"] = RunKind("categorizer.routing.score_batch", "categorizer.routing.fail_batch", keep=False)
        KINDS["rescore"] = RunKind("categorizer.scheduling.split_queue", keep=False)
        KINDS["forget"] = RunKind("categorizer.forgetting.run_forgetting", keep=False)
        KINDS["refile"] = RunKind("categorizer.rules.run_refiling")
        KINDS["train"] = RunKind("categorizer.training.run_training")
        KINDS["certify"] = RunKind("categorizer.threshold.run_check", keep=False)
