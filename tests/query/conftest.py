import pytest

from codegenie.query import Context
from tests.support.publishing import publish_gather
from tests.support.shop import indexed_shop


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    monkeypatch.setenv("CODEGENIE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("CODEGENIE_HOME", str(tmp_path / "home"))


@pytest.fixture
def ask(gather):
    """As `gather`, but returns the query layer's `Context`, which also has the repository's `root`."""

    def run(files, *probes, **options):
        gathered = gather(files, *probes, **options)
        context = Context(publish_gather(gathered))
        context.root = gathered.root
        return context

    return run


@pytest.fixture
def shop(ask, tmp_path):
    return ask(indexed_shop(tmp_path / "shop"))
