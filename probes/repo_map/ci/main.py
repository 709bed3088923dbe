"""Reports the CI pipelines: what starts them, their jobs, and what those do."""

from collections.abc import Callable, Iterable

from codegenie import sdk
from codegenie.delivery.ci import argo, buildkite, circleci, drone, github, gitlab, jenkins, tekton
from codegenie.delivery.kubernetes_objects import objects_in
from codegenie.sdk.paths import matches
from codegenie_schemas.slices.ci import CiFacts, Pipeline

_Reader = Callable[[sdk.Probe, sdk.SourceFile], Iterable[Pipeline]]
_BY_PATH: list[tuple[str, _Reader]] = [
    (".github/workflows/*.{yml,yaml}", github.read),
    (".circleci/*.{yml,yaml}", circleci.read),
    ("{**/.buildkite/**/*,**/buildkite,buildkite/pipeline}.{yml,yaml}", buildkite.read),
    ("**/.drone.{yml,yaml}", drone.read),
]
_NOT_JENKINSFILES = (".md", ".txt", ".yml", ".yaml", ".java", ".py", ".js", ".ts", ".go", ".png", ".svg", ".html")


def _reader_of(file: sdk.SourceFile) -> _Reader | None:
    name = file.name.lower()
    if "jenkinsfile" in name and not name.endswith(_NOT_JENKINSFILES):
        return jenkins.read
    return next((read for pattern, read in _BY_PATH if matches(pattern, file.path.lower())), None)


def gather(probe: sdk.Probe) -> CiFacts | sdk.Skip:
    pipelines = gitlab.read_all(probe)
    others = []
    for file in probe.files:
        if read := _reader_of(file):
            with probe.reading(file):
                pipelines += read(probe, file)
        elif file.name.lower().endswith((".yaml", ".yml")):
            others.append(file)
    objects = list(objects_in(probe, others, r"tekton\.dev/|argoproj\.io/"))
    pipelines += tekton.read_all(probe, objects) + argo.read_all(probe, objects)
    pipelines.sort(key=lambda pipeline: (pipeline.path, pipeline.line or 0))
    return CiFacts(pipelines=pipelines) if pipelines else sdk.Skip()


if __name__ == "__main__":
    sdk.run(gather)
