"""What a gather asks Bazel for, as the files of its workspace."""

import json
from dataclasses import dataclass, field
from pathlib import Path

from codegenie.sources.history import history_json
from codegenie.sources.listing import list_files
from codegenie.sources.shards import listing_json

_LOAD = 'load("@rules_codegenie//rules:defs.bzl", "monorepo_context", "repo_context")\n'


@dataclass
class Request:
    """Each module in `inputs/` adds what its options ask for."""

    root: Path
    attributes: dict[str, object] = field(default_factory=dict)  # Of the `repo_context` target.
    folders: list[tuple[str, Path]] = field(default_factory=list)  # Files and folders elsewhere, each with its group.
    index_commits: list[str] = field(default_factory=list)  # Of prebuilt indexes that the config does not name.
    bazel_flags: list[str] = field(default_factory=list)
    per_target: bool = False

    def targets(self) -> dict[str, dict[str, object]]:
        """Each target's attributes, by the name that it shares with its rule."""
        per_target: dict[str, dict[str, object]] = (
            {"monorepo_context": {"all_packages": True}} if self.per_target else {}
        )
        return {"repo_context": self.attributes, **per_target}

    def workspace_files(self) -> dict[str, bytes]:
        listing = list_files(self.root, self.folders)
        build = _LOAD + "".join(_call(rule, attributes) for rule, attributes in self.targets().items())
        return {
            "BUILD.bazel": build.encode(),
            "listing.json": listing_json(listing),
            "history.json": history_json(listing, self.index_commits),
        }


def _call(rule: str, attributes: dict[str, object]) -> str:
    arguments = ", ".join(f"{name} = {_starlark(value)}" for name, value in {"name": rule, **attributes}.items())
    return f"{rule}({arguments})\n"


def _starlark(value: object) -> str:
    """JSON's strings, numbers, lists and mappings are Starlark's too, so text stays text."""
    return repr(value) if isinstance(value, bool) else json.dumps(value, ensure_ascii=False)
