"""For each package manager, which of the repository's own packages a dependency installs.

A dependency that points to a folder needs no strategy. One that only has a name does, and managers differ on it.
"""

from collections.abc import Callable

from codegenie.ecosystems.version_ranges import allows
from codegenie_schemas.slices.manifests import Dependency, Manager, Manifest, Workspace

# Whether a dependency of the first manifest installs the second, which has the right name.
Strategy = Callable[[Dependency, Manifest, Manifest, Workspace | None], bool]

STRATEGIES: dict[Manager, Strategy] = {}


def _register(*managers: Manager) -> Callable[[Strategy], Strategy]:
    def register(strategy: Strategy) -> Strategy:
        STRATEGIES.update(dict.fromkeys(managers, strategy))
        return strategy

    return register


def _share_workspace(one: Manifest, other: Manifest) -> bool:
    return one.workspace is not None and one.workspace == other.workspace


@_register("npm", "pnpm", "yarn-classic", "yarn-berry", "bun")
def _node(dependency: Dependency, user: Manifest, candidate: Manifest, workspace: Workspace | None) -> bool:
    """`workspace:` always links. A range links if the member's version is in it, unless the workspace says not to."""
    if not _share_workspace(user, candidate):
        return False
    if dependency.source == "workspace":
        return True
    by_version = workspace is not None and workspace.links_by_version and dependency.alias is None
    is_member = candidate.folder != user.workspace or user.manager in ("pnpm", "yarn-berry")
    return by_version and is_member and allows(dependency.constraint or "", candidate.version or "") is True


@_register("uv")
def _uv(dependency: Dependency, user: Manifest, candidate: Manifest, workspace: Workspace | None) -> bool:
    """uv never takes a member's name from an index."""
    return _share_workspace(user, candidate)


@_register("pip", "hatch")
def _pip(dependency: Dependency, user: Manifest, candidate: Manifest, workspace: Workspace | None) -> bool:
    """Their metadata cannot point to a folder, so the name decides, unless another version is pinned."""
    constraint = (dependency.constraint or "").replace(" ", "")
    is_pinned = constraint.startswith("==") and not {"*", ","}.intersection(constraint)
    return not is_pinned or candidate.version in (None, constraint.lstrip("="))


@_register("maven")
def _maven(dependency: Dependency, user: Manifest, candidate: Manifest, workspace: Workspace | None) -> bool:
    """Coordinates decide. Where a version is unknown or a range, so does being in one reactor."""
    if dependency.constraint and candidate.version and dependency.constraint[0] not in "[(":
        return dependency.constraint == candidate.version
    return _share_workspace(user, candidate)


@_register("bundler")
def _bundler(dependency: Dependency, user: Manifest, candidate: Manifest, workspace: Workspace | None) -> bool:
    """A gemspec cannot point to a folder, so there the name decides. A Gemfile can."""
    return user.path.endswith(".gemspec")


@_register("poetry", "pdm", "pipenv", "go", "cargo", "gradle", "dotnet", "composer", "swiftpm")
def _folders_only(dependency: Dependency, user: Manifest, candidate: Manifest, workspace: Workspace | None) -> bool:
    """A name alone is fetched from a registry, even if the repository has a package of that name."""
    return False
