"""Small projects of each package manager, and short views of the manifests probe's facts."""

import json


def package_json(name=None, version="1.0.0", **fields):
    return json.dumps({"name": name, "version": version, **fields}, indent=2)


def by_path(context, kind="manifests"):
    return {each["path"]: each for each in context.raw("manifests")[kind]}


def dependencies(context, path, *fields):
    fields = fields or ("name", "constraint", "scope")
    return [tuple(each[field] for field in fields) for each in by_path(context)[path]["dependencies"]]


def locked(context, path):
    return [f"{each['name']} {each['version']}" for each in by_path(context, "lockfiles")[path]["packages"]]


def lock_state(context, path):
    """The kind, or for a disagreement the names that differ."""
    lock = by_path(context)[path]["lock"]
    return [each["name"] for each in lock["differences"]] if lock["kind"] == "disagrees" else lock["kind"]


_NODE = package_json("app", dependencies={"left": "^1.2.0"})
_PYPROJECT = '[project]\nname = "app"\ndependencies = [\n  "Left>=1.2.0",\n]\n'
_PYTHON_PACKAGES = '[[package]]\nname = "left"\nversion = "1.4.0"\n\n[[package]]\nname = "deep"\nversion = "2.0.0"\n'

# For each format: a manifest that asks for `left` from 1.2.0 on, and a lockfile with left 1.4.0 and deep 2.0.0.
LOCKED_PROJECTS = {
    "npm-1": {
        "package.json": _NODE,
        "package-lock.json": """{"lockfileVersion": 1, "dependencies": {
            "left": {"version": "1.4.0", "dependencies": {"nick": {"version": "npm:deep@2.0.0"}}},
            "own": {"version": "file:own"}}}\n""",
    },
    "npm-3": {
        "package.json": _NODE,
        "package-lock.json": """{"lockfileVersion": 3, "packages": {
            "": {"dependencies": {"left": "^1.2.0"}},
            "node_modules/left": {"version": "1.4.0"},
            "node_modules/left/node_modules/nick": {"name": "deep", "version": "2.0.0", "dev": true},
            "node_modules/own": {"resolved": "own", "link": true}}}\n""",
    },
    "pnpm-5": {
        "package.json": _NODE,
        "pnpm-lock.yaml": "lockfileVersion: 5.4\nspecifiers:\n  left: ^1.2.0\ndependencies:\n  left: 1.4.0\npackages:\n"
        "  /left/1.4.0_deep@2.0.0: {dev: false}\n  example.com/deep/2.0.0: {dev: false}\n",
    },
    "pnpm-6": {
        "package.json": _NODE,
        "pnpm-lock.yaml": "lockfileVersion: '6.0'\ndependencies:\n  left: {specifier: ^1.2.0, version: 1.4.0}\npackages:\n"
        "  /left@1.4.0(@types/x@1.0.0): {dev: false}\n  example.com/acme/d/0a1b: {name: deep, version: 2.0.0}\n",
    },
    "pnpm-9": {
        "package.json": _NODE,
        "pnpm-lock.yaml": "---\nlockfileVersion: '9.0'\nimporters:\n  .: {}\npackages:\n  deep@2.0.0: {}\n---\n"
        "lockfileVersion: '9.0'\nimporters:\n  .:\n    dependencies:\n      left: {specifier: ^1.2.0, version: 1.4.0}\n"
        "packages:\n  left@1.4.0: {}\n  own@file:own: {resolution: {type: directory}}\nsnapshots:\n  left@1.4.0(deep@2.0.0): {}\n",
    },
    "yarn-classic": {
        "package.json": _NODE,
        "yarn.lock": '# yarn lockfile v1\n\nleft@^1.2.0, "left@>= 1, < 2":\n  version "1.4.0"\n  dependencies:\n'
        '    version "^9"\n\n"nick@npm:deep@^2":\n  version "2.0.0"\n\n"own@file:own":\n  version "0.0.1"\n',
    },
    "yarn-berry": {
        "package.json": _NODE,
        "yarn.lock": '__metadata:\n  version: 8\n"app@workspace:.":\n  version: 0.0.0-use.local\n'
        '  resolution: "app@workspace:."\n  dependencies:\n    left: "npm:^1.2.0"\n'
        '"left@npm:^1.2.0":\n  version: 1.4.0\n  resolution: "left@npm:1.4.0"\n'
        '"nick@patch:deep@npm%3A2#fix":\n  version: 2.0.0\n  resolution: "deep@patch:deep@npm%3A2.0.0#fix"\n',
    },
    "bun": {
        "package.json": _NODE,
        "bun.lock": """{"workspaces": {"": {"dependencies": {"left": "^1.2.0",},},}, "packages": {
            "left": ["left@1.4.0", "", {}, ""], "left/nick": ["deep@2.0.0", "", {}, ""], "own": ["own@workspace:own"],}}\n""",
    },
    "pip-compile": {"requirements.in": "left>=1.2.0\n", "requirements.txt": "deep==2.0.0\nleft==1.4.0\n"},
    "poetry": {
        "pyproject.toml": '[tool.poetry]\nname = "app"\n[tool.poetry.dependencies]\npython = "^3.11"\nleft = "^1.2.0"\n',
        "poetry.lock": _PYTHON_PACKAGES,
    },
    "pdm": {"pyproject.toml": _PYPROJECT, "pdm.lock": _PYTHON_PACKAGES},
    "uv": {
        "pyproject.toml": _PYPROJECT,
        "uv.lock": _PYTHON_PACKAGES + '[[package]]\nname = "app"\nversion = "1"\nsource = { editable = "." }\n'
        '[package.metadata]\nrequires-dist = [{ name = "left", specifier = ">=1.2.0" }]\n',
    },
    "pipenv": {
        "Pipfile": '[packages]\nLeft = { version = ">=1.2.0" }\n',
        "Pipfile.lock": '{"_meta": {}, "default": {"left": {"version": "==1.4.0"}},\n"develop": {"Deep": {"version": "==2.0.0"}}}\n',
    },
    "go": {
        "go.mod": "module example.com/app\n\nrequire (\n\tleft v1.2.0\n)\n",
        "go.sum": "left v1.2.0 h1:AA=\nleft v1.2.0/go.mod h1:AA=\n",
    },
    "cargo": {
        "Cargo.toml": '[package]\nname = "app"\n[dependencies]\nleft = "1.2.0"\n',
        "Cargo.lock": _PYTHON_PACKAGES.replace('.0"\n', '.0"\nsource = "registry+https://example.com"\n')
        + '[[package]]\nname = "app"\nversion = "0.1.0"\ndependencies = ["left 1.4.0"]\n',
    },
    "bundler": {
        "Gemfile": 'source "https://example.com"\ngem "left", ">= 1.2.0"\n',
        "Gemfile.lock": "PATH\n  specs:\n    own (0.1)\n\nGEM\n  specs:\n    deep (2.0.0)\n    deep (2.0.0-x86_64-linux)\n"
        "    left (1.4.0)\n      deep (~> 2)\n\nDEPENDENCIES\n  left (>= 1.2.0)\n\nBUNDLED WITH\n   2.5.3\n",
    },
    "composer": {
        "composer.json": '{"require": {\n"php": "^8.2",\n"acme/left": "^1.2.0"}}\n',
        "composer.lock": '{"packages": [{"name": "acme/left", "version": "1.4.0"}],\n'
        '"packages-dev": [{"name": "acme/deep", "version": "2.0.0"}]}\n',
    },
    "nuget": {
        "App.csproj": '<Project Sdk="Microsoft.NET.Sdk">\n<ItemGroup>\n<PackageReference Include="left" Version="1.2.0"/>\n'
        "</ItemGroup>\n</Project>\n",
        "packages.lock.json": """{"version": 1, "dependencies": {"net8.0": {
            "left": {"type": "Direct", "requested": "[1.2.0, )", "resolved": "1.4.0"},
            "deep": {"type": "Transitive", "resolved": "2.0.0"}, "own": {"type": "Project"}}}}\n""",
    },
    "gradle": {
        "build.gradle": "dependencies {\n  implementation 'acme:left:1.2.0'\n}\n",
        "gradle.lockfile": "# Generated\nacme:deep:2.0.0=runtimeClasspath\nacme:left:1.4.0=compileClasspath\nempty=\n",
    },
    "swift": {
        "Package.swift": 'let package = Package(name: "App", dependencies: [\n'
        '  .package(url: "https://example.com/acme/left.git", from: "1.2.0"),\n])\n',
        "Package.resolved": '{"version": 2, "pins": [{"identity": "left", "state": {"version": "1.4.0"}},\n'
        '{"identity": "deep", "state": {"version": "2.0.0"}}]}\n',
    },
}
