import pytest

from categorizer import engine, forgetting
from categorizer.models import ModelData, ModelVersion
from categorizer.recalls import Criteria, start_recall
from categorizer.threshold import activate_version
from categorizer.training import request_training, train_version
from categorizer.versions import active_version, model_of
from offers.deletion import delete_import, delete_offers
from offers.exports import export_own_file
from offers.models import Offer
from offers.records import OfferText
from ontology.editions import activate_edition, store_edition
from romulus.background.upkeep import request_upkeep
from romulus.errors import UserError
from tests.factories import JOBS, finish_runs, small_edition
from tests.offers.files import BAKER, MASON, imported, row

pytestmark = pytest.mark.usefixtures("edition")
SECRET = OfferText("Zorglub kwyjibo", "Zorglub kwyjibo.")


@pytest.fixture
def secret():
    imported([row(code, text, code=code) for code, text in JOBS.items()], "kept.csv", validated=True)
    return imported([row("secret", SECRET, code="M1203")], "secret.csv", validated=True)


def remembering():
    """The stored versions that know what the secret words mean."""
    numbers = ModelData.objects.values_list("pk", flat=True)
    return [number for number in numbers if model_of(number).predict([SECRET])[0].code == "M1203"]


def during_training(monkeypatch, event):
    train = engine.train

    def disturbed(*args, **kwargs):
        monkeypatch.setattr(engine, "train", train)
        event()
        return train(*args, **kwargs)

    monkeypatch.setattr(engine, "train", disturbed)


def test_deleting_an_import_erases_the_versions_that_learned_from_it(secret, client_as):
    default, taught = active_version(), train_version(ranker="full")
    assert remembering() == [taught.pk]
    delete_import(secret)
    finish_runs()
    assert remembering() == []
    assert (active_version().validations, active_version().outcome) == (len(JOBS), "replacing")
    with pytest.raises(UserError, match="was erased"):
        activate_version(taught)
    assert client_as("admin").get("/dashboard/models/").text.count(">erased<") == 1
    activate_version(default)


def test_a_text_deleted_during_a_training_is_forgotten_too(secret, monkeypatch):
    during_training(monkeypatch, lambda: (delete_offers([secret.offers.get().pk]), finish_runs()))
    train_version(ranker="full")
    finish_runs()
    assert remembering() == []


def test_deleting_what_no_version_learned_trains_nothing(secret):
    delete_import(secret)
    finish_runs()
    assert ModelVersion.objects.count() == ModelData.objects.count() == 1


def test_old_versions_are_pruned_but_never_the_one_in_use(secret, monkeypatch):
    monkeypatch.setattr(forgetting, "KEPT_VERSIONS", 1)
    first, _, last = active_version(), train_version(ranker="paper"), train_version(ranker="paper")
    activate_version(first)
    request_upkeep()
    finish_runs()
    assert set(ModelData.objects.values_list("pk", flat=True)) == {first.pk, last.pk}


def test_an_edition_loaded_during_a_training_is_trained_too(secret, monkeypatch):
    newer = store_edition(small_edition(version="newer"))
    during_training(monkeypatch, lambda: activate_edition(newer))
    request_training()
    finish_runs()
    assert ModelVersion.objects.filter(edition=newer, validations=len(JOBS) + 1).exists()


def test_a_recall_reaches_the_rows_whose_text_was_replaced(person):
    first = imported([row("1", BAKER)])
    imported([row("1", MASON)])
    start_recall(Criteria(code="D1102", up_to=1, origin=first.pk), person("admin"))
    assert [found["romulus_decision"] for found in export_own_file(first).rows] == ["review"]
    assert Offer.objects.get().status == "auto"
