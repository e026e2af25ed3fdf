import pytest

from tests.compatibility.record import RELEASES


@pytest.fixture(params=sorted(RELEASES.iterdir()), ids=lambda folder: f"version {folder.name}")
def release(request):
    return request.param
