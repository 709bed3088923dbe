"""What a probe's `gather` function is given."""

import copy
import os
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeVar

from codegenie.sdk.errors import InputError
from codegenie.sdk.files import SourceFile
from codegenie.sdk.output import read_json
from codegenie.sdk.paths import join, matches
from codegenie.sdk.step import Step

if TYPE_CHECKING:
    from pydantic import BaseModel

M = TypeVar("M", bound="BaseModel")
Confidence = Literal["high", "medium", "low"]


class Skip(NamedTuple):
    """Returned by a probe that finds it has nothing to do."""

    reason: Literal["no_inputs", "not_configured", "tool_missing"] = "no_inputs"
    message: str | None = None


class Probe(Step):
    """A probe's declared inputs, and where it reports what it could not read."""

    def __init__(self, spec: dict[str, Any]) -> None:
        super().__init__(spec)
        self._ceiling: Confidence = "high"

    @cached_property
    def by_path(self) -> dict[str, SourceFile]:
        return {file.path: file for file in self.files}

    @cached_property
    def names(self) -> list[str]:
        """The paths that `declared_names` selected, sorted."""
        return sorted([*self._spec["names"], *(name for file in self._spec["name_files"] for name in read_json(file))])

    @property
    def data(self) -> dict[str, str]:
        """Where the files in the rule's `data` are, by their names."""
        return {os.path.basename(path): path for path in self._spec["data"]}

    def matching(self, *patterns: str) -> list[SourceFile]:
        """The declared inputs that any of the globs selects, whatever their letter case."""
        return [file for file in self.files if any(matches(pattern.lower(), file.path.lower()) for pattern in patterns)]

    def warn_of_letter_case(self, *names: str) -> None:
        """For tools that look a file up by name, and so find `POM.xml` on macOS and Windows but not on Linux."""
        usual = {name.lower(): name for name in names}
        for file in self.files:
            name = usual.get(file.name.lower())
            if name and file.name not in names and join(file.folder, name) not in self.by_path:
                message = f"Its tool finds it only where letter case is ignored, so it was not read; name it {name}"
                self.warn("letter_case", message, file.path)

    def referenced(self, path: str | None, by: SourceFile, line: int | None = None) -> SourceFile:
        """The file that another one names. Raises an `InputError` against `by` if it is not a declared input."""
        if path not in self.by_path:
            target = path or "a path outside the repository"
            error = InputError(f"It refers to {target}, which is missing or is not read", line, "undeclared_input")
            error.path = by.path
            raise error
        return self.by_path[path]

    def stream(self, name: str, concerns: Callable[[str], bool] = lambda _: True) -> dict[str, Any]:
        """An extractor's facts by path, sorted. Its warnings about the files that concern this probe are taken over."""
        facts: dict[str, Any] = {}
        for shard in map(read_json, self._spec["streams"][name]):
            facts.update(shard["facts"])
            for warning in shard["warnings"]:
                if concerns(warning["path"]):
                    self.warn(**warning)
        return dict(sorted(facts.items()))

    def outcome_of(self, name: str) -> dict[str, Any]:
        """The entry under `probes:` of a probe in `deps`."""
        dep: dict[str, Any] = self._spec["deps"][name]
        return dict(read_json(dep["result"])["outcome"]) if "result" in dep else dep

    def facts_of(self, name: str, model: type[M]) -> M | None:
        """The facts of a probe in `deps`. None if it was skipped, or if it failed, which is also a warning."""
        status = self.outcome_of(name)["status"]
        if status == "failed":
            self.warn("dependency_failed", f"The probe {name} failed, so what follows from it is missing")
        if status != "ran":
            return None
        with open(self._spec["deps"][name]["raw"], "rb") as file:
            raw = file.read()
        return None if raw.strip() == b"null" else model.model_validate_json(raw)

    def without_warnings(self) -> "Probe":
        """The same inputs, for a reader whose warnings another probe gives."""
        quiet = copy.copy(self)
        quiet._warnings = set()
        return quiet

    def lower_confidence(self, to: Literal["medium", "low"]) -> None:
        self._ceiling = "low" if self._ceiling == "low" else to

    @property
    def has_warnings(self) -> bool:
        return bool(self.warnings())

    @property
    def confidence(self) -> Confidence:
        return "medium" if self.has_warnings and self._ceiling == "high" else self._ceiling
