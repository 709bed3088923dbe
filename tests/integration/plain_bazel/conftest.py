import pytest

from tests.support.consumer import Consumer


@pytest.fixture(scope="package")
def consumer(tmp_path_factory, bazel):
    module = Consumer(tmp_path_factory.mktemp("consumer"), bazel)
    yield module
    module.bazel("shutdown")
