"""Finds the tests of the JVM."""

import re
from collections.abc import Iterator

from codegenie.languages.jvm.invocations import with_invocation
from codegenie.languages.repository import Found, Repository
from codegenie.sdk.paths import name_of

_JVM_FRAMEWORKS = ("kotest", "testng", "junit", "kotlin-test")
_JVM_TOOLS = ("maven", "gradle", "sbt", "bazel")
_NOT_JVM_TESTS = re.compile(r"(?:^|/)src/(?:main|testFixtures|\w*Main|\w+/resources)/")
_SCRIPTED_JVM_TEST = re.compile(
    r"(?:^|/)src/(?:it|test|\w+Test)/(?:groovy|scala)/(?:.*/)?(?!Abstract|Base)\w+(?:Spec|Suite|Tests?)\.\w+$"
)
_FAILSAFE_NAME = re.compile(r"IT[A-Z][a-z]\w*|\w*[a-z0-9]IT(?:Case)?")


def find(repository: Repository) -> Iterator[Found]:
    android = {
        manifest.folder for manifest in repository.manifests("maven") if "com.android." in " ".join(manifest.plugins)
    }
    for path in repository.with_extension("java", "kt"):
        markers = repository.markers(path)
        if "cases" in markers and not _NOT_JVM_TESTS.search(path):
            framework = next((name for name in _JVM_FRAMEWORKS if name in markers), "junit")
            found = repository.run_by_build(path, framework, _JVM_TOOLS)
            if _FAILSAFE_NAME.fullmatch(name_of(path).partition(".")[0]):
                command = found.command and re.sub(r"(mvnw?\b.* )test\b", r"\1verify", found.command)
                found = found._replace(kind="integration", command=command)
            yield with_invocation(found, is_android=found.project in android)
    # These are not parsed, so their place and name decide.
    for path in filter(_SCRIPTED_JVM_TEST.search, repository.with_extension("groovy", "scala")):
        yield repository.run_by_build(path, "spock" if path.endswith("Spec.groovy") else "unknown", _JVM_TOOLS)
