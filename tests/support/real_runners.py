"""Installs other projects' programs for the tests, once, into the cache."""

import shutil
import subprocess
from pathlib import Path

from codegenie.bazel.install import conda_program
from codegenie.bazel.locations import cache_folder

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
