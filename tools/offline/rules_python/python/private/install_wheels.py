"""Unpacks hash-locked wheels into the current folder, one Bazel package each.

Usage: install_wheels.py REQUIREMENTS
"""

import compileall
import email
import hashlib
import importlib.util
import re
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from py_compile import PycInvalidationMode

BUILD = """load("@rules_python//python/private:rules.bzl", "wheel")

wheel(name = {name!r}, key = "site.key", site = "site", deps = {deps!r}, visibility = ["//visibility:public"])
"""


def package_name(text: str) -> str:
    return re.sub(r"[-_.]+", "_", re.split(r"[^\w.-]", text)[0]).lower()


def pip_command() -> list[str]:
    """An environment made by uv or pipx has no pip, but Python carries one."""
    if importlib.util.find_spec("pip"):
        return [sys.executable, "-I", "-m", "pip"]
    carried = [
        *Path(sysconfig.get_path("stdlib")).glob("ensurepip/_bundled/pip-*.whl"),
        *Path("/usr/share/python-wheels").glob("pip-*.whl"),
    ]
    if not carried:
        sys.exit(f"{sys.executable} has no pip\nhint: install it, as with `apt-get install python3-pip`")
    return [sys.executable, "-I", str(carried[0] / "pip")]


def unpack(wheel: Path, package: Path, installed: set[str]) -> None:
    site = package / "site"
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(site)
    # With no time in it, the bytecode is the same on every machine, and still valid on a remote executor.
    compileall.compile_dir(
        site, quiet=2, rx=re.compile("/tests/"), invalidation_mode=PycInvalidationMode.UNCHECKED_HASH
    )
    metadata = email.message_from_bytes(next(site.glob("*.dist-info/METADATA")).read_bytes())
    required = {package_name(line) for line in metadata.get_all("Requires-Dist", []) if "extra ==" not in line}
    deps = [f"//{name}" for name in sorted(required & installed)]
    (package / "site.key").write_text(f"{wheel.name} {hashlib.sha256(wheel.read_bytes()).hexdigest()}\n")
    (package / "BUILD.bazel").write_text(BUILD.format(name=package.name, deps=deps))


def main(requirements: str) -> None:
    with tempfile.TemporaryDirectory() as downloads:
        options = ["--quiet", "--require-hashes", "--no-deps", "--only-binary=:all:", "--dest", downloads]
        if subprocess.run([*pip_command(), "download", *options, "-r", requirements], check=False).returncode:
            sys.exit(f"pip could not download the wheels in {requirements}")
        wheels = {package_name(wheel.name.partition("-")[0]): wheel for wheel in Path(downloads).iterdir()}
        with ProcessPoolExecutor() as pool:
            list(pool.map(partial(unpack, installed=set(wheels)), wheels.values(), map(Path, wheels)))


if __name__ == "__main__":
    main(sys.argv[1])
