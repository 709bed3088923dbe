"""Reports each Dockerfile's stages."""

from codegenie import sdk
from codegenie_schemas.slices.dockerfile import Dockerfile, DockerfileFacts
from probes.container.dockerfile.stages import evaluate
from probes.container.dockerfile.syntax import parse
from probes.formats.dockerfile_names import is_dockerfile


def _read(probe: sdk.Probe, file: sdk.SourceFile) -> Dockerfile | None:
    dockerfile, warnings = evaluate(file.path, parse(file.text()))
    if warnings and is_dockerfile(file.name) == "if_it_parses":
        return None
    for warning in warnings:
        probe.report(file.path, warning)
    return dockerfile


def gather(probe: sdk.Probe) -> DockerfileFacts | sdk.Skip:
    dockerfiles = []
    for file in probe.files:
        with probe.reading(file):
            if is_dockerfile(file.name) != "no" and (dockerfile := _read(probe, file)):
                dockerfiles.append(dockerfile)
    return DockerfileFacts(dockerfiles=dockerfiles) if dockerfiles else sdk.Skip()


if __name__ == "__main__":
    sdk.run(gather)
