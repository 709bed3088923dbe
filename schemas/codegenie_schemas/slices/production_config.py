"""raw/production-config.json, and the slice `production_config`."""

from typing import Literal

from pydantic import Field

from codegenie_schemas.base import Facts, Model, RepoPath, Summary, Verbatim, shortened

Kind = Literal["values", "config_map", "workload", "dotenv", "tfvars", "application"]
Reason = Literal["secret", "config_map", "caller", "no_default", "example_file"]

_MOST_SETTINGS = 15
_LONGEST_VALUE = 80


class Setting(Model):
    name: Verbatim
    value: str
    path: RepoPath = Field(description="Where it is set, which may be a base or a patch.")
    line: int | None = None


class WithheldSetting(Model):
    name: Verbatim
    path: RepoPath
    line: int | None = None


class ConfigSource(Model):
    path: RepoPath
    kind: Kind
    name: Verbatim | None = Field(default=None, description="The ConfigMap or workload.")
    environment: str | None = Field(description="Null for a ConfigMap that every environment gets.")
    settings: list[Setting]
    withheld: list[Verbatim] = Field(description="The names of the settings that may be secrets, or are whole files.")
    withheld_at: list[WithheldSetting] = Field(default_factory=list, description="Where each of those is set.")


class RequiredVariable(Model):
    path: RepoPath
    line: int | None
    name: Verbatim
    reason: Reason = Field(
        description="It comes from a Secret, from a ConfigMap key that the repository lacks, or from whoever runs Compose; "
        "it has no default, or Helm marks it `required`; or `.env.example` lists it."
    )
    needed_by: Verbatim | None = None
    reference: Verbatim | None = None


class SourceBrief(Model):
    path: RepoPath
    kind: Kind
    name: Verbatim | None
    setting_count: int
    settings: dict[str, str] = Field(description="The first few.")


class ProductionConfig(Summary):
    required_variables: list[Verbatim]
    sources: list[SourceBrief]


class ProductionConfigFacts(Facts):
    sources: list[ConfigSource]
    required_variables: list[RequiredVariable]

    def summary(self) -> ProductionConfig:
        return ProductionConfig(
            required_variables=sorted({variable.name for variable in self.required_variables}),
            sources=[
                SourceBrief(
                    path=source.path,
                    kind=source.kind,
                    name=source.name,
                    setting_count=len(source.settings),
                    settings={
                        setting.name: shortened(setting.value, _LONGEST_VALUE)
                        for setting in source.settings[:_MOST_SETTINGS]
                    },
                )
                for source in sorted(self.sources, key=lambda source: source.environment is None)
            ],
        )


FACTS = ProductionConfigFacts
