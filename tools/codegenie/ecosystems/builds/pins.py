"""The versions that version managers' files ask for."""

import re
from collections import defaultdict
from collections.abc import Iterator

from codegenie import sdk
from codegenie.sdk.paths import ancestors
from codegenie_schemas.slices.build_system import Pin

_OF_ONE_TOOL = {
    ".nvmrc": "node",
    "runtime.txt": "python",
    ".bazelversion": "bazel",
    "rust-toolchain": "rust",
    **{f".{name}-version": name for name in ("bun", "go", "java", "node", "php", "python", "ruby", "swift")},
}
_OTHER_NAMES = {"nodejs": "node", "golang": "go", "dotnet-core": "dotnet"}


def _lines(file: sdk.SourceFile) -> Iterator[tuple[list[str], int]]:
    for line, raw in enumerate(file.text().split("\n"), start=1):
        if words := raw.partition("#")[0].replace("=", " ").split():
            yield words, line


def _entries(file: sdk.SourceFile) -> Iterator[tuple[str, str | None, int | None]]:
    if file.name == "global.json":
        version = file.jsonc()["sdk"]["version"]
        yield "dotnet", version.text, version.line
    elif file.name.endswith("mise.toml"):
        for name, entry in file.toml()["tools"].items():
            yield name, next(iter(entry.texts()), entry["version"].text), entry.line
    elif file.name.startswith("rust-toolchain") and "[toolchain]" in file.text():
        channel = file.toml()["toolchain"]["channel"]
        yield "rust", channel.text, channel.line
    elif file.name in (".tool-versions", ".sdkmanrc"):
        yield from ((words[0], words[1], line) for words, line in _lines(file) if words[1:])
    elif tool := _OF_ONE_TOOL.get(file.name):
        for words, line in list(_lines(file))[:1]:
            if file.name != "runtime.txt" or words[0].startswith("python-"):
                yield tool, re.sub(rf"^(?:{tool}-|v)(?=\d)", "", words[0]), line


class Pins:
    def __init__(self, probe: sdk.Probe) -> None:
        self._by_folder: dict[str, dict[str, Pin]] = defaultdict(dict)
        for file in probe.files:
            with probe.reading(file):
                for written, version, line in _entries(file):
                    if version:
                        name = _OTHER_NAMES.get(written, written)
                        pin = Pin(name=name, version=version, file=file.path, line=line)
                        self._by_folder[file.folder].setdefault(name, pin)

    def nearest(self, folder: str, name: str) -> Pin | None:
        folders = [folder, *ancestors(folder)]
        return next((pin for folder in folders if (pin := self._by_folder.get(folder, {}).get(name))), None)
