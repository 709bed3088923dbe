"""pom.xml, with what it inherits from parents and BOMs in the repository."""

import re
from collections.abc import Iterator
from functools import cached_property

from codegenie import sdk
from codegenie.ecosystems.maven.images import plugin_images
from codegenie.ecosystems.properties import expand
from codegenie.ecosystems.reading import Reading
from codegenie.sdk.paths import ancestors, folder_of, join, name_of
from codegenie_schemas.slices.manifests import Dependency, Manifest, ModuleImage, Scope, Workspace

_REFERENCE = re.compile(r"\$\{([^{}]*)\}")
_DEFINITION = re.compile(r"""(?:^|\s)(?:-D|--define[\s=])\s*["']?([\w.-]+)=["']?([^\s"']*)""")
_SCOPES: dict[str | None, Scope] = {"test": "test", "provided": "build", "system": "build"}
_JAVA_PROPERTIES = ("maven.compiler.release", "java.version", "maven.compiler.target", "maven.compiler.source")
_ARCHIVES = {"pom": None, "bundle": "jar", "maven-plugin": "jar", "ejb": "jar", "quarkus": "jar"}


def _parse(file: sdk.SourceFile) -> sdk.Element:
    project = file.xml()
    if project.name != "project":
        raise sdk.InputError("Expected <project> at the top of the file", project.line)
    return project


def _own(project: sdk.Element, field: str) -> str | None:
    return project.text_of(field) or project.text_of(f"parent/{field}")


def _is_default(profile: sdk.Element) -> bool:
    return profile.text_of("activation/activeByDefault") == "true"


def _definitions(file: sdk.SourceFile) -> dict[str, str]:
    """The properties that maven.config gives on every command line."""
    return dict(_DEFINITION.findall(re.sub(r"(?m)^#.*", "", file.text())))


class _Poms:
    """The repository's POMs, each parsed once."""

    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        self.projects = reading.parse_each(reading.named("pom.xml"), _parse)
        self._options = reading.by_folder("maven.config", _definitions)
        self._tried = {file.path for file in reading.named("pom.xml")}
        self._by_artifact: dict[str | None, list[str]] = {}
        for path, project in self.projects.items():
            self._by_artifact.setdefault(project.text_of("artifactId"), []).append(path)
        self._effective: dict[str, _Pom] = {}

    def defined_for(self, path: str) -> dict[str, str]:
        folders = (join(folder, ".mvn") for folder in ancestors(path))
        return next((self._options[folder] for folder in folders if folder in self._options), {})

    def at(self, folder: str, relative: str) -> str | None:
        """The POM that a <module> or <relativePath> leads to."""
        relative = relative.replace("\\", "/")
        path = join(folder, relative if relative.endswith(".xml") else f"{relative}/pom.xml")
        if path and path not in self._tried and path in self.reading.probe.by_path:
            self._tried.add(path)
            self.projects |= self.reading.parse_each([self.reading.probe.by_path[path]], _parse)
        return path if path in self.projects else None

    def find(
        self, group: str | None, artifact: str | None, version: str | None, nearby: str | None = None
    ) -> str | None:
        def is_it(path: str) -> bool:
            project = self.projects[path]
            own_version = _own(project, "version") or ""
            same_version = own_version == version or "${" in own_version + (version or "${")
            return (_own(project, "groupId"), project.text_of("artifactId")) == (group, artifact) and same_version

        if nearby and is_it(nearby):
            return nearby
        candidates = list(filter(is_it, self._by_artifact.get(artifact, [])))
        return candidates[0] if len(candidates) == 1 else None

    def parent_of(self, path: str) -> str | None:
        parent = self.projects[path].find("parent")
        if parent is None:
            return None
        nearby = self.at(folder_of(path), parent.text_of("relativePath") or "..")
        return self.find(parent.text_of("groupId"), parent.text_of("artifactId"), parent.text_of("version"), nearby)

    def effective(self, path: str) -> "_Pom":
        if path not in self._effective:
            self._effective[path] = _Pom(self, path)
        return self._effective[path]


