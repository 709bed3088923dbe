"""The tests that reach code by running it: through a browser, a framework's container, or another process."""

import re
from collections import defaultdict
from contextlib import suppress

from codegenie.languages.discovery import AUTOLOADING_FILES, AUTOLOADING_PACKAGES
from codegenie.languages.references.sources import Sources
from codegenie.languages.script_tests import WITHOUT_IMPORTS
from codegenie.sdk.errors import InputError
from codegenie.sdk.paths import join, name_of
from codegenie.syntax.roles import is_among_tests, role_by_name

_SERVES = ("dev", "preview", "serve", "start")
_PROGRAM_FILE = re.compile(r"(?:^|/)(?:bin|cmd|exe)/([\w-]+)")
_RUNS_OWN_CODE = re.compile(
    r"(?:python|pypy)[\d.]*|node|nodejs|tsx|ts-node|bun|deno|npm|npx|pnpm|yarn|uv|poetry|go|cargo|java|ruby|php|dotnet"
    r"|make|docker|(?:ba|z)?sh|.*\.\w+"
)


def _browser_tests(sources: Sources) -> None:
    """They need their own package, and any server that has none of its own. A package of tests alone may need all."""
    tests = [test.path for test in sources.tests if test.kind in ("e2e", "smoke")]
    tested = set(map(sources.package_of, tests))
    serving = {manifest.folder for manifest in sources.manifests if not manifest.scripts.keys().isdisjoint(_SERVES)}
    imaged = {sources.package_of(path) for path in sources.files if "dockerfile" in name_of(path).lower()}
    everything = {manifest.folder for manifest in sources.manifests}
    for test in tests:
        own = sources.package_of(test)
        is_only_tests = own not in serving | imaged and is_among_tests(f"{own}-".replace("-", "/"))
        sources.refer(test, {own, *((everything if is_only_tests else imaged) - tested)}, "drives")


def _programs_started(sources: Sources) -> None:
    packages_of_program = defaultdict(set)
    for manifest in sources.manifests:
        for name in (*manifest.scripts, *map(name_of, [manifest.name or "", *manifest.outputs])):
            packages_of_program[name].add(manifest.folder)
    for file in sources.probe.matching("**/package.json"):
        with suppress(InputError):  # The manifests probe says so.
            for name in file.json()["bin"].keys():  # noqa: SIM118 - it is no dict.
                packages_of_program[name].add(file.folder)
    for path in sources.files:
        if program_file := _PROGRAM_FILE.search(path):
            packages_of_program[program_file[1]].add(sources.package_of(path))
    tests = {test.path for test in sources.tests if not test.inline}
    for path, calls in sources.probe.stream("shell_outs", concerns=lambda _: False).items():
        if path in tests or is_among_tests(path) or name_of(path) == "conftest.py":
            for program in (call["program"] and name_of(call["program"]) for call in calls):
                is_own = program is None or _RUNS_OWN_CODE.fullmatch(program)
                sources.refer(path, [sources.package_of(path)] if is_own else packages_of_program[program], "drives")


def find(sources: Sources) -> None:
    _browser_tests(sources)
    _programs_started(sources)
    for path, markers in sources.probe.stream("test_markers", concerns=lambda _: False).items():
        if "application" in markers:
            sources.refer(path, [sources.package_of(path)], "drives")
        if "application" in markers or "discovers" in markers:
            sources.refer(path, [sources.package_of(path)], "discovers")
        for role in {"delivery", "document"}.intersection(markers):
            near = sources.under(sources.package_of(path))
            sources.refer(path, (file for file in near if role_by_name(file) == role), "names")
        for manifest in sources.manifests if "ambient" in markers else ():
            if manifest.folder == sources.package_of(path):
                sources.refer(manifest.path, [path], "names")
    autoloaded = {
        manifest.folder
        for manifest in sources.manifests
        if any(dependency.name in AUTOLOADING_PACKAGES for dependency in manifest.dependencies)
    }
    for test in sources.tests:
        package = sources.package_of(test.path)
        has_own_sign = test.path.endswith((".rb", ".php")) and any(
            join(package, name) in sources.files for name in AUTOLOADING_FILES
        )
        has_no_imports = test.framework in WITHOUT_IMPORTS or role_by_name(test.path) == "document"
        if has_own_sign or has_no_imports or package in autoloaded:
            sources.refer(test.path, [package], "drives")
