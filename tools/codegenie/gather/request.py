"""What a gather asks Bazel for, as the files of its workspace."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from codegenie.sources.history import history_json
from codegenie.sources.listing import list_files
from codegenie.sources.shards import listing_json

_LOAD = 'load("@rules_codegenie//rules:defs.bzl", "monorepo_context", "repo_context")\n'
_PER_TARGET = """monorepo_context(name = "monorepo_context", all_packages = True, tags = ["manual"])
filegroup(name = "parts", srcs = [":monorepo_context"], output_group = "parts")
"""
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

    def _build_file(self) -> str:
        fetched = {f"@{download.repository}//file": download.group for download in self.downloads}
        context = _call("repo_context", self.attributes | ({"extra_inputs": fetched} if fetched else {}))
        return _LOAD + context + (_PER_TARGET if self.per_target else "")

    def output_folders(self, bazel_bin: Path) -> list[Path]:
        """The context is these, laid over each other."""
        parts = sorted(bazel_bin.glob("monorepo_context.parts/*")) if self.per_target else []
        return [bazel_bin / "repo_context", *parts]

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
        return {
            "BUILD.bazel": self._build_file().encode(),
            "listing.json": listing_json(listing),
            "history.json": history_json(listing, self.index_commits),
        }


def _call(rule: str, attributes: dict[str, object]) -> str:
    arguments = ", ".join(f"{name} = {_starlark(value)}" for name, value in {"name": rule, **attributes}.items())
    return f"{rule}({arguments})\n"


def _starlark(value: object) -> str:
    """JSON's strings, numbers, lists and mappings are Starlark's too, so text stays text."""
    return repr(value) if isinstance(value, bool) else json.dumps(value, ensure_ascii=False)
