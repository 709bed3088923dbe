"""Reports the files that instruct coding agents, and their frontmatter."""

import re
from collections.abc import Iterator

from pydantic import JsonValue

from codegenie import sdk
from codegenie.sdk.documents import DocumentText
from codegenie.sdk.paths import ROOT, ancestors
from codegenie.syntax import markup
from codegenie.syntax.indexed_documents import metadata
from codegenie_schemas.slices.repo_config import Audience, InstructionFile, PolicyRepo, RepoConfigFacts

# Below the root only capitals count, since docs/agents.md is a page about agents.
_AUDIENCES: dict[Audience, str] = {
    "claude": r"(?:(.*?)/)??(?:\.claude/rules/.*|(?:\.claude/)?CLAUDE\.md)|(?i:claude\.md)",
    "cursor": r"(?:(.*?)/)?\.cursor(?:rules|/rules/.*\.mdc)",
    "copilot": r"()\.github/(?:copilot-instructions\.md|instructions/.*\.instructions\.md)",
    "agents": r"(?:(.*)/)?AGENTS\.md|(?i:agents\.md)",
    "gemini": r"(?:(.*)/)?GEMINI\.md|(?i:gemini\.md)",
}


def _audience_and_scope(path: str) -> tuple[Audience, str] | None:
    found = ((audience, re.fullmatch(pattern, path)) for audience, pattern in _AUDIENCES.items())
    return next(((audience, match[1] or ROOT) for audience, match in found if match), None)


def _as_json(node: sdk.Node) -> JsonValue:
    if node.is_mapping:
        return {key: _as_json(value) for key, value in node.items()}
    if node.is_list:
        return [_as_json(item) for item in node.elements()]
    if isinstance(node.value, int):
        return node.value if isinstance(node.value, bool) else int(node.value)
    return node.text  # So a version such as 1.10 stays as it was written.


def _frontmatter(probe: sdk.Probe, file: sdk.SourceFile, text: DocumentText) -> sdk.Node:
    node = metadata(probe, file, text)
    if len(repr(node.value)) <= 2 * markup.FRONTMATTER_CHARACTERS:
        return node
    probe.warn("limit_exceeded", "The frontmatter is too large once its aliases are expanded", file.path)
    return sdk.Node(None)


def _globs(frontmatter: sdk.Node) -> list[str]:
    written = (text for key in ("applyTo", "globs", "paths") for text in frontmatter[key].texts())
    return [glob.strip() for text in written for glob in re.split(r",(?![^{]*\})", text) if glob.strip()]


def _policy_repos(probe: sdk.Probe, file: sdk.SourceFile, frontmatter: sdk.Node) -> Iterator[PolicyRepo]:
    for node in frontmatter["policy_repos"].one_or_many():
        if name := node.text or node["name"].text or node["url"].text or node["path"].text:
            yield PolicyRepo(name=name, declared_in=file.path, line=node.line)
        else:
            probe.warn("schema_error", "An entry of `policy_repos` must be a name", file.path, node.line)


def gather(probe: sdk.Probe) -> RepoConfigFacts | sdk.Skip:
    files, policy_repos = [], []
    for file in probe.files:
        if not (found := _audience_and_scope(file.path)):
            continue
        with probe.reading(file):
            text = DocumentText(file)
            frontmatter = _frontmatter(probe, file, text)
            policy_repos += list(_policy_repos(probe, file, frontmatter))
            files.append(
                InstructionFile(
                    path=file.path,
                    audience=found[0],
                    scope=found[1],
                    globs=_globs(frontmatter),
                    title=next((heading.text for heading in markup.headings(file.path, text.lines)), None),
                    frontmatter={key: _as_json(value) for key, value in frontmatter.items()},
                    body=text.body(markup.frontmatter_end(text.lines)),
                )
            )
    files.sort(key=lambda file: (len(list(ancestors(file.scope))), file.scope, file.audience))
    return RepoConfigFacts(instruction_files=files, policy_repos=policy_repos) if files else sdk.Skip()


if __name__ == "__main__":
    sdk.run(gather)
