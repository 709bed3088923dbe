"""Reports the versions pinned in `.tool-versions` files."""

from collections.abc import Iterator

from codegenie import sdk
from codegenie_schemas.base import Facts, Model, RepoPath, Summary


class Pin(Model):
    path: RepoPath
    line: int
    tool: str
    versions: list[str]


class PinnedTools(Summary):
    tools: list[str]


class ToolVersions(Facts):
    pins: list[Pin]

    def summary(self) -> PinnedTools:
        return PinnedTools(tools=sorted({pin.tool for pin in self.pins}))


def read_pins(probe: sdk.Probe, file: sdk.SourceFile) -> Iterator[Pin]:
    for line, text in enumerate(file.text().split("\n"), start=1):
        words = text.partition("#")[0].split()
        if len(words) == 1:
            probe.warn("parse_error", "The tool has no version; line skipped", file.path, line)
        elif words:
            yield Pin(path=file.path, line=line, tool=words[0], versions=words[1:])


def gather(probe: sdk.Probe) -> ToolVersions:
    pins: list[Pin] = []
    for file in probe.files:
        with probe.reading(file):  # A file that cannot be read becomes a warning.
            pins += read_pins(probe, file)
    return ToolVersions(pins=pins)


if __name__ == "__main__":
    sdk.run(gather)
