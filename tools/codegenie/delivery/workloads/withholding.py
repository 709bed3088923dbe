"""Keeps of each setting only what is plainly no secret, once the names of all that is deployed are known."""

import re
from typing import TypeVar, cast

from codegenie import sdk
from codegenie.sdk.redaction import WITHHELD, redact_setting
from codegenie_schemas.base import Model
from codegenie_schemas.slices.deployment import (
    ConfigMap,
    Container,
    DeploymentFacts,
    Execution,
    HealthCheck,
    Override,
    Variable,
    Workload,
)

T = TypeVar("T")

_HOLDS_A_COMMAND = re.compile(r"(?i)command|args|entrypoint|cmd")
_WORD = re.compile(r"""[^\s"'=,;:@]{6,}""")


class Withholding:
    def __init__(self) -> None:
        self._names_by_value: dict[str, str] = {}
        self._known: set[str] = set()

    def note(self, settings: sdk.Node, name: str = "") -> None:
        """Takes the values of a `.env` or values file, which may be put into a command, where plain words are kept."""
        for key, child in [*settings.items(), *((name, item) for item in settings.elements())]:
            if not _HOLDS_A_COMMAND.search(key):
                self.note(child, key)
        if isinstance(settings.value, str):
            self._names_by_value[settings.value] = name

    def _in_command(self, text: str) -> str:
        def judged(word: re.Match[str]) -> str:
            name = self._names_by_value.get(word[0])
            return word[0] if name is None or redact_setting(name, word[0], self._known) == word[0] else WITHHELD

        return _WORD.sub(judged, text)

    def _judged(self, value: T) -> T:
        update: dict[str, object]
        if isinstance(value, Variable):
            update = {"value": value.value and redact_setting(value.name, value.value, self._known)}
        elif isinstance(value, HealthCheck):
            update = {"target": value.target and self._in_command(value.target)}
        elif isinstance(value, Execution):
            update = {"command": list(map(self._in_command, value.command))}
        elif isinstance(value, (DeploymentFacts, Workload, Override, Container, ConfigMap)):
            update = {name: list(map(self._judged, items)) for name, items in value if isinstance(items, list)}
            if isinstance(value, Container):
                update["command"] = list(map(self._in_command, value.command))
        else:
            return value
        return cast(T, cast(Model, value).model_copy(update=update))

    def applied_to(self, facts: DeploymentFacts) -> DeploymentFacts:
        self._known = facts.names()
        return self._judged(facts)
