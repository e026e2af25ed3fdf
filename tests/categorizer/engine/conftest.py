import pytest

from categorizer.engine import RANKERS, train
from tests.categorizer.engine.examples import invented
from tests.factories import small_edition


@pytest.fixture(scope="session", params=RANKERS)
def model(request):
    return train(small_edition(), invented(40), ranker=request.param).model
