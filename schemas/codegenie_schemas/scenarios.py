"""The settings in `.codegenie/scenarios.yaml`."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from codegenie_schemas.base import Model
from codegenie_schemas.slices.runtime_trace import ScenarioName

SCENARIO_SECONDS = 120
ALL_SCENARIOS_SECONDS = 600

Argument = Annotated[str, Field(pattern=r"^[^\x00]*$", max_length=100_000)]
VariableName = Annotated[str, Field(pattern=r"^[^\x00=]+$")]
Port = Annotated[int, Field(ge=1, le=65535)]
Seconds = Annotated[float, Field(gt=0, le=SCENARIO_SECONDS)]


class Step(Model):
    """Done once the program is ready: an HTTP request to it, or a command in the same image and network."""

    http: str | None = Field(default=None, pattern=r"^(?:[A-Z]+ )?/[!-~]*$", description="`/path` or `POST /path`.")
    port: Port | None = Field(default=None, description="Defaults to the one that the program listens on.")
    headers: dict[str, str] = Field(default_factory=dict)
    body: str | None = None
    status: int | None = Field(default=None, description="Without it, any answer will do.")
    run: list[Argument] | None = Field(default=None, min_length=1)
    exit_code: int = 0

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Self:
        if (self.http is None) == (self.run is None):
            raise ValueError("must have either `http` or `run`")
        return self


class Scenario(Model):
    """A setting that is left out comes from `defaults`, and failing that from the image."""

    skip: bool = False
    entrypoint: list[Argument] | None = Field(default=None, description="Replaces ENTRYPOINT, and drops CMD.")
    args: list[Argument] | None = Field(default=None, description="Replaces CMD.")
    env: dict[VariableName, Argument] = Field(default_factory=dict)
    wait_for: Literal["listen", "exit", "time"] = Field(
        default="time",
        description="When it is ready. Defaults to `listen` if a port is exposed or given. `time` ends early on either of the others.",
    )
    wait_seconds: Seconds | None = Field(default=None, description="Defaults to 30, or for `time` to 5.")
    port: Port | None = Field(default=None, description="The one to wait for. Without it, any will do.")
    steps: list[Step] = Field(default_factory=list)
    signal: str | None = Field(default=None, description="Sent after the steps, such as SIGTERM.")
    stop_seconds: Seconds = 10
    exit_codes: list[int] | Literal["any"] = Field(
        default=[0], description="How the program may end. For `error_path`, `any` is the default."
    )
    timeout_seconds: Seconds = SCENARIO_SECONDS


class Scenarios(Model):
    defaults: Scenario = Field(default_factory=Scenario)
    scenarios: dict[ScenarioName, Scenario] = Field(default_factory=dict)
