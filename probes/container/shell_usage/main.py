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
    starts = {each.path: each for each in entrypoints.entrypoints} if entrypoints else {}
    return [use for dockerfile in facts.dockerfiles for use in shell_uses(dockerfile, starts.get(dockerfile.path))]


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
    return ShellUsageFacts(
        image_uses=_image_uses(probe, dockerfiles) if dockerfiles else [],
        shell_outs=shell_outs,
        languages_not_read=sorted({_LANGUAGE_OF_EXTENSION.get(each, each) for each in extensions}),
    )


if __name__ == "__main__":
    sdk.run(gather)
