"""Reports each use of a shell in a final stage, and each call in source code that starts a program."""

import re

from codegenie import sdk
from codegenie_schemas.slices.dockerfile import DockerfileFacts
from codegenie_schemas.slices.entrypoint import EntrypointFacts
from codegenie_schemas.slices.shell_usage import ImageShellUse, ShellOut, ShellUsageFacts

_TEST_PATH = re.compile(
    r"(?:^|/)(?:(?:tests?|__tests__|e2e|spec|testdata)/|test_[^/]*$|conftest\.py$)|(?:[._](?:test|spec)|Tests?)\.\w+$"
)
_LANGUAGE_OF_EXTENSION = {"cc": "cpp", "cs": "csharp", "ex": "elixir", "pl": "perl", "rb": "ruby"}


def _image_uses(probe: sdk.Probe, facts: DockerfileFacts) -> list[ImageShellUse]:
    from probes.container.shell_usage.instructions import shell_uses  # Loads a grammar, which only this needs.

    entrypoints = probe.facts_of("entrypoint", EntrypointFacts)
    starts = {start.path: start for start in entrypoints.entrypoints} if entrypoints else {}
    files = {file.path: file for file in facts.dockerfiles}
    uses = [use for file in facts.dockerfiles for use in shell_uses(file, starts.get(file.path))]
    for start in entrypoints.of_targets if entrypoints else ():
        of_target = shell_uses(files[start.path].up_to(start.target), start)
        uses += (use.model_copy(update={"target": start.target}) for use in of_target)
    return uses


def gather(probe: sdk.Probe) -> ShellUsageFacts | sdk.Skip:
    dockerfiles = probe.facts_of("dockerfile", DockerfileFacts)
    shell_outs = [
        ShellOut(path=path, in_test=bool(_TEST_PATH.search(path)), **call)
        for path, calls in probe.stream("shell_outs").items()
        for call in calls
    ]
    if not dockerfiles and not shell_outs and not probe.has_warnings:
        return sdk.Skip()
    extensions = {name.rpartition(".")[2].lower() for name in probe.names}
    uses = _image_uses(probe, dockerfiles) if dockerfiles else []
    return ShellUsageFacts(
        image_uses=[use for use in uses if not use.target],
        of_targets=[use for use in uses if use.target],
        shell_outs=shell_outs,
        languages_not_read=sorted({_LANGUAGE_OF_EXTENSION.get(extension, extension) for extension in extensions}),
    )


if __name__ == "__main__":
    sdk.run(gather)
