"""Reports the repository's own packages, what each depends on, and the cycles among them."""

from collections import defaultdict

from codegenie import sdk
from codegenie.sdk.paths import ancestors, folder_of, name_of
from codegenie_schemas.slices.dep_graph import DepGraphFacts, Edge, External, OtherName, Package, Unresolved
from codegenie_schemas.slices.manifests import Dependency, Manifest, ManifestFacts
from probes.semantics.dep_graph.cycles import find_cycles
from probes.semantics.dep_graph.strategies import STRATEGIES


def _is_package(manifest: Manifest) -> bool:
    """A manifest with only settings, or only a workspace's list of members, is none."""
    return bool(manifest.name or manifest.dependencies or manifest.scripts or manifest.manager == "gradle")


def _package(folder: str, manifests: list[Manifest], wanted: set[tuple[str, str]]) -> Package:
    def rank(manifest: Manifest) -> tuple[bool, bool, int]:
        shipped = sum(dependency.scope == "runtime" for dependency in manifest.dependencies)
        return bool(manifest.name), (manifest.ecosystem, manifest.name) in wanted, shipped

    main = max(manifests, key=rank)
    others = {
        (manifest.name, manifest.ecosystem) for manifest in manifests if manifest.name and manifest.name != main.name
    }
    if main.manager == "gradle" and main.name and ":" in main.name:  # People call a Gradle project by its name alone.
        others.add((main.name.rpartition(":")[2], main.ecosystem))
    return Package(
        name=main.name or name_of(folder),
        path=folder,
        ecosystem=main.ecosystem,
        manager=main.manager,
        version=main.version,
        manifests=[manifest.path for manifest in manifests],
        other_names=[OtherName(name=name, ecosystem=ecosystem) for name, ecosystem in sorted(others)],
    )


class _Graph:
    def __init__(self, probe: sdk.Probe, facts: ManifestFacts) -> None:
        self._probe = probe
        self._workspaces = {
            (workspace.ecosystem, folder_of(workspace.path)): workspace for workspace in facts.workspaces
        }
        self._by_name: dict[tuple[str, str | None], list[Manifest]] = defaultdict(list)
        by_folder: dict[str, list[Manifest]] = defaultdict(list)
        pointed_to = {dependency.folder for manifest in facts.manifests for dependency in manifest.dependencies}
        for manifest in facts.manifests:
            if _is_package(manifest) or manifest.folder in pointed_to:
                by_folder[manifest.folder].append(manifest)
                self._by_name[manifest.ecosystem, manifest.name].append(manifest)
        wanted: set[tuple[str, str]] = {
            (m.ecosystem, dependency.name) for m in facts.manifests for dependency in m.dependencies
        }
        self.packages = {folder: _package(folder, by_folder[folder], wanted) for folder in sorted(by_folder)}
        # A Gradle project needs no script of its own.
        for workspace in (workspace for workspace in facts.workspaces if workspace.tool == "gradle"):
            for folder in pointed_to.intersection(workspace.members).difference(self.packages, [None]):
                name, path = name_of(folder or ""), folder or ""
                self.packages[path] = Package(name=name, path=path, ecosystem="maven", manager="gradle", manifests=[])
        self.edges: dict[tuple[str, str, str], Edge] = {}
        self.external: dict[tuple[str, ...], External] = {}
        self.unresolved: list[Unresolved] = []

    def _candidates(self, manifest: Manifest, dependency: Dependency) -> list[str]:
        if dependency.folder in self.packages:
            return [dependency.folder]
        namesakes = self._by_name.get((manifest.ecosystem, dependency.name), [])
        if dependency.folder:  # Bundler looks for a gem below the folder too.
            below = (namesake for namesake in namesakes if dependency.folder in ancestors(namesake.folder))
            return sorted({member.folder for member in below if manifest.manager == "bundler"})
        if dependency.source not in ("registry", "workspace"):
            return []
        links, workspace = (
            STRATEGIES[manifest.manager],
            self._workspaces.get((manifest.ecosystem, manifest.workspace or "")),
        )
        linked = [namesake for namesake in namesakes if links(dependency, manifest, namesake, workspace)]
        neighbours = [
            candidate for candidate in linked if candidate.workspace and candidate.workspace == manifest.workspace
        ]
        return sorted({candidate.folder for candidate in neighbours or linked})

    def add(self, manifest: Manifest, dependency: Dependency) -> None:
        user, candidates = self.packages[manifest.folder], self._candidates(manifest, dependency)
        file, line, scope = dependency.declared_in or manifest.path, dependency.line, dependency.scope
        if len(candidates) == 1:
            used = self.packages[candidates[0]]
            if used is not user:
                edge = Edge(
                    from_=user.name,
                    to=used.name,
                    from_path=user.path,
                    to_path=used.path,
                    scope=scope,
                    file=file,
                    line=line,
                )
                self.edges.setdefault((user.path, used.path, scope), edge)
        elif candidates or dependency.source in ("workspace", "path"):
            reason = "Several packages have this name" if candidates else "No package of the repository is there"
            self._probe.warn("unresolved_dependency", f"{reason}, so the dependency has no edge", file, line)
            self.unresolved.append(
                Unresolved(
                    from_=user.name,
                    from_path=user.path,
                    package=dependency.name,
                    reason="ambiguous" if candidates else "not_found",
                    candidates=candidates,
                    file=file,
                    line=line,
                )
            )
        else:
            external = External(
                from_=user.name,
                from_path=user.path,
                package=dependency.name,
                ecosystem=manifest.ecosystem,
                constraint=dependency.constraint,
                scope=scope,
                indirect=dependency.indirect,
            )
            self.external.setdefault((user.path, manifest.ecosystem, dependency.name, scope), external)


def gather(probe: sdk.Probe) -> DepGraphFacts | sdk.Skip:
    facts = probe.facts_of("manifests", ManifestFacts)
    if facts is None:
        return sdk.Skip()
    for warning in probe.outcome_of("manifests")["warnings"]:
        if warning["path"] not in {lockfile.path for lockfile in facts.lockfiles}:
            probe.warn("incomplete_input", "The manifests probe could not read all of this file", warning["path"])
    graph = _Graph(probe, facts)
    for manifest in facts.manifests:
        for dependency in manifest.dependencies:
            graph.add(manifest, dependency)
    edges = [edge for _, edge in sorted(graph.edges.items())]
    return DepGraphFacts(
        packages=[package for _, package in sorted(graph.packages.items())],
        edges=edges,
        external=[external for _, external in sorted(graph.external.items())],
        unresolved=graph.unresolved,
        cycles=find_cycles(edges),
    )


if __name__ == "__main__":
    sdk.run(gather)
