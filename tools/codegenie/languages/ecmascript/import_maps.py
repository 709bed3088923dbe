"""Deno's import maps, in `deno.json` or in the file that it names."""

from codegenie import sdk
from codegenie.sdk.paths import ROOT, ancestors, join


class ImportMaps:
    def __init__(self, probe: sdk.Probe) -> None:
        # By the folder that it governs: the folder that its paths start from, and its entries.
        self._maps: dict[str, tuple[str, dict[str, str]]] = {}
        self._members: dict[str, str] = {}
        for file in probe.files:
            if file.name in ("deno.json", "deno.jsonc"):
                with probe.reading(file):
                    self._read(probe, file)

    def _read(self, probe: sdk.Probe, file: sdk.SourceFile) -> None:
        config = file.jsonc()
        if name := config["name"].text:
            exports = config["exports"]
            for subpath, target in ({".": exports.text} if exports.text else exports.text_items()).items():
                self._members[name + subpath.removeprefix(".")] = join(file.folder, target) or ""
        named = config["importMap"].text
        source = probe.referenced(join(file.folder, named), file) if named else file
        self._maps[file.folder] = source.folder, source.jsonc()["imports"].text_items()

    def mapped(self, specifier: str, importer: str) -> tuple[str, str] | None:
        """The folder to start from, and the specifier that takes this one's place."""
        for folder in ancestors(importer) if self._maps else ():
            base, entries = self._maps.get(folder, (folder, {}))
            for key in sorted(entries, key=len, reverse=True):
                is_package = entries[key].startswith(("npm:", "jsr:")) and specifier.startswith(f"{key}/")
                if specifier == key or (key.endswith("/") and specifier.startswith(key)) or is_package:
                    return base, entries[key] + specifier[len(key) :]
        return (ROOT, f"./{self._members[specifier]}") if specifier in self._members else None