class _Pom:
    """One POM with its ancestors. Properties are expanded last, so a child's values apply to what it inherits."""

    def __init__(self, poms: _Poms, path: str) -> None:
        self._poms, self._path, self._project = poms, path, poms.projects[path]
        self._lineage = {path: self._project}  # Nearest first.
        while (parent := poms.parent_of(path)) and parent not in self._lineage:
            self._lineage[path := parent] = poms.projects[parent]
        self._managed: dict[str | None, dict[str, str | None]] | None = None

    def _all(self, path: str) -> Iterator[sdk.Element]:
        """Nearest first, with the profiles that are active by default."""
        for project in self._lineage.values():
            for holder in [*filter(_is_default, project.find_all("profiles/profile")), project]:
                yield from holder.find_all(path)

    @cached_property
    def _properties(self) -> dict[str, str]:
        own = {child.name: child.text for table in reversed(list(self._all("properties"))) for child in table.children}
        return own | self._poms.defined_for(self._path)

    def _lookup(self, name: str) -> str | None:
        field = re.sub(r"^(?:project|pom)\.", "", name)
        if field != name and field in ("groupId", "artifactId", "version"):
            return _own(self._project, field)
        return self._properties.get(name, self._project.text_of(field.replace(".", "/")))

    def _expand(self, text: str | None) -> str | None:
        return expand(text, _REFERENCE, self._lookup)

    def _name(self, element: sdk.Element, default_group: str | None = None) -> str | None:
        group, artifact = (
            self._expand(element.text_of("groupId") or default_group),
            self._expand(element.text_of("artifactId")),
        )
        return f"{group}:{artifact}" if group and artifact else None

    def managed(self) -> dict[str | None, dict[str, str | None]]:
        if self._managed is None:
            managed: dict[str | None, dict[str, str | None]] = {}
            self._managed = managed  # Set first, so that BOMs which import each other come to an end.
            entries = self._all("dependencyManagement/dependencies/dependency")
            for entry in sorted(entries, key=lambda entry: entry.text_of("scope") == "import"):
                fields = {
                    key: self._expand(entry.text_of(key)) for key in ("groupId", "artifactId", "version", "scope")
                }
                if fields["scope"] != "import":
                    managed.setdefault(self._name(entry), fields)
                elif bom := self._poms.find(fields["groupId"], fields["artifactId"], fields["version"]):
                    managed.update(self._poms.effective(bom).managed() | managed)
        return self._managed

    def _declared(self) -> Iterator[tuple[str, sdk.Element, str | None]]:
        for path, project in self._lineage.items():
            for holder in [project, *project.find_all("profiles/profile")]:
                condition = None if holder is project else f"profile {holder.text_of('id') or 'default'}"
                yield from ((path, entry, condition) for entry in holder.find_all("dependencies/dependency"))

    def _dependencies(self) -> list[Dependency]:
        found: dict[tuple[str | None, ...], Dependency] = {}
        for path, entry, condition in self._declared():
            if not (name := self._name(entry)):
                self._poms.reading.warn_unknown("A dependency's name", path, entry.line)
                continue
            managed = self.managed().get(name, {})
            written = entry.text_of("version")
            declared_scope = self._expand(entry.text_of("scope")) or managed.get("scope")
            is_optional = self._expand(entry.text_of("optional")) == "true"
            dependency = Dependency(
                name=name,
                constraint=self._expand(written) if written else managed.get("version"),
                scope=_SCOPES.get(declared_scope, "optional" if is_optional else "runtime"),
                line=entry.line,
                group=declared_scope,
                condition=condition,
                declared_in=None if path == self._path else path,
            )
            found.setdefault((name, entry.text_of("type") or "jar", entry.text_of("classifier"), condition), dependency)
        return list(found.values())

    def _java(self) -> str | None:
        compilers = [
            plugin
            for path in ("build/plugins/plugin", "build/pluginManagement/plugins/plugin")
            for plugin in self._all(path)
            if plugin.text_of("artifactId") == "maven-compiler-plugin"
        ]
        configured = [
            compiler.text_of(f"configuration/{key}")
            for compiler in compilers
            for key in ("release", "target", "source")
        ]
        return next(filter(None, map(self._expand, [*configured, *map(self._properties.get, _JAVA_PROPERTIES)])), None)

    def _outputs(self, version: str | None) -> list[str]:
        packaging = self._expand(self._project.text_of("packaging")) or "jar"
        final_name = next(
            (element.text for element in self._all("build/finalName")), f"${{project.artifactId}}-{version or '*'}"
        )
        extension = _ARCHIVES.get(packaging, packaging)
        return [f"target/{self._expand(final_name) or '*'}.{extension}"] if extension else []

    def _images(self) -> Iterator[ModuleImage]:
        """Of every profile, since one that builds images is seldom on by default."""
        folder = folder_of(self._path)
        places = {
            "basedir": f"/{folder}",
            "project.basedir": f"/{folder}",
            "project.build.directory": f"/{folder}/target",
        }

        def plugins(path: str) -> list[sdk.Element]:
            projects = self._lineage.values()
            return [
                found
                for project in projects
                for at in ("", "profiles/profile/")
                for found in project.find_all(at + path)
            ]

        def expanded(text: str | None) -> str | None:
            return expand(text, _REFERENCE, lambda name: places.get(name) or self._lookup(name))

        used, managed = plugins("build/plugins/plugin"), plugins("build/pluginManagement/plugins/plugin")
        for name in dict.fromkeys(filter(None, (plugin.text_of("artifactId") for plugin in used))):
            entries = [plugin for plugin in (*used, *managed) if plugin.text_of("artifactId") == name]
            yield from plugin_images(name, entries, folder, expanded)

    def manifest(self, workspace: str | None) -> Manifest:
        version, java = self._expand(_own(self._project, "version")), self._java()
        plugins = [self._name(plugin, "org.apache.maven.plugins") for plugin in self._all("build/plugins/plugin")]
        return Manifest(
            path=self._path,
            ecosystem="maven",
            folder=folder_of(self._path),
            manager="maven",
            name=self._name(self._project, _own(self._project, "groupId")),
            version=version,
            description=_own(self._project, "description"),
            workspace=workspace,
            engines={"java": java} if java else {},
            plugins=sorted({name for name in [*map(self._name, self._all("parent")), *plugins] if name}),
            outputs=self._outputs(version),
            images=list(self._images()) if self._outputs(version) else [],
            dependencies=self._dependencies(),
        )


def read(reading: Reading) -> None:
    poms = _Poms(reading)
    paths, aggregators = list(poms.projects), {}
    for path in paths:  # It grows by the modules whose POM has another name.
        project = poms.projects[path]
        entries = [
            element for at in ("modules/module", "profiles/profile/modules/module") for element in project.find_all(at)
        ]
        modules = sorted({module for entry in entries if (module := poms.at(folder_of(path), entry.text))} - {path})
        paths += [module for module in modules if name_of(module) != "pom.xml" and module not in aggregators]
        aggregators.update(dict.fromkeys(modules, path))
        if modules:
            folders = sorted({folder_of(module) for module in modules} - {folder_of(path)})
            reading.workspaces.append(Workspace(path=path, tool="maven", ecosystem="maven", members=folders))
    has_modules = set(aggregators.values())
    for path in paths:
        chain = [path]
        while (above := aggregators.get(chain[-1])) and above not in chain:
            chain.append(above)
        with reading.probe.reading(reading.probe.by_path[path]):
            workspace = folder_of(chain[-1]) if chain[-1] in has_modules else None
            reading.manifests.append(poms.effective(path).manifest(workspace))
