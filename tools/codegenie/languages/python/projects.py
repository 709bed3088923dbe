"""Python projects: the folders that each puts on the import path, and the distributions that it depends on."""

from dataclasses import dataclass, field

from codegenie import sdk
from codegenie.ecosystems.pypi import requirements_file, setuptools_files, toml_manifests
from codegenie.ecosystems.pypi.draft import Draft
from codegenie.ecosystems.pypi.requirement import normalized
from codegenie.languages.python.testing.pytest_settings import table_of
from codegenie.sdk.paths import join

_MAY_CONFIGURE_PYTEST = ("pyproject.toml", "setup.cfg", "pytest.ini", "tox.ini")


@dataclass
class Project:
    name: str = ""
    is_installable: bool = False
    roots: list[str] = field(default_factory=list)
    renamed: dict[str, str] = field(default_factory=dict)  # A package whose folder has another name.
    dependencies: set[str] = field(default_factory=set)
    required_folders: list[str] = field(default_factory=list)  # As in `-e ../common`.

    def add_roots(self, folder: str, roots: list[str]) -> None:
        self.roots += filter(None, (join(folder, root) for root in roots))

    def add(self, draft: Draft, file: sdk.SourceFile) -> None:
        self.name = self.name or normalized(draft.name or "")
        self.is_installable |= bool(draft.name) or file.name == "setup.py"
        for package, folder in draft.package_folders.items():
            if not package:
                self.add_roots(file.folder, [folder])
            elif place := join(file.folder, folder):
                self.renamed[package] = place
        self.add_roots(file.folder, draft.roots)
        for dependency in draft.dependencies:
            self.dependencies.add(dependency.name)
            if dependency.folder:
                self.required_folders.append(dependency.folder)


def _draft(probe: sdk.Probe, file: sdk.SourceFile) -> Draft | None:
    match file.name:
        case "pyproject.toml":
            return toml_manifests.read_pyproject(probe, file, file.toml())
        case "setup.cfg":
            return setuptools_files.read_cfg(probe, file)
        case "setup.py":
            return setuptools_files.read_py(probe, file)
    return requirements_file.read(probe, file) if requirements_file.is_requirements_file(file.path) else None


def read_projects(probe: sdk.Probe) -> dict[str, Project]:
    projects: dict[str, Project] = {}
    quiet = probe.without_warnings()  # A requirement that cannot be known is for the probe `manifests` to report.
    for file in probe.files:
        with probe.reading(file):
            if file.name in _MAY_CONFIGURE_PYTEST:
                projects.setdefault(file.folder, Project())
            if draft := _draft(quiet, file):
                projects.setdefault(file.folder, Project()).add(draft, file)
            if file.name in _MAY_CONFIGURE_PYTEST:
                projects[file.folder].add_roots(file.folder, (table_of(file) or {}).get("pythonpath", []))
    for project in projects.values():
        project.dependencies.update(projects[folder].name for folder in project.required_folders if folder in projects)
        project.dependencies.discard("")
    return projects
