"""raw/manifests.json, and the slice `manifests`."""

from collections import Counter
from collections.abc import Container
from typing import Annotated, Literal, Self

from pydantic import Field

from codegenie_schemas.base import Facts, Model, NamedText, RepoPath, Summary, Verbatim
from codegenie_schemas.supply import LockNode, LockRoot

Ecosystem = Literal["npm", "pypi", "go", "cargo", "maven", "nuget", "gem", "composer", "swift"]
Scope = Literal["runtime", "dev", "test", "build", "optional", "peer"]
Source = Literal["registry", "workspace", "path", "git", "url"]
Manager = Literal[
    "npm", "pnpm", "yarn-classic", "yarn-berry", "bun",
    "pip", "pipenv", "poetry", "pdm", "uv", "hatch",
    "go", "cargo", "maven", "gradle", "dotnet", "bundler", "composer", "swiftpm",
]  # fmt: skip

_MOST_LISTED = 25
_MOST_NAMES = 15


class Dependency(Model):
    name: Verbatim = Field(description="The package that is really installed.")
    constraint: str | None = Field(description="Empty if any version will do; null if it cannot be known statically.")
    scope: Scope
    line: int | None = None
    source: Source = "registry"
    folder: RepoPath | None = Field(default=None, description="Where it is, if the manifest points to a folder.")
    alias: Verbatim | None = Field(default=None, description="The name that the manifest uses, if that differs.")
    group: Verbatim | None = Field(default=None, description="Its extra, group, configuration or catalog.")
    condition: str | None = Field(default=None, description="An environment marker, a target or a profile.")
    indirect: bool = False
    declared_in: RepoPath | None = Field(default=None, description="The file of `line`, if it is another one.")


class LockAgrees(Model):
    kind: Literal["agrees"] = "agrees"
    path: RepoPath


class LockDifference(Model):
    name: Verbatim
    declared: str | None = Field(description="The manifest's constraint; null if it no longer has the dependency.")
    locked: str | None = Field(description="The lockfile's constraint or versions; null if it lacks the dependency.")


class LockDisagrees(Model):
    kind: Literal["disagrees"] = "disagrees"
    path: RepoPath
    differences: list[LockDifference] = Field(min_length=1)


class LockUnreadable(Model):
    kind: Literal["unreadable"] = "unreadable"
    path: RepoPath


class LockMissing(Model):
    kind: Literal["missing"] = "missing"


class LockNotApplicable(Model):
    """The format has no lockfile, or the manifest has nothing to lock."""

    kind: Literal["not_applicable"] = "not_applicable"


LockState = Annotated[
    LockAgrees | LockDisagrees | LockUnreadable | LockMissing | LockNotApplicable, Field(discriminator="kind")
]


class ModuleImage(Model):
    """An image that a build plugin makes of the project."""

    names: list[Verbatim]
    dockerfile: RepoPath | None = Field(description="Null if the plugin uses none.")
    context: RepoPath


class Manifest(Model):
    path: RepoPath
    ecosystem: Ecosystem
    folder: RepoPath = Field(description="Its project's folder: for requirements/dev.txt, the one above.")
    manager: Manager
    manager_version: Verbatim | None = None
    manager_evidence: RepoPath | None = Field(default=None, description="The file that tells the manager.")
    name: Verbatim | None = None
    version: Verbatim | None = None
    description: str | None = None
    workspace: RepoPath | None = Field(default=None, description="The root folder of the workspace that it is in.")
    scripts: NamedText = Field(default_factory=dict)
    engines: NamedText = Field(default_factory=dict, description="The runtime versions that it asks for.")
    plugins: list[Verbatim] = Field(default_factory=list, description="Build plugins, backends, SDKs and parents.")
    outputs: list[RepoPath] = Field(default_factory=list, description="What it says that it builds or publishes.")
    private: bool = Field(default=False, description="Whether it forbids publishing.")
    images: list[ModuleImage] = Field(default_factory=list)
    dependencies: list[Dependency] = Field(default_factory=list)
    lock: LockState = LockNotApplicable()

    @property
    def lockfile(self) -> str | None:
        return None if isinstance(self.lock, LockMissing | LockNotApplicable) else self.lock.path


class LockedPackage(Model):
    name: Verbatim
    version: Verbatim


class Lockfile(Model):
    path: RepoPath
    ecosystem: Ecosystem
    manager: Manager
    format_version: str | None = None
    packages: list[LockedPackage] = Field(description="Development packages too, but not the repository's own.")
    graph: list[LockNode] | None = Field(default=None, description="Null if the format does not say what needs what.")
    roots: list[LockRoot] = Field(default_factory=list)


