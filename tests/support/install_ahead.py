"""Installs what the integration tests would otherwise install as they go. `.ci/run` runs it beside the unit tests."""

from concurrent.futures import ThreadPoolExecutor

from codegenie.bazel.install import find_or_install_bazel
from codegenie.toolbox.catalog import PINNED
from tests.support.real_projects import ARCHIVES, archive
from tests.support.real_renderers import install_renderers
from tests.support.real_runners import actionlint, buildgrid, conda_package, javascript_runners
from tests.support.real_tools import real_tools


def install_pinned(installer):
    real_tools(*(name for name, pin in PINNED.items() if pin.installer == installer))


def from_pypi():
    install_pinned("pip")
    buildgrid()
    for name in ARCHIVES:
        archive(name)


def from_npm_and_conda():
    """conda comes last, when tools/lint has finished with it."""
    install_pinned("npm")
    javascript_runners()
    find_or_install_bazel()
    install_pinned("conda")
    install_renderers()
    actionlint()
    conda_package("go-nocgo", "go")
    conda_package("rust", "cargo")


if __name__ == "__main__":
    with ThreadPoolExecutor() as pool:
        for installing in [pool.submit(from_pypi), pool.submit(from_npm_and_conda)]:
            installing.result()
