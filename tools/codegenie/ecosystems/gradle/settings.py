"""settings.gradle: the projects of one build, and its catalogs."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from codegenie import sdk
from codegenie.ecosystems.gradle.catalog import Catalogs
from codegenie.ecosystems.gradle.script import Statement, Values, variables
from codegenie.ecosystems.reading import Reading
from codegenie.sdk.paths import ROOT, ancestors, folder_of, join
from codegenie.syntax import braced_scripts


@dataclass
class Build:
    root: str
    name: str | None = None
    folders: dict[str, str] = field(default_factory=dict)  # By project path, such as ":services:api".
    catalogs: Catalogs = field(default_factory=Catalogs)

    def by_accessor(self, accessor: str) -> str | None:
        """The project path for `projects.coreUtil`."""
        wanted = accessor.removeprefix("projects").lower()
        return next(
            (path for path in self.folders if re.sub("[-_]", "", path).replace(":", ".").lower() == wanted), None
        )


def absolute(project_path: str) -> str:
    return ":" + project_path.removeprefix(":")


def _add_projects(reading: Reading, build: Build, path: str, statement: Statement, values: Values) -> None:
    if statement.word == "include":
        for argument in braced_scripts.arguments(statement.arguments)[0]:
            project = values.of(argument)
            if project is None:
                reading.warn_unknown("An included project", path, statement.line)
            elif folder := join(build.root, project.removeprefix(":").replace(":", "/")):
                build.folders[absolute(project)] = folder
    elif statement.word == "project" and any(token.text == "projectDir" for token in statement.tokens):
        texts = [token.text for token in braced_scripts.strings(statement.tokens)]
        relative = values.expand(texts[-1]) if len(texts) == 2 else None
        if relative and (folder := join(build.root, relative)):
            build.folders[absolute(texts[0])] = folder


def _add_catalog_entry(tables: dict[str, dict[str, Any]], statement: Statement, values: Values) -> None:
    """Puts an entry that the script declares into the shape that it has in a TOML catalog."""
    words = {token.text for token in statement.tokens if token.kind == "word"}
    match statement.word, [values.expand(token.text) for token in braced_scripts.strings(statement.tokens)]:
        case "version", [str(alias), version]:
            tables["versions"][alias] = version
        case "library", [str(alias), str(coordinates)]:
            tables["libraries"][alias] = coordinates
        case "library", [str(alias), str(group), str(name), *rest]:
            given = next(iter(rest), None)
            is_reference = any(word.endswith("versionRef") for word in words)
            tables["libraries"][alias] = {
                "module": f"{group}:{name}",
                "version": {"ref": given} if is_reference else given,
            }
        case "bundle", [str(alias), *members]:
            tables["bundles"][alias] = members


def read_build(reading: Reading, root: str, path: str, statements: list[Statement]) -> Build:
    known = variables(statements) | {"rootDir": ".", "settingsDir": "."}
    values = Values(known)
    build = Build(root, values.expand(known.get("rootProject.name")), {":": root})
    catalogs = {"libs": "gradle/libs.versions.toml"}
    declared: dict[str, dict[str, dict[str, Any]]] = defaultdict(lambda: defaultdict(dict))
    name = ""
    for statement in statements:
        _add_projects(reading, build, path, statement, values)
        first = next(braced_scripts.strings(statement.arguments), None)
        if statement.blocks[-1:] == ("versionCatalogs",):
            name = first.text if first else statement.word
        elif "versionCatalogs" in statement.blocks and statement.word == "from" and first:
            catalogs[name] = values.expand(first.text) or ""
        elif statement.blocks[-2:-1] == ("versionCatalogs",):
            _add_catalog_entry(declared[name], statement, values)
    for project in list(build.folders):  # Including :a:b includes :a.
        for folder in ancestors(project.strip(":").replace(":", "/") or ROOT):
            for script in reading.present(join(root, folder) or root, "build.gradle", "build.gradle.kts"):
                build.folders.setdefault(absolute(folder.replace("/", ":").strip(".")), folder_of(script))
    for name, relative in catalogs.items():
        for catalog in reading.parse_each(reading.files_in(root, relative), sdk.SourceFile.toml).values():
            build.catalogs.add(name, catalog)
    for name, tables in declared.items():
        build.catalogs.add(name, sdk.Node(dict(tables)))
    return build
