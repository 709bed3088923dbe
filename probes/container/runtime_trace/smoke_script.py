"""Takes the steps of the smoke test from the repository's own script. That is not run: an image may have no shell."""

import re

from codegenie import sdk
from codegenie_schemas.scenarios import Scenario, Scenarios, Step

# The host may be a variable, but must not be another machine.
_REQUEST = re.compile(
    r"""\b(?:curl|wget)\b[^\n|;&]*?[ "'](?:https?://)?(?:localhost|127\.0\.0\.1|\$\{?\w+\}?)(?::[\w${}]+)?(/[\w./?=%-]*)(?![\w$])[^\n|;&]*"""
)
_METHOD = re.compile(r"(?:-X|--request)[ =]?([A-Z]+)")
_MOST_STEPS = 20


def smoke_steps(script: str) -> list[Step]:
    lines = (line for line in script.replace("\\\n", " ").splitlines() if not line.lstrip().startswith("#"))
    requests = (
        " ".join([*_METHOD.findall(found[0])[:1], found[1]]) for line in lines for found in _REQUEST.finditer(line)
    )
    return [Step(http=request) for request in dict.fromkeys(requests) if request.isascii()][:_MOST_STEPS]


def with_own_smoke_test(settings: Scenarios, probe: sdk.Probe) -> Scenarios:
    """What `.codegenie/scenarios.yaml` says of the smoke test comes first."""
    if "smoke_test" in settings.scenarios or settings.defaults.steps:
        return settings
    for file in sorted(probe.matching("**/*smoke*.sh"), key=lambda file: file.path.count("/")):
        with probe.reading(file):
            if steps := smoke_steps(file.text()):
                return settings.model_copy(
                    update={"scenarios": {**settings.scenarios, "smoke_test": Scenario(steps=steps)}}
                )
    return settings
