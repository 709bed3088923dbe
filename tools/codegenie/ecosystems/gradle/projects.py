"""build.gradle, build.gradle.kts and gradle.lockfile."""

import posixpath
import re
from collections.abc import Iterator

from codegenie import sdk
from codegenie.ecosystems import locks
from codegenie.ecosystems.gradle.dependencies import Declarations, is_declaration
from codegenie.ecosystems.gradle.script import Statement, Values, flatten, variables
from codegenie.ecosystems.gradle.settings import Build, absolute, read_build
from codegenie.ecosystems.reading import Reading
from codegenie.sdk.paths import ROOT, ancestors, name_of, nearest
from codegenie.syntax import braced_scripts
from codegenie_schemas.slices.manifests import Dependency, LockDifference, LockNotApplicable, Manifest, Workspace

_PROPERTY = re.compile(r"^[ \t]*([\w.-]+)[ \t]*[=:][ \t]*(.*)", re.MULTILINE)
_CONVENTION = re.compile(r"(?:^|/)src/main/(?:groovy|kotlin)/([^/]+)\.gradle(?:\.kts)?$")
_JAVA_SETTINGS = ("languageVersion", "jvmToolchain", "sourceCompatibility", "targetCompatibility")


def _parse_lock(text: str) -> locks.Lock:
    lock = locks.Lock("maven", "gradle")
    for line, raw in enumerate(text.split("\n"), start=1):
        match raw.partition("#")[0].partition("=")[0].strip().split(":"):
            case [group, artifact, version]:
                lock.packages.add((f"{group}:{artifact}", version))
            case ["" | "empty"]:
                pass
            case _:
                raise sdk.InputError("Expected group:artifact:version", line)
    return lock


def _java(statements: list[Statement], values: Values) -> str | None:
    for setting in _JAVA_SETTINGS:
        for statement in (statement for statement in statements if setting in statement.word.split(".")):
            tokens = statement.tokens[1:]
            while tokens and tokens[-1].is_group("("):
                tokens = tokens[-1].inside
            if tokens and (version := re.search(r"VERSION_([\d_]+)$", tokens[-1].text)):
                return version[1].replace("_", ".")
            if text := values.of(tokens[-1:]):
                return text
    return None


def _plugins(statements: list[Statement], build: Build) -> Iterator[str]:
    for statement in statements:
        first = next(iter(statement.arguments), None)
        if statement.word == "apply" and first and first.text == "plugin":
            yield statement.arguments[-1].text
        elif statement.blocks == ("plugins",) and not _is_unapplied(statement):
            prefix = "org.jetbrains.kotlin." if statement.word == "kotlin" else ""
            yield prefix + build.catalogs.plugins.get(first.text, first.text) if first else statement.word


def _is_unapplied(plugin: Statement) -> bool:
    return any(token.text == "false" for token in [plugin.tokens[-1], *plugin.tokens[-1].inside])


def _is_inherited(statement: Statement) -> bool:
    return bool(statement.blocks) or statement.word not in ("group", "version")


