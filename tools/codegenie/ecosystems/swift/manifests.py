"""Package.swift and Package.resolved. A package is named by its identity: the last part of its address."""

import re

from codegenie import sdk
from codegenie.ecosystems import locks
from codegenie.ecosystems.reading import Reading, mapping
from codegenie.ecosystems.version_ranges import allows
from codegenie.sdk.json_reader import parse_json
from codegenie.sdk.paths import join
from codegenie.syntax import braced_scripts
from codegenie.syntax.braced_scripts import Token
from codegenie_schemas.slices.manifests import Dependency, Manifest

_TOOLS_VERSION = re.compile(r"//\s*swift-tools-version\s*:\s*([\d.]+)", re.IGNORECASE)
_SIGNS = {
    "from": "^",
    "upToNextMajor": "^",
    "upToNextMinor": "~",
    "exact": "",
    "branch": "branch ",
    "revision": "revision ",
}


def _identity(location: str) -> str:
    return re.split("[/:]", location.rstrip("/"))[-1].lower().removesuffix(".git")


def _parse_lock(text: str) -> locks.Lock:
    root = mapping(parse_json(text))
    lock = locks.Lock("swift", "swiftpm", root["version"].text)
    for pin in root["pins"].elements() or root["object"]["pins"].elements():
        name = pin["identity"].text or _identity(pin["repositoryURL"].text or "")
        if name and (version := pin["state"]["version"].text or pin["state"]["revision"].text):
            lock.packages.add((name, version))
    return lock


def _literal(tokens: list[Token] | None) -> str | None:
    is_literal = tokens and len(tokens) == 1 and tokens[0].kind == "string" and "\\(" not in tokens[0].text
    return tokens[0].text if tokens and is_literal else None


def _constraint(plain: list[list[Token]], labelled: dict[str, list[Token]]) -> str | None:
    """As a semver range, since Swift writes it as code."""
    for label, sign in _SIGNS.items():
        if version := _literal(labelled.get(label)):
            return sign + version
    match plain:
        case [[Token("string", low), Token("mark", "..<" | "..." as mark), Token("string", high)]]:
            return f">={low} {'<' if mark == '..<' else '<='}{high}"
        case [[Token("mark", "."), Token("word", rule), Token("group", inside=[*_, Token("string", version)])]]:
            return _SIGNS[rule] + version if rule in _SIGNS else None
    return None


def _dependency(call: list[Token], line: int, folder: str) -> Dependency | None:
    plain, labelled = braced_scripts.arguments(call)
    if path := _literal(labelled.get("path")):
        target = join(folder, path)
        name = _literal(labelled.get("name")) or _identity(target or path)
        return Dependency(name=name, constraint="", scope="runtime", line=line, source="path", folder=target)
    if location := _literal(labelled.get("url") or labelled.get("id")):
        return Dependency(name=_identity(location), constraint=_constraint(plain, labelled), scope="runtime", line=line)
    return None


def _allows(constraint: str, version: str) -> bool | None:
    # To Swift, "from 0.2.0" reaches up to 1.0.0.
    return allows(f">={constraint[1:]} <1" if constraint.startswith("^0") else constraint, version)


def _manifest(reading: Reading, file: sdk.SourceFile) -> Manifest:
    text = file.text()
    names: dict[str, list[str]] = {"Package": [], "executable": [], "executableTarget": []}
    dependencies = []
    for callee, call in braced_scripts.calls(braced_scripts.parse(text)):
        kind = callee.text.rpartition(".")[2]
        if kind in names and (name := _literal(braced_scripts.arguments(call)[1].get("name"))):
            names[kind].append(name)
        elif kind == "package":
            if dependency := _dependency(call, callee.line, file.folder):
                dependencies.append(dependency)
            else:
                reading.warn_unknown("A dependency's address", file.path, callee.line)
    tools, lockfiles = _TOOLS_VERSION.search(text), reading.present(file.folder, "Package.resolved")
    return Manifest(
        path=file.path,
        ecosystem="swift",
        folder=file.folder,
        manager="swiftpm",
        name=next(iter(names["Package"]), None),
        engines={"swift": tools[1]} if tools else {},
        outputs=[f".build/debug/{name}" for name in names["executable"] or names["executableTarget"]],
        dependencies=dependencies,
        lock=locks.state(lockfiles, reading.locks, dependencies, lambda lock: locks.unmet(dependencies, lock, _allows)),
    )


def read(reading: Reading) -> None:
    reading.read_locks({"Package.resolved": _parse_lock})
    reading.manifests += reading.parse_each(
        reading.named("Package.swift"), lambda file: _manifest(reading, file)
    ).values()
