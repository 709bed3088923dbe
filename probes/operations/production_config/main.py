"""Reports the settings that production runs with, secrets apart, and the variables that must be supplied."""

from codegenie import sdk
from codegenie_schemas.slices.deployment import DeploymentFacts
from codegenie_schemas.slices.production_config import ProductionConfigFacts
from probes.operations.production_config import deployed, settings_files


def gather(probe: sdk.Probe) -> ProductionConfigFacts | sdk.Skip:
    deployment = probe.facts_of("deployment", DeploymentFacts) or DeploymentFacts(workloads=[])
    known = deployment.names()
    sources, required = deployed.sources(deployment, known), deployed.required_variables(deployment)
    for file in probe.files:
        with probe.reading(file):
            sources += settings_files.production_settings(file, known)
            required += settings_files.example_variables(file)
    if not sources and not required:
        return sdk.Skip()
    return ProductionConfigFacts(
        sources=sorted(sources, key=lambda origin: origin.path),
        required_variables=sorted(required, key=lambda setting: (setting.name, setting.path, setting.line or 0)),
    )


if __name__ == "__main__":
    sdk.run(gather)
