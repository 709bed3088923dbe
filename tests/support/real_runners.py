"""Installs other projects' programs for the tests, once, into the cache."""

import shutil
import subprocess
import sys
from pathlib import Path

from codegenie.bazel.install import conda_program
from codegenie.bazel.locations import cache_folder
from tests.support.declarations import CHECKOUT

FOLDER = cache_folder() / "test-tools"


def conda_package(package, program):
    """The folder of the program: the machine's own, if it has one that runs and no version is asked for."""
    prefix = FOLDER / package.replace("=", "-")
    found = shutil.which(program) if "=" not in package else None
    if found and subprocess.run([found, "version"], capture_output=True, check=False).returncode == 0:
        return Path(found).parent
    if not (prefix / "bin" / program).exists():
        options = ["--yes", "--quiet", "--prefix", prefix, "--override-channels", "--channel", "conda-forge"]
        subprocess.run([conda_program(), "create", *options, package], check=True, capture_output=True)
    return prefix / "bin"


def npm_packages(*packages):
    """Their `node_modules`."""
    prefix = FOLDER / "-".join(packages)
    if not (prefix / "node_modules/.package-lock.json").exists():
        subprocess.run(["npm", "install", "--silent", "--ignore-scripts", "--prefix", prefix, *packages], check=True)
    return prefix / "node_modules"


def javascript_runners():
    return npm_packages("jest@29.7.0", "vitest@3.2.4")


def actionlint():
    return conda_package("actionlint=1.7.12", "actionlint") / "actionlint"


def pip_install(environment, *arguments):
    """Into a virtual environment, which is made if need be. It borrows this one's pip, which saves seconds."""
    if not environment.exists():
        subprocess.run([sys.executable, "-m", "venv", "--without-pip", environment], check=True)
    pip = [sys.executable, "-m", "pip", "--python", environment / "bin/python"]
    subprocess.run([*pip, "install", "--quiet", "--no-compile", *arguments], check=True)


def buildgrid():
    """The folder of its programs."""
    lock, prefix = CHECKOUT / "tests/integration/remote/buildgrid.txt", FOLDER / "buildgrid"
    if not (prefix / lock.name).exists() or (prefix / lock.name).read_bytes() != lock.read_bytes():
        shutil.rmtree(prefix, ignore_errors=True)
        pip_install(prefix, "--require-hashes", "--no-deps", "-r", lock)
        shutil.copy(lock, prefix)
    return prefix / "bin"


def unpacked_wheels():
    """A `--repo_contents_cache` for the tests' Bazel servers, so that only the first installs the actions' wheels."""
    (folder := FOLDER / "repo-contents").mkdir(parents=True, exist_ok=True)
    return folder
