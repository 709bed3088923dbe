"""Finds the ways in which each JavaScript package runs tests: by its scripts, its configs and its dependencies."""

import re
import shlex
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from codegenie import sdk
from codegenie.ecosystems.npm.task_runners import LAUNCHERS
from codegenie.languages.ecmascript.testing.js_frameworks import FRAMEWORKS, Framework
from codegenie.languages.ecmascript.testing.js_invocations import Launch, through_script, without_script
from codegenie.languages.ecmascript.testing.js_settings import Selection, Settings, load
from codegenie.languages.ecmascript.testing.js_values import OTHER_BRANCH, Computed
from codegenie.languages.repository import Repository, is_at_or_under
from codegenie.sdk.paths import join, nearest
from codegenie.syntax.shell_script import Script
from codegenie_schemas.slices.manifests import Manifest
from codegenie_schemas.slices.test_inventory import Invocation

_INTERACTIVE = re.compile(r"(?i)watch|debug|\bdev\b|\bui\b(?! [a-z])|\bopen\b|update|inspect")
_SCRIPT_CALL = re.compile(r"\b(?:npm|pnpm|yarn|bun)(?: run)? ([\w:.-]+)")
_SETTING_FLAGS = ("rootDir", "testMatch", "testRegex", "testPathIgnorePatterns", "root")


@dataclass(frozen=True)
class Run:
    framework: Framework
    project: str
    command: str
    config: str | None
    selections: list[Selection]
    filters: list[str]  # The files and folders that its command line narrows it to.
    is_declared: bool  # False if the framework is merely installed.
    is_conditional: bool  # Its config may also select other files.
    invocation: Invocation | None

    def selection_of(self, path: str) -> Selection | None:
        if self.filters and not any(is_at_or_under(path, place) for place in self.filters):
            return None
        return next((selection for selection in self.selections if selection.selects(path)), None)


def _arguments(script: str, framework: Framework) -> Iterator[list[str]]:
    """Those of each call of the framework in a script."""
    for command in Script(script).commands() if re.search(framework.call, script.replace("\n", " ")) else ():
        if call := re.search(rf"""(?:^|[\s"']|bin/)(?:{framework.call})(?![^\s"'])([^|>]*)""", command):
            try:
                yield shlex.split(call[1])
            except ValueError:  # The call was itself in quotes.
                yield re.split("[\"']", call[1])[0].split()


def _option(arguments: list[str], *flags: str) -> str | None:
    words = [part for word in arguments for part in (word.split("=", 1) if word.startswith("-") else [word])]
    return next((value for flag, value in pairwise(words) if flag in flags), None)


