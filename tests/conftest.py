import itertools
import os

import pytest
from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

from tests.support.in_process import gather_in_process
from tests.support.repository import write_files

# The same examples in every run. The fixtures that property tests use make a new folder for each call.
settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow, HealthCheck.large_base_example],
)
settings.load_profile("seeded")
# Hypothesis mixes in the literals of whatever modules are loaded, so a test's examples would depend on the tests before
# it. It has no setting for that.
assert providers._get_local_constants
providers._get_local_constants = lambda: providers._local_constants


def pytest_addoption(parser):
    parser.addoption("--update-golden", action="store_true", help="rewrite golden files and generated files")


@pytest.fixture
def gather(tmp_path):
    """`gather(files, "probe", ...)` runs those probes, or all, without Bazel, and returns the `Context`.

    `files` is a dict to write into a new folder, or a folder. `home` is the same for the user's own files.
    `tools`, as `real_tools(...)` returns them, selects the full profile.
    """
    numbers = itertools.count()

    def run(files, *probes, home=None, folders=None, tools=None, may_crash=False):
        base = tmp_path / f"gather-{next(numbers)}"
        root = write_files(base / "repo", files) if isinstance(files, dict) else files
        folders = {**(folders or {}), **({"home": write_files(base / "home", home)} if home else {})}
        context = gather_in_process(root, base / "scratch", probes, folders, "fast" if tools is None else "full", tools)
        for name, status in context.raw("envelope")["probes"].items():
            crashes = [warning for warning in status.get("warnings", []) if warning["code"] == "internal_error"]
            assert may_crash or (status["status"] != "failed" and not crashes), (name, status)
        return context

    return run


@pytest.fixture
def golden(request):
    """`golden(path, content)` compares a committed file with what it should hold."""

    def compare(path, content):
        if request.config.getoption("--update-golden"):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(content)
        repair = f"tools/test {os.path.relpath(request.node.path, request.config.rootpath)} --update-golden"
        assert path.exists() and path.read_text() == content, (
            f"{path.name} is out of date. If that is meant, run: {repair}"
        )

    return compare
