"""A Python manifest as its own file has it, before its neighbours are known."""

from dataclasses import dataclass, field

from codegenie import sdk
from codegenie.ecosystems.pypi import requirement
from codegenie_schemas.slices.manifests import Dependency, Manager, Scope


@dataclass
class Draft:
    probe: sdk.Probe
    path: str
    folder: str
    manager: Manager | None = None
    manager_version: str | None = None
    name: str | None = None
    version: str | None = None
    description: str | None = None
    python: str | None = None
    scripts: dict[str, str] = field(default_factory=dict)
    plugins: list[str] = field(default_factory=list)
    dependencies: list[Dependency] = field(default_factory=list)
    roots: list[str] = field(default_factory=list)  # The folders in which its packages are found, as written.
    package_folders: dict[str, str] = field(default_factory=dict)  # setuptools' `package_dir`.

    def require(
        self,
        text: str,
        scope: Scope,
        line: int | None,
        group: str | None = None,
        declared_in: str | None = None,
        indirect: bool = False,
    ) -> None:
        dependency = requirement.parse(text, self.folder, scope, line)
        if dependency is None:
            message = "Expected a requirement that names its package; skipped"
            self.probe.warn("parse_error", message, declared_in or self.path, line)
        else:
            details = {"group": group, "declared_in": declared_in, "indirect": indirect}
            self.dependencies.append(dependency.model_copy(update=details))

    def require_table(self, table: sdk.Node, scope: Scope, group: str | None = None) -> None:
        for name, entry in table.items():
            if name != "python":
                found = requirement.from_table(name, entry, self.folder, scope)
                self.dependencies += [dependency.model_copy(update={"group": group}) for dependency in found]