class _Package:
    def __init__(self, repository: Repository, folder: str, manifest: Manifest | None) -> None:
        self._repository, self._folder = repository, folder
        self._manager = manifest.manager.partition("-")[0] if manifest else "npm"
        self._scripts = manifest.scripts if manifest else {}
        self._installed = {dependency.name for dependency in manifest.dependencies} if manifest else set()
        self._file = repository.probe.by_path.get(manifest.path) if manifest else None
        self._called_by_test = set(_SCRIPT_CALL.findall(self._scripts.get("test", "")))
        self._loaded: dict[tuple[str, sdk.SourceFile | None], Settings] = {}

    def _settings(self, framework: Framework, config: sdk.SourceFile | None) -> Settings:
        defaults = Settings(self._repository, self._folder)
        if config:
            with self._repository.probe.reading(config):
                data = load(self._repository, config)
                if isinstance(data, Computed) and not config.name.startswith("vite."):
                    message = "The settings are computed as the file runs, so the defaults were applied"
                    self._repository.probe.warn("dynamic_config", message, config.path, data.line)
                # Their paths start at the working folder, and the others' at the config.
                folder = self._folder if framework.name in ("mocha", "vitest") else config.folder
                return Settings(self._repository, folder, config.path, data)
        elif framework.key and self._file:
            node = self._file.json()[framework.key]
            return replace(defaults, path=self._file.path, data=node.value) if node.is_mapping else defaults
        return defaults

    def _run(self, framework: Framework, config: sdk.SourceFile | None, command: str, arguments: list[str]) -> Run:
        if (framework.name, config) not in self._loaded:  # Many scripts may share it.
            self._loaded[framework.name, config] = self._settings(framework, config)
        settings = self._loaded[framework.name, config]
        if flags := {name: value for name in _SETTING_FLAGS if (value := _option(arguments, f"--{name}"))}:
            settings = settings.overlaid(flags)
        words = [] if framework.name in ("mocha", "node:test") else arguments
        plain = (
            word
            for before, word in zip(["", *words], words, strict=False)
            if not before.startswith("-") or before in ("--run", "--dir")
        )
        filters = [
            place
            for word in plain
            if (place := join(self._folder, word))
            and (place in self._repository.files or self._repository.is_folder(place))
        ]
        if is_conditional := settings.has(OTHER_BRANCH):
            message = "Another branch gives other settings, so every file that is named as a test was listed too"
            self._repository.probe.warn("dynamic_config", message, settings.path, settings.data[OTHER_BRANCH])
        selections = list(framework.select(settings, arguments))
        return Run(
            framework,
            self._folder,
            command,
            settings.path,
            selections,
            filters,
            True,
            is_conditional,
            without_script(framework, command),
        )

    def _script_names(self) -> list[str]:
        """The best way in first: `test`, then what it calls, and last what waits for a person."""
        return sorted(
            self._scripts,
            key=lambda name: (
                name != "test",
                name not in self._called_by_test,
                bool(_INTERACTIVE.search(name)),
                not name.startswith("test"),
                len(name),
            ),
        )

    def _scripted(self, framework: Framework, default: sdk.SourceFile | None) -> Iterator[Run]:
        for name in self._script_names():
            for arguments in _arguments(self._scripts[name], framework):
                named = _option(arguments, "--config", "--config-file", *([] if framework.name == "mocha" else ["-c"]))
                config = self._repository.probe.by_path.get(join(self._folder, named) or "") if named else default
                if named and not config and self._file and framework.name != "cypress":
                    message = f"A script gives {framework.name} a config file that is missing or is not read"
                    self._repository.probe.warn("undeclared_input", message, self._file.path)
                script = "test" if name in self._called_by_test else name  # It may compile the tests first.
                run = self._run(framework, config, f"{self._manager} run {shlex.quote(script)}", arguments)
                launch = Launch(self._manager, LAUNCHERS.get(self._manager, "npx"))
                needs_its_caller = script != name and framework.name in ("mocha", "node:test")
                yield replace(
                    run, invocation=None if needs_its_caller else through_script(framework, launch, self._scripts, name)
                )

    def runs(self, framework: Framework, configs: list[sdk.SourceFile]) -> Iterator[Run]:
        # The last in name order wins: vitest.workspace over vitest.config over vite.config.
        own = [config for config in configs if re.fullmatch(framework.config, config.name)]
        default = next((c for c in reversed(own) if c.folder == self._folder or framework.name == "jasmine"), None)
        scripted = list(self._scripted(framework, default))
        yield from scripted
        command = (
            f"{LAUNCHERS.get(self._manager, 'npx')} {framework.command}" if framework.package else framework.command
        )
        # Mocha and Node take their files from the command line, so a script says all there is to say.
        is_complete = any(not run.filters and run.config == (default and default.path) for run in scripted) or (
            scripted and framework.name in ("mocha", "node:test")
        )
        if not is_complete and (default or framework.package in self._installed):
            run = self._run(framework, default, command, [])
            # A script that is narrowed to other files still shows what the runner needs set up.
            same_config = (other.invocation for other in scripted if other.config == run.config)
            invocation = next(filter(None, same_config), run.invocation)
            yield replace(run, is_declared=bool(run.config or scripted), invocation=invocation)
        used = {run.config for run in scripted}
        for config in (
            config
            for config in configs
            if config is not default and config.path not in used and not config.name.startswith("vite.")
        ):
            inner = config.path.removeprefix(f"{self._folder}/")
            package = _Package(self._repository, config.folder, None) if config in own else self
            run = package._run(framework, config, f"{command} --config {shlex.quote(inner)}", [])
            yield replace(run, project=self._folder)


def _configs(repository: Repository, framework: Framework) -> Iterator[sdk.SourceFile]:
    for file in repository.inputs(f"{framework.config}|{framework.other_configs}"):
        with repository.probe.reading(file):
            if not file.name.startswith("vite.") or re.search(r"\btest[\"']?\s*[:,]", file.text()):
                yield file


def find_runs(repository: Repository) -> dict[str, list[Run]]:
    """By the package's folder, each package's best first."""
    manifests = {manifest.folder: manifest for manifest in repository.manifests("npm")}
    runs: dict[str, list[Run]] = defaultdict(list)
    for framework in FRAMEWORKS:
        configs: dict[str, list[sdk.SourceFile]] = defaultdict(list)
        for config in _configs(repository, framework):
            configs[nearest(config.path, manifests) or config.folder].append(config)
        for folder in {*manifests, *configs}:
            runs[folder] += _Package(repository, folder, manifests.get(folder)).runs(framework, configs.get(folder, []))
    return runs
