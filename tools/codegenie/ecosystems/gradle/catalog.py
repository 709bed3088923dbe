"""Version catalogs, such as gradle/libs.versions.toml."""

import re
from dataclasses import dataclass, field

from codegenie import sdk

Coordinates = tuple[str, str | None]


@dataclass
class Catalogs:
    """Each entry under the accessor that scripts use for it, such as `libs.jackson.databind`."""

    libraries: dict[str, list[Coordinates]] = field(default_factory=dict)
    plugins: dict[str, str] = field(default_factory=dict)
    versions: dict[str, str] = field(default_factory=dict)

    def add(self, name: str, root: sdk.Node) -> None:
        def accessor(alias: str) -> str:
            return f"{name}.{re.sub('[-_]', '.', alias)}"

        def version(node: sdk.Node) -> str | None:
            node = root["versions"][node["ref"].text or ""] if "ref" in node else node
            return node.text or node["strictly"].text or node["require"].text or node["prefer"].text

        for alias, entry in root["versions"].items():
            if text := version(entry):
                self.versions[accessor(f"versions.{alias}")] = text
        for alias, entry in root["libraries"].items():
            parts = (entry.text or entry["module"].text or f"{entry['group'].text}:{entry['name'].text}").split(":")
            self.libraries[accessor(alias)] = [
                (":".join(parts[:2]), parts[2] if parts[2:] else version(entry["version"]))
            ]
        for alias, entry in root["bundles"].items():
            bundled = [library for member in entry.texts() for library in self.libraries.get(accessor(member), [])]
            self.libraries[accessor(f"bundles.{alias}")] = bundled
        for alias, entry in root["plugins"].items():
            self.plugins[accessor(f"plugins.{alias}")] = (entry.text or entry["id"].text or "").partition(":")[0]

    def lookup(self, expression: str) -> list[Coordinates] | None:
        return self.libraries.get(re.sub(r"^(?:rootProject|project)\.|\.(?:get|asProvider)$", "", expression))
