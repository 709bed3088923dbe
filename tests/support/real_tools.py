"""The real scanners and indexers, installed once into the user's own cache."""

import json

from codegenie.toolbox import discovery
from codegenie.toolbox.catalog import PINNED, prefix_of
from codegenie.toolbox.discovery import Found
from codegenie.toolbox.install import install


def real_tools(*names):
    """Installs the pinned ones among them, and fails if another is not on PATH. The result serves as `tools=`."""
    found = {name: install(name) if name in PINNED else discovery.find(name) for name in names}
    assert all(found.values()), f"Install these with the system's package manager: {[n for n in found if not found[n]]}"
    return found


def fake_tool(path, script):
    """A shell script that stands for a tool, to show what becomes of output that the real one seldom gives."""
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    return Found("0.0", "fake", str(path))


def write_keys(folder, tools):
    """What `rules/private/tools_repo.bzl` writes, and `tools.bzl` then tells an action."""
    for name, found in tools.items():
        (folder / f"{name}.json").write_text(json.dumps(found._asdict()))
    return {name: {"key": str(folder / f"{name}.key")} for name in tools}


def own_tools(folder, *names):
    """The environment in which the `codegenie` command has just these pinned tools, in a folder that it may change."""
    (folder / "tools").mkdir(exist_ok=True)
    for name in real_tools(*names):
        (folder / "tools" / prefix_of(name).name).symlink_to(prefix_of(name))
    return {"CODEGENIE_TOOLS": str(folder / "tools")}
