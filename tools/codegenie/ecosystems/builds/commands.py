"""The commands that each package manager offers for a project, given what the project declares."""

import shlex
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from codegenie.ecosystems.builds.tree import Tree, relative
from codegenie.sdk.paths import folder_of, name_of
from codegenie_schemas.slices.manifests import Manager, Manifest

Commands = dict[str, str | None]

_TASKS = {
    "build": ("build", "compile", "build:all", "all"),
    "test": ("test", "tests", "test:unit", "test:ci", "check", "spec"),
    "lint": ("lint", "test:eslint", "eslint", "lint:check", "rubocop"),
    "typecheck": ("typecheck", "type-check", "test:types", "check-types"),
    "start": ("start", "serve", "run"),
}
_FROZEN_INSTALLS: dict[Manager, str] = {
    "npm": "npm ci",
    "pnpm": "pnpm install --frozen-lockfile",
    "yarn-classic": "yarn install --frozen-lockfile",
    "yarn-berry": "yarn install --immutable",
    "bun": "bun install --frozen-lockfile",
}
_PYTHON_INSTALLS = {"uv": "uv sync", "poetry": "poetry install", "pdm": "pdm install", "pipenv": "pipenv install --dev"}


@dataclass
class Unit:
    """The manifests that one manager reads in one folder, the main one first."""

    tree: Tree
    manifests: list[Manifest]
    workspace_root: Manifest | None

    @property
    def main(self) -> Manifest:
        return self.manifests[0]

    @property
    def scripts(self) -> dict[str, str]:
        return {name: command for manifest in self.manifests for name, command in manifest.scripts.items()}

    def uses(self, *packages: str) -> bool:
        manifests = [*self.manifests, *filter(None, [self.workspace_root])]
        return any(
            dependency.name in packages and not dependency.indirect
            for manifest in manifests
            for dependency in manifest.dependencies
        )

    def has_plugin(self, *parts: str) -> bool:
        return any(part in plugin for plugin in self.main.plugins for part in parts)

    def has(self, *names: str) -> bool:
        return self.tree.find(self.main.folder, *names) is not None


def for_tasks(runner: str, tasks: Iterable[str]) -> Commands:
    """The tasks whose names say what they are for."""
    defined = set(tasks)
    chosen = {purpose: next(filter(defined.__contains__, names), None) for purpose, names in _TASKS.items()}
    return {purpose: f"{runner} {task}" for purpose, task in chosen.items() if task}


def _node(unit: Unit) -> Commands:
    program = unit.main.manager.partition("-")[0]
    is_locked = unit.main.lock.kind in ("agrees", "unreadable")
    # `npm init` writes a test script that only fails.
    scripts = [name for name, command in unit.scripts.items() if "no test specified" not in command and name != "check"]
    install = _FROZEN_INSTALLS[unit.main.manager] if is_locked else f"{program} install"
    return {"install": install} | for_tasks(f"{program} run", scripts)


def _pip_install(unit: Unit) -> str | None:
    files = [
        relative(manifest.path, manifest.folder)
        for manifest in unit.manifests
        if manifest.path.endswith((".txt", ".in"))
    ]
    preferred = [file for file in files if file == "requirements.txt"]
    if preferred or not (unit.main.name or unit.has_plugin("setuptools")):
        return f"pip install -r {shlex.quote((preferred + files)[0])}" if files else None
    runners = [needed for manifest in unit.manifests for needed in manifest.dependencies if needed.name == "pytest"]
    runner = next((needed for needed in runners if needed.group), None)
    if runner and runner.scope == "optional":
        return f"pip install -e {shlex.quote(f'.[{runner.group}]')}"
    return f"pip install -e . --group {shlex.quote(runner.group)}" if runner and runner.group else "pip install -e ."


def _python(unit: Unit) -> Commands:
    manager = unit.main.manager
    run = "" if manager == "pip" else f"{manager} run "
    tests = {
        "pytest": unit.uses("pytest", "pytest-django", "pytest-cov") or unit.has("pytest.ini"),
        "python manage.py test": unit.has("manage.py"),
        "tox": unit.has("tox.ini"),
        "nox": unit.has("noxfile.py"),
    }
    linters = {"ruff check .": unit.uses("ruff"), "flake8": unit.uses("flake8"), "pylint .": unit.uses("pylint")}
    checkers = {"mypy .": unit.uses("mypy"), "pyright": unit.uses("pyright")}
    commands: Commands = {
        "install": _PYTHON_INSTALLS.get(manager) or ("hatch env create" if run else _pip_install(unit))
    }
    if any(manifest.plugins or (manifest.name and manager != "uv") for manifest in unit.manifests):
        commands["build"] = "python -m build" if manager in ("pip", "pipenv") else f"{manager} build"
    for purpose, options in {"test": tests, "lint": linters, "typecheck": checkers}.items():
        commands[purpose] = next((run + command for command, applies in options.items() if applies), None)
    return commands | (for_tasks(run.strip(), unit.scripts) if run else {})