class Workspace(Model):
    path: RepoPath = Field(description="The file that defines it.")
    tool: str
    ecosystem: Ecosystem
    members: list[RepoPath] = Field(description="Their folders, without the root.")
    links_by_version: bool = Field(default=True, description="Whether a plain version range can select a member.")


class NativeModule(Model):
    """A package that compiles or ships machine code, so that it depends on the image's libc and architecture."""

    path: RepoPath = Field(description="The manifest or lockfile that shows it.")
    ecosystem: Ecosystem
    name: Verbatim
    version: Verbatim | None
    evidence: Literal["known_package", "addon_tooling", "platform_binaries", "platform_wheels", "own_source"] = Field(
        description="In turn: it is in our list; it depends on `nan`, `node-addon-api` or the like; it has a package for "
        "each platform; none of its locked wheels is pure Python; it has a binding.gyp."
    )
    system_libraries: list[str] = Field(default_factory=list, description="What it is known to link or bundle.")


class ManifestOverview(Model):
    path: RepoPath
    name: Verbatim | None
    version: Verbatim | None
    dependency_counts: dict[Scope, int]
    indirect_count: int = Field(default=0, description="Of those, the ones that it records for another's sake.")
    lock: str
    runtime_dependencies: list[Verbatim] = Field(description="The first few direct ones.")


class LockfileOverview(Model):
    path: RepoPath
    manager: Manager
    package_count: int


class OutOfSync(Model):
    path: RepoPath
    lockfile: RepoPath
    packages: list[Verbatim]


class NativeOverview(Model):
    name: Verbatim
    ecosystem: Ecosystem
    system_libraries: list[str]


class Manifests(Summary):
    manifest_count: int
    ecosystems: dict[Ecosystem, int]
    lock_states: dict[str, int]
    out_of_sync: list[OutOfSync]
    native_modules: list[NativeOverview]
    lockfiles: list[LockfileOverview]
    manifests: list[ManifestOverview] = Field(description="Those nearest to the root.")


def _overview(manifest: Manifest) -> ManifestOverview:
    direct = (
        dependency.name
        for dependency in manifest.dependencies
        if dependency.scope == "runtime" and not dependency.indirect
    )
    return ManifestOverview(
        path=manifest.path,
        name=manifest.name,
        version=manifest.version,
        dependency_counts=dict(Counter(dependency.scope for dependency in manifest.dependencies).most_common()),
        indirect_count=sum(dependency.indirect for dependency in manifest.dependencies),
        lock=manifest.lock.kind,
        runtime_dependencies=list(dict.fromkeys(direct))[:_MOST_NAMES],
    )


class ManifestFacts(Facts):
    manifests: list[Manifest]
    lockfiles: list[Lockfile]
    workspaces: list[Workspace]
    native_modules: list[NativeModule]

    def within(self, paths: Container[str]) -> Self:
        share = super().within(paths)
        lockfiles = [
            lockfile.model_copy(update={"roots": [root for root in lockfile.roots if root.manifest in paths]})
            for lockfile in share.lockfiles
        ]
        return share.model_copy(update={"lockfiles": lockfiles})

    def summary(self) -> Manifests:
        nearest = sorted(self.manifests, key=lambda manifest: (manifest.path.count("/"), manifest.path))
        native = {(module.ecosystem, module.name): module.system_libraries for module in self.native_modules}
        return Manifests(
            manifest_count=len(self.manifests),
            ecosystems=dict(Counter(manifest.ecosystem for manifest in self.manifests).most_common()),
            lock_states=dict(Counter(manifest.lock.kind for manifest in self.manifests).most_common()),
            out_of_sync=[
                OutOfSync(
                    path=manifest.path,
                    lockfile=manifest.lock.path,
                    packages=[difference.name for difference in manifest.lock.differences],
                )
                for manifest in nearest
                if isinstance(manifest.lock, LockDisagrees)
            ],
            native_modules=[
                NativeOverview(name=name, ecosystem=ecosystem, system_libraries=libraries)
                for (ecosystem, name), libraries in sorted(native.items())
            ],
            lockfiles=[
                LockfileOverview(path=lockfile.path, manager=lockfile.manager, package_count=len(lockfile.packages))
                for lockfile in sorted(self.lockfiles, key=lambda lockfile: lockfile.path.count("/"))
            ],
            manifests=[_overview(manifest) for manifest in nearest[:_MOST_LISTED]],
        )


FACTS = ManifestFacts