class _Projects:
    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._scripts: dict[str, list[Statement] | None] = {}
        self._properties = reading.by_folder("gradle.properties", lambda file: dict(_PROPERTY.findall(file.text())))
        self.files = {file.folder: file.path for file in reading.named("build.gradle.kts", "build.gradle")}
        self._applied_scripts: dict[str, list[str]] = {}
        self._conventions: dict[str, list[str]] = {}
        for file in reading.ending(".gradle", ".gradle.kts"):
            if plugin := _CONVENTION.search(file.path):
                self._conventions.setdefault(plugin[1], []).append(file.path)
        self._builds: dict[str, Build] = {}
        for file in sorted(
            reading.named("settings.gradle.kts", "settings.gradle"), key=lambda candidate: len(candidate.folder)
        ):
            with reading.probe.reading(file):
                self._add_build(file)
        for folder, path in sorted(self.files.items(), key=lambda candidate: len(candidate[1])):
            if folder not in self._builds:
                self._builds[folder] = self._unlisted(folder, path)
        self._known = {folder: self._variables(folder) for folder in self._builds}
        self._names = {folder: self._name(folder) for folder in self._builds}

    def _add_build(self, file: sdk.SourceFile) -> None:
        build = read_build(self._reading, file.folder, file.path, self.script(file.path) or [])
        self._builds.update(dict.fromkeys(build.folders.values(), build))
        if members := sorted(set(build.folders.values()) - {build.root}):
            self._reading.workspaces.append(
                Workspace(path=file.path, tool="gradle", ecosystem="maven", members=members)
            )
        for folder in members:  # Some builds name each script after its project.
            for path in self._reading.present(folder, *(f"{name_of(folder)}.gradle{end}" for end in ("", ".kts"))):
                self.files.setdefault(folder, path)

    def _unlisted(self, folder: str, path: str) -> Build:
        """A script that no settings file includes literally shares the catalogs of the build above it."""
        build = read_build(self._reading, folder, path, [])
        outer = nearest(folder, self._builds)
        if outer and not build.catalogs.libraries:
            build.catalogs = self._builds[outer].catalogs
        return build

    def script(self, path: str) -> list[Statement] | None:
        """None if it cannot be read."""
        if path not in self._scripts:
            self._scripts[path] = None
            file = self._reading.probe.by_path[path]
            with self._reading.probe.reading(file):
                self._scripts[path] = list(flatten(file.parse(braced_scripts.parse)))
        return self._scripts[path]

    def _applied(self, folder: str) -> list[str]:
        """The project's script, after the scripts and convention plugins that it applies."""
        if folder not in self._applied_scripts:
            paths = [self.files[folder]] if folder in self.files else []
            for path in paths:
                statements = self.script(path) or []
                found = [*self._applied_from(folder, path, statements), *self._conventions_of(folder, statements)]
                paths += [plugin for plugin in dict.fromkeys(found) if plugin not in paths]
            self._applied_scripts[folder] = paths[::-1]
        return self._applied_scripts[folder]

    def _applied_from(self, folder: str, path: str, statements: list[Statement]) -> Iterator[str]:
        root = self._builds[folder].root
        to_root = posixpath.relpath("/" + root, "/" + folder)
        values = Values(variables(statements) | {"projectDir": ".", "rootDir": to_root})
        for statement in (statement for statement in statements if statement.word == "apply" and not statement.blocks):
            if given := braced_scripts.arguments(statement.arguments)[1].get("from"):
                written = next((argument.text for argument in braced_scripts.strings(given)), "")
                relative = values.expand(written.replace("rootProject.projectDir", "rootDir"))
                base = root if given[0].text == "rootProject.file" else folder
                files = self._reading.files_in(base, relative) if relative else []
                yield from (file.path for file in files)
                if not files:
                    self._reading.warn_unknown("What the applied script declares", path, statement.line)

    def _conventions_of(self, folder: str, statements: list[Statement]) -> Iterator[str]:
        for plugin in _plugins(statements, self._builds[folder]):
            if len(paths := self._conventions.get(plugin, [])) == 1:
                yield paths[0]

    def _above(self, folder: str) -> list[str]:
        """The folders of its parent projects, nearest first."""
        return [above for above in ancestors(folder) if self._builds.get(above) is self._builds[folder]]

    def _variables(self, folder: str) -> dict[str, str]:
        known = dict(self._builds[folder].catalogs.versions)
        for above in reversed([folder, *self._above(folder)]):
            known |= {key: value.strip() for key, value in self._properties.get(above, {}).items()}
            for path in self._applied(above):
                statements = self.script(path) or []
                known |= variables(statements if above == folder else list(filter(_is_inherited, statements)))
        return known

    def _name(self, folder: str) -> str:
        build = self._builds[folder]
        listed = next(
            (path.rpartition(":")[2] for path, project_folder in build.folders.items() if project_folder == folder), ""
        )
        name = listed or build.name or name_of(folder)
        group = Values(self._known[folder]).expand(self._known[folder].get("group"))
        return f"{group}:{name}" if group and name != ROOT else name

    def _statements(self, folder: str) -> Iterator[tuple[str, Statement]]:
        """Those that apply to the project: its own, and those that the projects above it make for it."""
        folders = self._builds[folder].folders
        scripts = [(above, path) for above in [folder, *self._above(folder)] for path in self._applied(above)]
        for holder, path in scripts:
            for statement in self.script(path) or []:
                outer = statement.blocks[0] if statement.blocks else ""
                if outer == "configure":
                    if is_declaration(statement):
                        self._reading.warn_unknown("Which projects get this dependency", path, statement.line)
                elif outer.startswith("project "):
                    if folders.get(absolute(outer.removeprefix("project "))) == folder:
                        yield path, statement
                elif outer == "allprojects" or (outer == "subprojects") != (holder == folder):
                    yield path, statement

    def _dependencies(self, file: sdk.SourceFile, values: Values) -> Iterator[Dependency]:
        declarations = Declarations(self._builds[file.folder], values, self._names)
        for path, statement in self._statements(file.folder):
            for dependency in declarations.of(statement) if is_declaration(statement) else ():
                if dependency:
                    yield dependency.model_copy(update={"declared_in": None if path == file.path else path})
                else:
                    self._reading.warn_unknown("A dependency", path, statement.line)

    def manifest(self, file: sdk.SourceFile) -> Manifest:
        folder, build, values = file.folder, self._builds[file.folder], Values(self._known[file.folder])
        statements = [statement for _, statement in self._statements(folder)]
        dependencies, java = list(self._dependencies(file, values)), _java(statements, values)

        def compare(lock: locks.Lock) -> list[LockDifference]:
            # Conflict resolution may raise any version, and only some configurations may be locked.
            main = [
                dependency
                for dependency in dependencies
                if dependency.group in ("api", "implementation") and not dependency.condition
            ]
            return locks.unmet(main, lock, lambda *_: True)

        lockfiles = self._reading.present(folder, "gradle.lockfile")
        return Manifest(
            path=file.path,
            ecosystem="maven",
            folder=folder,
            manager="gradle",
            name=None if self._names[folder] == ROOT else self._names[folder],
            version=values.expand(self._known[folder].get("version")),
            workspace=build.root if len(build.folders) > 1 else None,
            engines={"java": java} if java else {},
            plugins=sorted(set(_plugins(statements, build))),
            dependencies=dependencies,
            lock=locks.state(lockfiles, self._reading.locks, dependencies, compare)
            if lockfiles
            else LockNotApplicable(),
        )


def read(reading: Reading) -> None:
    reading.read_locks({"gradle.lockfile": _parse_lock})
    projects = _Projects(reading)
    files = [reading.probe.by_path[path] for path in projects.files.values() if projects.script(path) is not None]
    reading.manifests += reading.parse_each(files, projects.manifest).values()
