"""Reports what the repository deploys: workloads, their containers, and the images that they run."""

from codegenie import sdk
from codegenie.delivery.workloads import compose, ecs, image_builds, manifests, nomad, programs, terraform
from codegenie.delivery.workloads.findings import Findings
from codegenie.delivery.workloads.helm import charts
from codegenie.delivery.workloads.kustomize import overlays
from codegenie_schemas.slices.deployment import DeploymentFacts

# Those that claim files of any name come first, so that a template or a patch is not taken for a manifest.
_READERS = (charts, overlays, compose, image_builds, ecs, manifests, terraform, nomad, programs)


def gather(probe: sdk.Probe) -> DeploymentFacts | sdk.Skip:
    findings = Findings(probe)
    for reader in _READERS:
        reader.read_all(probe, findings)
    for file in findings.unclaimed_yaml(r"Type: *.?AWS::(?:Serverless|Lambda)::Function"):
        probe.warn("deployer_not_read", "Its Lambda functions are not read", file.path)
    facts = findings.facts()
    if facts is None:
        return sdk.Skip()
    return facts.model_copy(update={"ci_image_builds": list(image_builds.built_in_ci(probe, facts.workloads))})


if __name__ == "__main__":
    sdk.run(gather)
