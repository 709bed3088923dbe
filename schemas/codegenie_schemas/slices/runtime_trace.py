"""raw/runtime-trace.json, and the slice `runtime_trace`."""

from collections.abc import Sequence
from typing import Annotated, Literal, get_args

from pydantic import Field

from codegenie_schemas.base import Facts, IndexClaim, Model, Summary, Verbatim
from codegenie_schemas.image import ImageIdentity, ImagePath, image_claim

ScenarioName = Literal["startup", "smoke_test", "healthcheck", "shutdown", "error_path"]
SCENARIO_NAMES: tuple[ScenarioName, ...] = get_args(ScenarioName)
Completeness = Literal["complete", "partial", "none"]


class Completed(Model):
    kind: Literal["completed"] = "completed"
    exit_code: int | None = Field(description="Null for a service that was still running.")


class Failed(Model):
    """What it did before it failed is still reported."""

    kind: Literal["failed"] = "failed"
    reason: Literal["not_started", "exit_code", "not_ready", "step_failed", "timeout", "trace_too_large"]
    message: str


class Skipped(Model):
    kind: Literal["skipped"] = "skipped"
    reason: Literal["not_configured", "out_of_time"]


Outcome = Annotated[Completed | Failed | Skipped, Field(discriminator="kind")]


class Observed(Model):
    name: Verbatim = Field(description="A path in the image, `8080/tcp`, `ADDRESS:PORT/tcp`, or a host name.")
    scenarios: list[ScenarioName]


class ShellInvocation(Model):
    shell: ImagePath
    command: str | None = Field(description="The text after -c, or the script.")
    started_by: ImagePath | None = Field(description="Null if the scenario's own command is this shell.")
    scenarios: list[ScenarioName]


class RuntimeTrace(Summary):
    image: ImageIdentity
    completeness: Completeness = Field(description="Whether all five scenarios completed, some, or none.")
    scenarios: dict[ScenarioName, Outcome]
    binaries_executed: list[ImagePath]
    binaries_missing: list[ImagePath]
    shell_invocations: list[ShellInvocation]
    shared_libraries: list[ImagePath]
    certificate_paths: list[ImagePath]
    ports: list[str]
    endpoints: list[Verbatim]
    files_read_count: int
    files_written: list[ImagePath]


def _names(observed: list[Observed]) -> list[str]:
    return [observation.name for observation in observed]


class RuntimeTraceFacts(Facts):
    image: ImageIdentity = Field(description="The one that was traced.")
    given_image: ImageIdentity | None = Field(description="This gather's. A prebuilt trace may be of another.")
    scenarios: dict[ScenarioName, Outcome]
    binaries_executed: list[Observed]
    binaries_missing: list[Observed] = Field(description="Programs that it looked for, and that were not there.")
    shell_invocations: list[ShellInvocation]
    shared_libraries: list[Observed]
    certificate_paths: list[Observed]
    ports: list[Observed] = Field(description="Those that it listened on.")
    endpoints: list[Observed] = Field(description="Addresses that it tried to reach, and names that it looked up.")
    files_read: list[Observed]
    files_written: list[Observed]

    @property
    def completeness(self) -> Completeness:
        completed = sum(isinstance(outcome, Completed) for outcome in self.scenarios.values())
        return "complete" if completed == len(SCENARIO_NAMES) else "partial" if completed else "none"

    def summary(self) -> RuntimeTrace:
        return RuntimeTrace(
            image=self.image,
            completeness=self.completeness,
            scenarios=self.scenarios,
            binaries_executed=_names(self.binaries_executed),
            binaries_missing=_names(self.binaries_missing),
            shell_invocations=self.shell_invocations,
            shared_libraries=_names(self.shared_libraries),
            certificate_paths=_names(self.certificate_paths),
            ports=_names(self.ports),
            endpoints=_names(self.endpoints),
            files_read_count=len(self.files_read),
            files_written=_names(self.files_written),
        )

    def indexes(self) -> Sequence[IndexClaim]:
        if self.completeness == "none":
            return [IndexClaim(name="runtime_trace", error="No scenario completed")]
        return [image_claim("runtime_trace", self.image, self.given_image)]


FACTS = RuntimeTraceFacts
