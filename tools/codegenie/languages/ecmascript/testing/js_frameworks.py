"""How each JavaScript test runner chooses its files."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from codegenie.languages.ecmascript.aliases import jest_alias
from codegenie.languages.ecmascript.testing.js_globs import is_glob
from codegenie.languages.ecmascript.testing.js_mocha import mocha
from codegenie.languages.ecmascript.testing.js_settings import Selection, Settings, anchored, globbed, module_at
from codegenie.languages.ecmascript.testing.js_values import UNKNOWN_SPREAD, merged
from codegenie.sdk.paths import ROOT, join, name_of
from codegenie_schemas.slices.test_inventory import Kind

_ANY_SCRIPT = "?(c|m)[jt]s?(x)"
_BY_NAME = f"**/*.{{test,spec}}.{_ANY_SCRIPT}"
_JEST_FILES = (f"**/__tests__/**/*.{_ANY_SCRIPT}", f"**/?(*.)+(spec|test).{_ANY_SCRIPT}")
_JEST_MODULES = (
    *("setupFiles", "setupFilesAfterEnv", "globalSetup", "globalTeardown", "testEnvironment", "resolver"),
    *("snapshotSerializers", "snapshotResolver", "testSequencer", "preset"),
)
_NODE_FILES = ("**/{*.test,*-test,*_test,test-*,test}.?(c|m)[jt]s", "**/test/**/*.?(c|m)[jt]s")
_AVA_FILES = (
    "{,src/,source/}test.?(c|m)[jt]s",
    "**/{test-*,*.spec,*.test}.?(c|m)[jt]s",
    "**/{test,tests,__tests__}/**/*.?(c|m)[jt]s",
)
_AVA_HELPERS = ("**/{test,tests,__tests__}/**/{helper,helpers,fixture,fixtures}/**", "**/_[!_]*")


def _folder_projects(globs: list[str], folder: str, include: Sequence[str]) -> Iterator[Selection]:
    """Projects that are named by folder. One with a config of its own is read from there, and comes first."""
    for glob in globs:
        place = re.sub(r"/?[^/]*\.(?:[cm]?[jt]s|json|\{.*\})$", "", glob.replace("<rootDir>", ".")) or "."
        if not glob.startswith("!"):
            yield globbed([folder], folder, [f"{place}/{pattern}" for pattern in include])


def _jest_stand_ins(settings: Settings, root: str) -> Iterator[str]:
    """The transformers, and what `moduleNameMapper` maps by a pattern that import resolution does not follow."""
    for key in ("moduleNameMapper", "transform"):
        table = settings.data.get(key) if settings.has(key) else None
        for pattern, value in table.items() if isinstance(table, dict) else ():
            target = value[0] if isinstance(value, list) and value else value
            if (
                isinstance(target, str)
                and ("<rootDir>" in target or (key == "transform" and target.startswith(".")))
                and not (key == "moduleNameMapper" and jest_alias(pattern, target))
            ):
                place = join(root, target.replace("<rootDir>", ".").partition("$")[0]) or ""
                yield from (
                    settings.repository.under(place)
                    if "$" in target
                    else filter(None, [module_at(settings.repository, place)])
                )


def jest(settings: Settings, arguments: list[str]) -> Iterator[Selection]:
    settings.child(UNKNOWN_SPREAD)  # For its warning.
    root = settings.place("rootDir")
    if projects := settings.values("projects"):
        yield from _folder_projects([project for project in projects if isinstance(project, str)], root, _JEST_FILES)
        for project in (project for project in projects if isinstance(project, dict)):
            yield from jest(replace(settings, folder=root, data=project), arguments)
        return
    roots = [join(root, written.replace("<rootDir>", ".")) or root for written in settings.texts("roots", ["."])]
    regexes = [*settings.texts("testRegex"), *settings.regexes("testRegex")]
    globs = [re.sub(r"<rootDir>/?", "", glob) for glob in settings.texts("testMatch", () if regexes else _JEST_FILES)]
    selection = globbed(roots, root, globs)
    # A glob that starts with ** is matched against the absolute path, and so also covers the root's own name.
    anywhere = [anchored(ROOT, glob) for glob in globs if glob.startswith("**")]
    prefix = "^" if root == ROOT else f"^/{re.escape(root)}"
    ignored = [
        regex.replace("<rootDir>", prefix)
        for key in ("testPathIgnorePatterns", "modulePathIgnorePatterns")
        for regex in settings.texts(key)
    ]
    setup_files = settings.files(root, *_JEST_MODULES) + list(_jest_stand_ins(settings, root))
    yield Selection(
        roots, [*selection.include, *anywhere, *regexes], [*selection.exclude, *ignored, r"\.d\.[cm]?ts$"], setup_files
    )


def vitest(settings: Settings, arguments: list[str]) -> Iterator[Selection]:
    test = settings.child("test")
    root = test.place("root", settings.place("root"))
    listed = settings.data if isinstance(settings.data, list) else test.values("projects") or test.values("workspace")
    if listed:
        yield from _folder_projects([project for project in listed if isinstance(project, str)], root, [_BY_NAME])
        shared = {
            key: value for key, value in test.overlaid({}).data.items() if key not in ("projects", "workspace", "root")
        }
        for project in (
            replace(settings, folder=root, data=project) for project in listed if isinstance(project, dict)
        ):
            own = project.child("test").overlaid({}).data
            yield from vitest(
                project.overlaid({"test": merged(shared, own)}) if project.flag("extends") else project, arguments
            )
        return
    folder = test.place("dir", root)
    include = test.texts("include", [_BY_NAME])
    if test.child("typecheck").flag("enabled") or "--typecheck" in arguments:
        include += test.child("typecheck").texts("include", [f"**/*.{{test,spec}}-d.{_ANY_SCRIPT}"])
    selection = globbed([ROOT], folder, include, test.texts("exclude"))
    yield replace(
        selection, setup_files=test.files(root, "setupFiles", "globalSetup", "snapshotSerializers", "environment")
    )
    if sources := test.texts("includeSource"):
        yield replace(globbed([ROOT], folder, sources, test.texts("exclude")), inline=True)


def playwright(settings: Settings, _: list[str]) -> Iterator[Selection]:
    def patterns(project: Settings, key: str, default: Sequence[str] = ()) -> list[str]:
        regexes = project.regexes(key)
        return regexes + [
            anchored(ROOT, f"**/{glob.removeprefix('./')}") for glob in project.texts(key, () if regexes else default)
        ]

    listed = settings.data.get("projects") if settings.has("projects") else None
    for project in map(settings.overlaid, listed if isinstance(listed, list) and listed else [{}]):
        include, exclude = patterns(project, "testMatch", [_BY_NAME]), patterns(project, "testIgnore")
        yield Selection([project.place("testDir")], include, exclude, settings.files(settings.folder, "globalSetup"))


def cypress(settings: Settings, _: list[str]) -> Iterator[Selection]:
    folder = settings.folder
    if (settings.path or "").endswith(".json"):  # Before version 10.
        specs = settings.texts("integrationFolder", ["cypress/integration"])[0]
        yield globbed([folder], folder, [f"{specs}/{glob}" for glob in settings.texts("testFiles", ["**/*"])])
        return
    for kind, default in (("e2e", "cypress/e2e/**/*.cy.{js,jsx,ts,tsx}"), ("component", "**/*.cy.{js,jsx,ts,tsx}")):
        if kind == "e2e" or settings.has(kind):
            own = settings.child(kind)
            selection = globbed([folder], folder, own.texts("specPattern", [default]), own.texts("excludeSpecPattern"))
            with_default = replace(own, data={"supportFile": f"cypress/support/{kind}"}).overlaid(own.data)
            yield replace(selection, setup_files=with_default.files(folder, "supportFile"))


def node_test(settings: Settings, arguments: list[str]) -> Iterator[Selection]:
    folder, globs = settings.folder, []
    for before, word in zip(["", *arguments], arguments, strict=False):
        if word.startswith("-") or before in (
            "--import",
            "--require",
            "-r",
            "--loader",
            "--test-reporter",
            "--env-file",
        ):
            continue
        if settings.repository.is_folder(join(folder, word) or ""):
            globs += (
                [f"{word}/**/*.?(c|m)[jt]s"]
                if name_of(word.rstrip("/")) == "test"
                else [f"{word}/{glob}" for glob in _NODE_FILES]
            )
        elif is_glob(word) or join(folder, word) in settings.repository.files:
            globs.append(word)
    yield globbed([folder], folder, globs or _NODE_FILES)


def ava(settings: Settings, _: list[str]) -> Iterator[Selection]:
    yield globbed([settings.folder], settings.folder, settings.texts("files", _AVA_FILES), _AVA_HELPERS)


def jasmine(settings: Settings, _: list[str]) -> Iterator[Selection]:
    project = settings.folder.removesuffix("spec/support").rstrip("/") or ROOT
    folder = settings.place("spec_dir", project) if settings.path else project
    yield globbed([folder], folder, settings.texts("spec_files", ["**/*[sS]pec.?(m)[jt]s"]))


def bun(settings: Settings, _: list[str]) -> Iterator[Selection]:
    yield globbed([settings.folder], settings.folder, [f"**/*[._]{{test,spec}}.{_ANY_SCRIPT}"])


@dataclass(frozen=True)
class Framework:
    name: str
    select: Callable[[Settings, list[str]], Iterator[Selection]]
    call: str  # A regex for the words of a script that start it.
    command: str
    package: str | None = None
    config: str = "(?!)"  # A regex for the names of the config files that it finds by itself.
    other_configs: str = "(?!)"
    key: str | None = None  # In package.json.
    kind: Kind = "unit"


_JS = r"\.[cm]?[jt]s"
FRAMEWORKS = (
    Framework("playwright", playwright, "playwright test", "playwright test", "@playwright/test", rf"playwright\.config{_JS}", rf"playwright.*\.config{_JS}", kind="e2e"),
    Framework("cypress", cypress, "cypress run", "cypress run", "cypress", rf"cypress\.config{_JS}|cypress\.json", kind="e2e"),
    Framework("vitest", vitest, "vitest(?! bench)", "vitest run", "vitest", rf"vite(?:st)?\.config{_JS}|vitest\.(?:workspace|projects)(?:{_JS}|\.json)", rf"vitest\..*config.*{_JS}"),
    Framework("jest", jest, r"jest(?:\.js)?|(?:react-scripts|craco|react-app-rewired) test", "jest", "jest", rf"jest\.config(?:{_JS}|\.json)", key="jest"),
    Framework("mocha", mocha, "(?:_|ts-|electron-)?mocha", "mocha", "mocha", r"\.mocharc\.(?:[cm]?js|ya?ml|jsonc?)", key="mocha"),
    Framework("node:test", node_test, r"(?:node|tsx)(?= (?:.* )?--test(?: |$))", "node --test"),
    Framework("ava", ava, "ava", "ava", "ava", rf"ava\.config{_JS}", key="ava"),
    Framework("jasmine", jasmine, "jasmine", "jasmine", "jasmine", r"jasmine\.(?:json|mjs)"),
    Framework("bun", bun, "bun test", "bun test"),
)  # fmt: skip
