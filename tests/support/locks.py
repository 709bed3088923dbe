"""One small graph in every lockfile format: the project needs `top`, which needs `mid`, which needs `leaf` 1.0.0.

It also has `tool` for development.
"""

import json

_PACKAGE = json.dumps({"name": "app", "dependencies": {"top": "^1"}, "devDependencies": {"tool": "^1"}})
_NEEDS = {"top": ["mid"], "mid": ["leaf"], "leaf": [], "tool": []}
_PYPROJECT = "[project]\nname = 'app'\nversion = '1'\ndependencies = ['top']\n[dependency-groups]\ndev = ['tool']\n"


def _each(template, need, separator=""):
    return "".join(
        template.replace("NAME", name).replace("NEEDS", separator.join(need.replace("NAME", other) for other in needs))
        for name, needs in _NEEDS.items()
    )


def _ranges(needs):
    return dict.fromkeys(needs, "^1")


def _npm(lockfile, text):
    return {"package.json": _PACKAGE, lockfile: text if isinstance(text, str) else json.dumps(text)}


def _pnpm(version, key, section):
    project = (
        "dependencies: {top: {specifier: ^1, version: 1.0.0}}, devDependencies: {tool: {specifier: ^1, version: 1.0.0}}"
    )
    copies = _each(f"  '{key}': {{dependencies: {{NEEDS}}}}\n", "NAME: 1.0.0")
    listed = "packages:\n" + _each(f"  '{key}': {{}}\n", "") if section == "snapshots" else ""
    return _npm(
        "pnpm-lock.yaml", f"lockfileVersion: '{version}'\nimporters:\n  .: {{{project}}}\n{listed}{section}:\n{copies}"
    )


FORMATS = {
    "npm 3": _npm(
        "package-lock.json",
        {
            "lockfileVersion": 3,
            "packages": {"": json.loads(_PACKAGE)}
            | {
                f"node_modules/{name}": {"version": "1.0.0", "license": "MIT", "dependencies": _ranges(needs)}
                for name, needs in _NEEDS.items()
            },
        },
    ),
    "npm 1": _npm(
        "package-lock.json",
        {
            "lockfileVersion": 1,
            "dependencies": {name: {"version": "1.0.0", "requires": _ranges(needs)} for name, needs in _NEEDS.items()},
        },
    ),
    "pnpm 9": _pnpm("9.0", "NAME@1.0.0", "snapshots"),
    "pnpm 6": _pnpm("6.0", "/NAME@1.0.0", "packages"),
    "pnpm 5": _pnpm("5.4", "/NAME/1.0.0", "packages"),
    "yarn 1": _npm("yarn.lock", _each('NAME@^1:\n  version "1.0.0"\n  dependencies:\nNEEDS\n', '    NAME "^1"\n')),
    "yarn 4": _npm(
        "yarn.lock",
        "__metadata: {version: 8}\n'app@workspace:.': {resolution: 'app@workspace:.', dependencies: {top: 'npm:^1', tool: 'npm:^1'}}\n"
        + _each(
            "'NAME@npm:^1': {version: 1.0.0, resolution: 'NAME@npm:1.0.0', dependencies: {NEEDS}}\n", "NAME: 'npm:^1'"
        ),
    ),
    "bun": _npm(
        "bun.lock",
        {
            "lockfileVersion": 1,
            "workspaces": {"": json.loads(_PACKAGE)},
            "packages": {
                name: [f"{name}@1.0.0", "", {"dependencies": _ranges(needs)}, ""] for name, needs in _NEEDS.items()
            },
        },
    ),
    "uv": {
        "pyproject.toml": _PYPROJECT,
        "uv.lock": "version = 1\n[[package]]\nname = 'app'\nsource = {virtual = '.'}\ndependencies = [{name = 'top'}]\n"
        "dev-dependencies = {dev = [{name = 'tool'}]}\n"
        + _each("[[package]]\nname = 'NAME'\nversion = '1.0.0'\ndependencies = [NEEDS]\n", "{name = 'NAME'}"),
    },
    "poetry": {
        "pyproject.toml": _PYPROJECT,
        "poetry.lock": _each("[[package]]\nname = 'NAME'\nversion = '1.0.0'\ndependencies = {NEEDS}\n", "NAME = '*'"),
    },
    "pdm": {
        "pyproject.toml": _PYPROJECT,
        "pdm.lock": _each("[[package]]\nname = 'NAME'\nversion = '1.0.0'\ndependencies = [NEEDS]\n", "'NAME[x]>=1'"),
    },
    "cargo": {
        "Cargo.toml": "[package]\nname = 'app'\n[dependencies]\ntop = '1'\n[dev-dependencies]\ntool = '1'\n",
        "Cargo.lock": "[[package]]\nname = 'app'\nversion = '0.1.0'\ndependencies = ['top', 'tool 1.0.0']\n"
        + _each(
            "[[package]]\nname = 'NAME'\nversion = '1.0.0'\nsource = 'registry'\ndependencies = [NEEDS]\n", "'NAME'"
        ),
    },
    "bundler": {
        "Gemfile": "gem 'top'\ngem 'tool', group: :development\n",
        "Gemfile.lock": "GEM\n  specs:\n"
        + _each("    NAME (1.0.0)\nNEEDS", "      NAME (>= 1)\n")
        + "\nDEPENDENCIES\n  tool\n  top\n",
    },
    "composer": {
        "composer.json": json.dumps({"name": "v/app", "require": {"v/top": "^1"}, "require-dev": {"v/tool": "^1"}}),
        "composer.lock": json.dumps(
            {
                "packages": [
                    {"name": f"v/{name}", "version": "1.0.0", "require": _ranges(f"v/{other}" for other in needs)}
                    for name, needs in _NEEDS.items()
                ]
            }
        ),
    },
    "nuget": {
        "app.csproj": '<Project><ItemGroup><PackageReference Include="top" Version="1.0.0"/></ItemGroup></Project>',
        "packages.lock.json": json.dumps(
            {
                "version": 1,
                "dependencies": {
                    "net8.0": {
                        name: {
                            "type": "Direct" if name == "top" else "Transitive",
                            "requested": "[1.0.0, )",
                            "resolved": "1.0.0",
                            "dependencies": _ranges(needs),
                        }
                        for name, needs in _NEEDS.items()
                        if name != "tool"
                    }
                },
            }
        ),
    },
}


def advisory(identifier, ecosystem, name, *events, **fields):
    """`events` are such as "introduced 0" and "fixed 1.2"."""
    ranges = [{"type": "ECOSYSTEM", "events": [dict([event.split()]) for event in events]}]
    affected = [{"package": {"ecosystem": ecosystem, "name": name}, "ranges": ranges}]
    return json.dumps({"id": identifier, "modified": "2026-02-03T00:00:00Z", "affected": affected, **fields})
