"""Reports the languages, frameworks and monorepo tools."""

from collections import Counter, defaultdict

from codegenie import sdk
from codegenie.sdk.paths import name_of
from codegenie.syntax.languages import LANGUAGES, language_of
from codegenie_schemas.slices.language_detection import Language, LanguageFacts, MonorepoTool, Reason, SetAside
from codegenie_schemas.slices.manifests import ManifestFacts, Workspace
from probes.repo_map.language_detection.frameworks import frameworks
from probes.repo_map.language_detection.languages import from_linguist, header_language
from probes.repo_map.language_detection.set_aside import Attributes, reason_for

_KINDS = {language.name: language.kind for language in LANGUAGES}
_MONOREPO_FILES = {
    "MODULE.bazel": "bazel",
    "WORKSPACE": "bazel",
    "WORKSPACE.bazel": "bazel",
    "lerna.json": "lerna",
    "nx.json": "nx",
    "pants.toml": "pants",
    "rush.json": "rush",
    "turbo.json": "turborepo",
    "turbo.jsonc": "turborepo",
}


def _by_content(probe: sdk.Probe) -> dict[str, Reason]:
    stream = probe.stream("generated", concerns=lambda _: False)  # A file that it could not read still has a name.
    return {path: "minified" if facts["evidence"] == "minified" else "generated" for path, facts in stream.items()}


def _classify(probe: sdk.Probe, attributes: Attributes) -> tuple[list[Language], list[SetAside]]:
    by_content = _by_content(probe)
    counted: dict[str, str] = {}
    aside: dict[Reason, list[str]] = defaultdict(list)
    for path in probe.names:
        own = attributes.of(path)
        by_name = language_of(path)
        language = from_linguist(own.get("linguist-language", "")) or (by_name and by_name.name)
        if language and (reason := reason_for(path, own, by_content.get(path))):
            aside[reason].append(path)
        elif language:
            counted[path] = language
    headers = header_language(Counter(language for path, language in counted.items() if not path.endswith(".h")))
    files = defaultdict(list)
    for path, language in counted.items():
        files[headers if language == "c" and path.endswith(".h") else language].append(path)
    return (
        [Language(name=name, kind=_KINDS.get(name, "support"), files=files[name]) for name in sorted(files)],
        [SetAside(reason=reason, files=aside[reason]) for reason in sorted(aside)],
    )


def _monorepo_tools(names: list[str], workspaces: list[Workspace]) -> list[MonorepoTool]:
    tools = {
        path: MonorepoTool(name=tool, path=path, members=[])
        for path in names
        if (tool := _MONOREPO_FILES.get(name_of(path)))
    }
    tools |= {
        workspace.path: MonorepoTool(name=workspace.tool, path=workspace.path, members=workspace.members)
        for workspace in workspaces
    }
    return [tools[path] for path in sorted(tools)]


def gather(probe: sdk.Probe) -> LanguageFacts | sdk.Skip:
    attributes = Attributes()
    for file in probe.files:
        with probe.reading(file):
            attributes.add(file.folder, file.text())
    languages, set_aside = _classify(probe, attributes)
    facts = probe.facts_of("manifests", ManifestFacts)
    if not (languages or set_aside or facts):
        return sdk.Skip()

    def is_own(path: str) -> bool:
        return reason_for(path, attributes.of(path), None) != "vendored"

    manifests = [manifest for manifest in (facts.manifests if facts else []) if is_own(manifest.path)]
    tools = _monorepo_tools(probe.names, facts.workspaces if facts else [])
    return LanguageFacts(
        languages=languages,
        set_aside=set_aside,
        frameworks=[framework for manifest in manifests for framework in frameworks(manifest)],
        monorepo_tools=[tool for tool in tools if is_own(tool.path)],
    )


if __name__ == "__main__":
    sdk.run(gather)
