"""What JavaScript's tools load with no import: manual mocks, snapshots, and the settings that a tsconfig extends."""

import re
from collections import defaultdict

from codegenie.languages.references.sources import Sources
from codegenie.sdk.paths import ancestors, folder_of, join, name_of

_MOCK = re.compile(r"(?:(.*)/)?__mocks__/(.+?)(?:/index)?\.\w+")
_SNAPSHOT = re.compile(r"(?:(.*/)?__snapshots__/([^/]+?)(?:\.snap|/.*)|(.*/)?([^/]+)-snapshots/.*)")
_EXTENSION = re.compile(r"(?:/index)?(?:\.[cm]?[jt]sx?)?$")
_FOR_A_PLATFORM = re.compile(r"(.*)\.(?:ios|android|native|web)\.[jt]sx?")
_SEARCHES_FOLDERS = re.compile(r"NODE_PATH=|\"module(?:Paths|Directories)\"")
_JEST_SETTINGS = ("package.json", "jest.config.json")
_RUNNERS = ("jest", "vitest")


def _mocks(sources: Sources) -> None:
    modules = {_EXTENSION.sub("", path) for path in sources.files}
    by_name = defaultdict(list)
    for path in sources.files:
        if "__mocks__/" in path and (found := _MOCK.fullmatch(path)):
            mocked = join(found[1] or ".", found[2]) or ""
            by_name[name_of(found[2])].append((path, mocked))
            if mocked not in modules:  # It stands for an installed package, which Jest mocks unasked.
                sources.load_for_suites([path], sources.package_of(path), _RUNNERS)
    for user, specifier in sources.literals("mock"):
        meant = _EXTENSION.sub("", join(folder_of(user), specifier) or "")
        candidates = by_name.get(name_of(meant), ())
        sources.refer(user, (path for path, mocked in candidates if mocked == meant or specifier[:1] != "."), "loads")


def _snapshots(sources: Sources) -> None:
    for path in sources.files:
        if "snapshots" in path and (found := _SNAPSHOT.fullmatch(path)):
            test = "".join(filter(None, found.groups()))
            if test in sources.files:
                sources.refer(test, [path], "loads")


def _compiler_settings(sources: Sources) -> None:
    for file in sources.probe.matching("**/*[jt]sconfig*.json"):
        with sources.probe.reading(file):
            bases = (join(file.folder, text) for text in file.jsonc()["extends"].texts() if text.startswith("."))
            paths = (path for base in bases for path in (base, f"{base}.json"))
            sources.refer(file.path, (path for path in paths if path and path in sources.files), "extends")
    # A package that has none goes by the nearest one above it.
    for manifest in sources.manifests:
        above = (join(folder, "tsconfig.json") for folder in ancestors(manifest.path))
        nearest = next((path for path in above if path in sources.files), None)
        if manifest.ecosystem == "npm" and nearest and folder_of(nearest) != manifest.folder:
            sources.refer(manifest.path, [nearest], "extends")


def _platform_variants(sources: Sources) -> None:
    for path in sources.files:
        if found := _FOR_A_PLATFORM.fullmatch(path):
            plain = (f"{found[1]}.{extension}" for extension in ("js", "jsx", "ts", "tsx"))
            for user in filter(sources.files.__contains__, plain):
                sources.refer(user, [path], "loads")


def _test_scripts(sources: Sources) -> None:
    """What a package's test scripts run first, and whether its tests search folders that no resolver knows of."""
    tests = {test.path for test in sources.tests}
    by_package = defaultdict(list)
    for test in sources.tests:
        by_package[sources.package_of(test.path)].append(test)
    for manifest in (manifest for manifest in sources.manifests if manifest.ecosystem == "npm"):
        own = by_package[manifest.folder]
        scripts = " ".join(text for name, text in manifest.scripts.items() if name in ("pretest", "test"))
        named = (join(manifest.folder, word) for word in re.findall(r"[\w./-]+\.[cm]?[jt]s\b", scripts))
        inputs = [path for path in named if path and path in sources.files and path not in tests]
        sources.suite_inputs.update((path, test.project, test.framework) for path in inputs for test in own)
        settings = (sources.probe.by_path.get(join(manifest.folder, name) or "") for name in _JEST_SETTINGS)
        for file in filter(None, settings if own else ()):
            with sources.probe.reading(file):
                for test in own if _SEARCHES_FOLDERS.search(file.text()) else ():
                    sources.refer(test.path, [manifest.folder], "discovers")


def find(sources: Sources) -> None:
    _mocks(sources)
    _snapshots(sources)
    _platform_variants(sources)
    _test_scripts(sources)
    _compiler_settings(sources)
