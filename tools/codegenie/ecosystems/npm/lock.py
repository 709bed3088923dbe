"""What the lockfiles of npm, pnpm, Yarn and Bun have in common."""

from dataclasses import dataclass, field

from codegenie import sdk
from codegenie.ecosystems.locks import Lock
from codegenie_schemas.slices.manifests import Scope

# Of two sections that name one package, the later decides what is installed.
SECTIONS: dict[str, Scope] = {
    "peerDependencies": "peer",
    "devDependencies": "dev",
    "dependencies": "runtime",
    "optionalDependencies": "optional",
}


@dataclass
class NodeLock(Lock):
    """Projects are keyed by their folder, from the lockfile's."""

    descriptors: set[str] | None = None  # Yarn 1 records each `name@range`, but not who asked for it.
    catalogs: dict[tuple[str, str], str] = field(default_factory=dict)
    links: dict[tuple[str, str], str] = field(default_factory=dict)  # (project, name) -> a folder, from the project's.


def specifiers(project: sdk.Node) -> dict[str, str]:
    return {name: text for section in SECTIONS for name, text in project[section].text_items().items()}


def needed_names(entry: sdk.Node) -> list[str]:
    """Of an installed package, whose development dependencies never are."""
    return [name for section in SECTIONS if section != "devDependencies" for name in entry[section].keys()]  # noqa: SIM118
