"""Reads a context folder."""

import json
from functools import cached_property

import yaml

from codegenie_schemas.catalog import raw_file_name


class Context:
    def __init__(self, folder, root=None):
        self.folder, self.root = folder, root

    @cached_property
    def yaml(self):
        return yaml.safe_load((self.folder / "repo-context.yaml").read_text())

    @property
    def report(self):
        return (self.folder / "CONTEXT_REPORT.md").read_text()

    def raw(self, probe):
        return json.loads((self.folder / "raw" / raw_file_name(probe)).read_bytes())

    def status(self, probe):
        return self.raw("envelope")["probes"][probe]

    def warnings(self, probe):
        """Each as (code, path, line)."""
        return [(warning["code"], warning["path"], warning["line"]) for warning in self.status(probe)["warnings"]]

    def edges(self):
        return {(edge["from"], edge["to"]) for edge in self.raw("import_graph")["edges"]}

    def files(self):
        """The bytes of all that must be the same for the same input."""
        paths = {str(path.relative_to(self.folder)): path for path in self.folder.rglob("*") if path.is_file()}
        return {
            name: path.read_bytes()
            for name, path in sorted(paths.items())
            if not name.startswith(("runs/", ".gitignore"))
        }

    def holds(self, text):
        return any(text.encode() in content for content in self.files().values())