def _go(unit: Unit) -> Commands:
    configs = (f".golangci.{extension}" for extension in ("yml", "yaml", "toml", "json"))
    lint = "golangci-lint run" if unit.tree.find_upward(unit.main.folder, *configs) else "go vet ./..."
    return {"install": "go mod download", "build": "go build ./...", "test": "go test ./...", "lint": lint}


def _cargo(unit: Unit) -> Commands:
    everything = " --workspace" if unit.main.workspace == unit.main.folder else ""
    return {
        purpose: f"cargo {verb}{everything}"
        for purpose, verb in {"build": "build", "test": "test", "lint": "clippy"}.items()
    }


def wrapped(tree: Tree, folder: str, wrapper: str, program: str) -> str:
    path = tree.find_upward(folder, wrapper)
    if not path:
        return program
    return f"./{wrapper}" if folder_of(path) == folder else relative(path, folder)


def _maven(unit: Unit) -> Commands:
    folder, root = unit.main.folder, unit.main.workspace
    mvn = wrapped(unit.tree, folder, "mvnw", "mvn")
    alone = mvn
    if root and root != folder:  # On its own, a module cannot find its siblings.
        mvn += f" -f {shlex.quote(relative(root, folder))} -pl {shlex.quote(relative(folder, root))} -am"
    goals = {"spotless": "spotless:check", "checkstyle": "checkstyle:check", "pmd": "pmd:check"}
    lint = next((f"{alone} {goal}" for plugin, goal in goals.items() if unit.has_plugin(plugin)), None)
    is_boot = unit.has_plugin("spring-boot-maven-plugin") and unit.main.outputs
    return {
        "build": f"{mvn} package",
        "test": f"{mvn} test",
        "lint": lint,
        "start": f"{alone} spring-boot:run" if is_boot else None,
    }


def _gradle(unit: Unit) -> Commands:
    gradle = wrapped(unit.tree, unit.main.folder, "gradlew", "gradle")
    linters = {
        "spotless": "spotlessCheck",
        "ktlint": "ktlintCheck",
        "detekt": "detekt",
        "checkstyle": "checkstyleMain",
        "com.android.": "lint",
    }
    starters = {"org.springframework.boot": "bootRun", "application": "run"}
    return {
        "build": f"{gradle} build",
        "test": f"{gradle} test",
        "lint": next((f"{gradle} {task}" for plugin, task in linters.items() if unit.has_plugin(plugin)), None),
        "start": next((f"{gradle} {task}" for plugin, task in starters.items() if plugin in unit.main.plugins), None),
    }


def dotnet_commands(path: str, has_tests: bool) -> Commands:
    file = shlex.quote(name_of(path))
    return {
        "install": f"dotnet restore {file}",
        "build": f"dotnet build {file}",
        "test": f"dotnet test {file}" if has_tests else None,
    }


def _dotnet(unit: Unit) -> Commands:
    return dotnet_commands(unit.main.path, unit.uses("Microsoft.NET.Test.Sdk", "xunit.v3") or unit.has_plugin("MSTest"))


def _bundler(unit: Unit) -> Commands:
    gemspec = next((manifest.path for manifest in unit.manifests if manifest.path.endswith(".gemspec")), None)
    is_rails = unit.has("bin/rails")
    has_rspec = unit.uses("rspec", "rspec-rails", "rspec-core") or unit.has(".rspec")
    return {
        "install": "bundle install",
        "build": gemspec and f"gem build {shlex.quote(name_of(gemspec))}",
        "test": "bundle exec rspec" if has_rspec else "bin/rails test" if is_rails else None,
        "lint": "bundle exec rubocop" if unit.uses("rubocop", "rubocop-rails", "rubocop-rails-omakase") else None,
        "start": "bin/rails server" if is_rails else None,
    }


def _composer(unit: Unit) -> Commands:
    test = (
        "vendor/bin/pest"
        if unit.uses("pestphp/pest")
        else "vendor/bin/phpunit"
        if unit.uses("phpunit/phpunit")
        else None
    )
    typecheck = "vendor/bin/phpstan analyse" if unit.uses("phpstan/phpstan") else None
    return {"install": "composer install", "test": test, "typecheck": typecheck} | for_tasks(
        "composer run", unit.scripts
    )


def _swift(_: Unit) -> Commands:
    return {"install": "swift package resolve", "build": "swift build", "test": "swift test"}


COMMANDS: dict[Manager, Callable[[Unit], Commands]] = {
    **dict.fromkeys(_FROZEN_INSTALLS, _node),
    "pip": _python,
    "pipenv": _python,
    "poetry": _python,
    "pdm": _python,
    "uv": _python,
    "hatch": _python,
    "go": _go,
    "cargo": _cargo,
    "maven": _maven,
    "gradle": _gradle,
    "dotnet": _dotnet,
    "bundler": _bundler,
    "composer": _composer,
    "swiftpm": _swift,
}


def known(commands: Commands) -> dict[str, str]:
    return {purpose: command for purpose, command in commands.items() if command}
