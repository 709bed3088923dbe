"""Finds the tests of PHPUnit and Pest."""

from collections.abc import Iterator

from codegenie import sdk
from codegenie.languages.repository import Found, Repository, is_at_or_under
from codegenie.sdk.paths import join, matches, name_of, nearest

_CONFIG_NAMES = ("phpunit.xml", "phpunit.dist.xml", "phpunit.xml.dist")  # In PHPUnit's order.


def _is_in(path: str, place: str | None) -> bool:
    if place is None:
        return False
    return matches(place, path) or matches(f"{place}/**", path) if "*" in place else is_at_or_under(path, place)


def _suite_files(suite: sdk.Element, folder: str, paths: list[str]) -> Iterator[str]:
    excluded = [join(folder, element.text) for element in suite.find_all("exclude")]
    yield from (path for element in suite.find_all("file") if (path := join(folder, element.text)) in paths and path)
    for element in suite.find_all("directory"):
        place = join(folder, element.text)
        prefix, suffix = element.attributes.get("prefix", ""), element.attributes.get("suffix", "Test.php")
        named = (path for path in paths if path.endswith(suffix) and name_of(path).startswith(prefix))
        yield from (
            path for path in named if _is_in(path, place) and not any(_is_in(path, pattern) for pattern in excluded)
        )


def _configured(repository: Repository, file: sdk.SourceFile, framework: str) -> Iterator[Found]:
    root = file.xml()
    bootstrap = join(file.folder, root.attributes.get("bootstrap", ""))
    setup_files = [bootstrap] if bootstrap and bootstrap in repository.files else []
    paths = repository.with_extension("php", "phpt")
    for suite in [*root.find_all("testsuites/testsuite"), *root.find_all("testsuite")]:
        for path in _suite_files(suite, file.folder, paths):
            yield Found(path, framework, file.folder, f"vendor/bin/{framework}", [file.path], setup_files)


def find(repository: Repository) -> Iterator[Found]:
    manifests = repository.manifests("composer")
    pest = {manifest.folder for manifest in manifests if any(d.name == "pestphp/pest" for d in manifest.dependencies)}
    configs: dict[str, sdk.SourceFile] = {}
    for name in _CONFIG_NAMES:
        for file in repository.inputs(name):
            configs.setdefault(file.folder, file)
    tests: dict[str, Found] = {}
    for folder, file in sorted(configs.items()):  # So that an inner project has the last word.
        with repository.probe.reading(file):
            tests |= {
                test.path: test for test in _configured(repository, file, "pest" if folder in pest else "phpunit")
            }
    with_suites = {test.project for test in tests.values()}
    for path in repository.with_extension("php"):
        if path.endswith("Test.php") and "/test" in f"/{path.lower()}" and not nearest(path, with_suites):
            tests[path] = repository.run_by_build(path, "pest" if nearest(path, pest) else "phpunit", ("composer",))
    yield from tests.values()
