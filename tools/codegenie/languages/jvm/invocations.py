"""How Maven and Gradle are told to run chosen test classes."""

import re

from codegenie.languages.repository import Found
from codegenie.sdk.paths import name_of
from codegenie_schemas.slices.test_inventory import Invocation

_SOURCE_SET = re.compile(r"(?:^|/)src/(\w+)/")
_GRADLE_TASKS = {"androidTest": "connectedAndroidTest", "commonTest": "allTests"}
_TAKES_NO_FILTER = set(_GRADLE_TASKS.values())


def with_invocation(found: Found, *, is_android: bool) -> Found:
    """Only a Java file is sure to hold one class of its own name."""
    command = found.command or ""
    name = name_of(found.path).removesuffix(".java") if found.path.endswith(".java") else None
    if name and re.search(r"\bmvnw?\b", command):
        # With -am, the other modules have no such test.
        choose = "-Dfailsafe.failIfNoSpecifiedTests=false -Dit.test=" if " verify" in command else "-Dtest="
        invocation = Invocation(
            command=f"{command} -Dsurefire.failIfNoSpecifiedTests=false", before=f" {choose}", between=","
        )
        return found._replace(invocation=invocation, argument=name)
    if re.search(r"\bgradlew? test$", command):
        source_set = next(iter(_SOURCE_SET.findall(found.path)[-1:]), "test")
        task = _GRADLE_TASKS.get(source_set, source_set)
        command = command.removesuffix("test") + task
        if name and not is_android and task not in _TAKES_NO_FILTER:
            return found._replace(
                command=command,
                invocation=Invocation(command=command, before=" --tests ", between=" --tests "),
                argument=name,
            )
        return found._replace(command=command)
    return found
