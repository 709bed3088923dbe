"""The statements of a `dependencies` block."""

import re
from collections.abc import Iterator

from codegenie.ecosystems.gradle.script import Statement, Values, flatten
from codegenie.ecosystems.gradle.settings import Build, absolute
from codegenie.syntax import braced_scripts
from codegenie.syntax.braced_scripts import Token
from codegenie_schemas.slices.manifests import Dependency, Scope

_BRANCHES = {"if", "else", "when"}
_NOT_CONFIGURATIONS = {*_BRANCHES, "for", "constraints", "components", "modules", "def", "val", "var", "println"}
# These are files, or come with Gradle.
_NOT_PACKAGES = {"files", "fileTree", "gradleApi", "gradleTestKit", "localGroovy"}
_WRAPPERS = {"platform", "enforcedPlatform", "testFixtures", "variantOf"}
_LOOP = re.compile(r"for|\[|listOf|.*\.(?:each|forEach|eachWithIndex)")
_BUILD_ONLY = re.compile(
    r"(?i)classpath|kapt|ksp|compileOnly|annotationProcessor|provided|checkstyle|errorprone|detekt|lint"
)


def is_declaration(statement: Statement) -> bool:
    if statement.word.endswith("dependencies.add"):
        return len(statement.arguments) > 2
    inner = [block for block in statement.blocks if block not in _BRANCHES and not _LOOP.fullmatch(block)]
    in_block = bool(inner) and inner[-1].rpartition(".")[2] == "dependencies" and "dependencyManagement" not in inner
    is_call = len(statement.tokens) > 1 and not statement.tokens[1].is_mark("=")
    return (
        in_block
        and is_call
        and statement.word not in _NOT_CONFIGURATIONS
        and not _LOOP.fullmatch(statement.word)
        and bool(statement.arguments)
    )


def _scope(configuration: str, blocks: tuple[str, ...]) -> Scope:
    if any(re.search(r"^test|Test", name) for name in (configuration, *blocks)):
        return "test"
    if _BUILD_ONLY.search(configuration):
        return "build"
    return "dev" if configuration.startswith(("developmentOnly", "debug")) else "runtime"


class Declarations:
    def __init__(self, build: Build, values: Values, names: dict[str, str]) -> None:
        self._build, self._values, self._names = build, values, names

    def _project(self, path: str | None) -> Dependency | None:
        if path is None:
            return None
        folder = self._build.folders.get(absolute(path))
        name = self._names.get(folder or "") or path.rpartition(":")[2]
        return Dependency(name=name, constraint="", scope="runtime", source="workspace", folder=folder)

    def _notation(self, tokens: list[Token]) -> Iterator[Dependency | None]:
        """None stands for what is computed."""
        found: list[tuple[str, str | None] | None] = []
        match tokens:
            case [Token("word", name), Token("group"), *_] if name in _NOT_PACKAGES:
                pass
            case [Token("word", name), Token("group", "(", _, inside), *_] if name in _WRAPPERS:
                yield from self._arguments(inside)
            case [Token("group", "[" | "(", _, inside)]:
                yield from self._arguments(inside)
            case [Token("word", "project"), Token("group", "(", _, inside), *_]:
                plain, labelled = braced_scripts.arguments(inside)
                yield self._project(self._values.of(plain[0] if plain else labelled.get("path")))
            case [Token("word", "kotlin"), Token("group", "(", _, [Token("string", module), *rest])]:
                found = [(f"org.jetbrains.kotlin:kotlin-{module}", self._values.of(rest[-1:]))]
            case [Token("word", name)] if name.startswith("projects."):
                yield self._project(self._build.by_accessor(name))
            case _:
                libraries = self._build.catalogs.lookup(tokens[0].text)
                found = [*libraries] if libraries else [self._values.coordinates(tokens)]
        yield from (
            Dependency(name=dependency[0], constraint=dependency[1], scope="runtime") if dependency else None
            for dependency in found
        )

    def _arguments(self, tokens: list[Token]) -> Iterator[Dependency | None]:
        plain, labelled = braced_scripts.arguments(tokens)
        parts = [labelled.get(key) for key in ("group", "name", "version")]
        if len(plain) > 1 and all(":" not in (self._values.of(part) or ":") for part in plain[:2]):
            parts, plain = [*plain, None][:3], []  # Kotlin's ("group", "name", "version").
        if parts[0]:
            group, name, version = map(self._values.of, parts)
            yield Dependency(name=f"{group}:{name}", constraint=version, scope="runtime") if group and name else None
        for argument in plain:
            yield from self._notation(argument)

    def _rich_version(self, statement: Statement) -> str | None:
        block = statement.tokens[-1].inside if statement.tokens[-1].is_group("{") else []
        given = {token.word: token.arguments for token in flatten(block) if token.blocks == ("version",)}
        return self._values.of(given.get("strictly") or given.get("require") or given.get("prefer"))

    def of(self, statement: Statement) -> Iterator[Dependency | None]:
        configuration, tokens = statement.word, statement.arguments
        if configuration.rpartition(".")[2] == "add":
            configuration, tokens = tokens[0].text, tokens[2:]
        for dependency in self._arguments(tokens):
            yield dependency and dependency.model_copy(
                update={
                    "constraint": self._rich_version(statement) or dependency.constraint,
                    "scope": _scope(configuration, statement.blocks),
                    "line": statement.line,
                    "group": configuration,
                    "condition": "conditional" if _BRANCHES.intersection(statement.blocks) else None,
                }
            )
