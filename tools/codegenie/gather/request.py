"""What a gather asks Bazel for, as the files of its workspace."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from codegenie.sources.history import history_json
from codegenie.sources.listing import list_files
from codegenie.sources.shards import listing_json

_LOAD = 'load("@rules_codegenie//rules:defs.bzl", "monorepo_context", "repo_context")\n'
_USE_HTTP_FILE = 'http_file = use_repo_rule("@bazel_tools//tools/build_defs/repo:http.bzl", "http_file")\n'


class Download(NamedTuple):
    """A file that Bazel fetches, and checks against its hash."""

    group: str
    url: str
    sha256: str
    path: str

    @property
    def repository(self) -> str:
        return f"download_{self.sha256[:16]}"

    def declaration(self) -> str:
        attributes = {"urls": [self.url], "sha256": self.sha256, "downloaded_file_path": self.path}
        return _call("http_file", {"name": self.repository, **attributes})


@dataclass
class Request:
    """Each module in `inputs/` adds what its options ask for."""

    root: Path
    attributes: dict[str, object] = field(default_factory=dict)  # Of the `repo_context` target.
    folders: list[tuple[str, Path]] = field(default_factory=list)  # Files and folders elsewhere, each with its group.
    index_commits: list[str] = field(default_factory=list)  # Of prebuilt indexes that the config does not name.
    downloads: list[Download] = field(default_factory=list)
    bazel_flags: list[str] = field(default_factory=list)
    per_target: bool = False

    def targets(self) -> dict[str, dict[str, object]]:
        """Each target's attributes, by the name that it shares with its rule."""
        per_target: dict[str, dict[str, object]] = (
            {"monorepo_context": {"all_packages": True}} if self.per_target else {}
        )
        fetched = {f"@{download.repository}//file": download.group for download in self.downloads}
        return {"repo_context": self.attributes | ({"extra_inputs": fetched} if fetched else {}), **per_target}

    def module_additions(self) -> str:
        return _USE_HTTP_FILE + "".join(map(Download.declaration, self.downloads)) if self.downloads else ""

    def outside_folders(self, output_base: Path) -> dict[str, list[str]]:
        """For each group, the folders that the rest of a path `@GROUP/REST` may start from."""
        starts: dict[str, list[str]] = {}
        for name, location in self.folders:
            group, *inner = name.split("/")
            folder = location.parent if location.is_file() else location
            if not inner or folder.parts[-len(inner) :] == tuple(inner):
                starts.setdefault(group, []).append(str(folder.parents[len(inner) - 1] if inner else folder))
        for download in self.downloads:
            starts.setdefault(download.group, []).extend(
                map(str, output_base.glob(f"external/*+{download.repository}"))
            )
        return {group: list(dict.fromkeys(folders)) for group, folders in starts.items()}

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
