"""raw/language-detection.json, and the slice `language_stack`."""

import re
from collections import Counter
from collections.abc import Container
from functools import cache
from typing import ClassVar, Literal, Self

from pydantic import Field

from codegenie_schemas.base import Facts, Model, RepoPath, Summary, Verbatim

LanguageKind = Literal["programming", "support", "markup", "data", "prose"]
Reason = Literal["vendored", "generated", "minified"]

# Scripts and build files ("support") are primary only where there is no other code.
_KINDS: list[LanguageKind] = ["programming", "support", "markup", "data", "prose"]
_TOOL_SETTINGS = re.compile(r"(?:\.conf(?:ig)?|(?:^|/)\.\w+rc)\.[cm]?[jt]s$|\.gradle(?:\.kts)?$")


@cache  # Each target's summary asks again.
def _is_tool_setting(path: str) -> bool:
    return _TOOL_SETTINGS.search(path) is not None


class Language(Model):
    name: str
    kind: LanguageKind
    files: list[RepoPath]

    def rank(self) -> tuple[int, int, int, str]:
        """Tools' settings, such as eslint.config.js, only break a tie."""
        code = sum(not _is_tool_setting(path) for path in self.files)
        return _KINDS.index(self.kind), -code, -len(self.files), self.name


class SetAside(Model):
    """Files that do not count for any language."""

    reason: Reason
    files: list[RepoPath]


class Framework(Model):
    name: str
    package: Verbatim = Field(description="The dependency or plugin that shows it.")
    path: RepoPath
    line: int | None


class MonorepoTool(Model):
    name: str
    path: RepoPath
    members: list[RepoPath] = Field(description="Their folders, where the tool's own file lists them.")


class Monorepo(Model):
    tools: list[str]
    member_count: int


class LanguageStack(Summary):
    primary: str | None
    secondary: list[str]
    detected_files: dict[str, int]
    not_counted: dict[Reason, int]
    frameworks: list[str] = Field(description="Those that most manifests name come first.")
    monorepo: Monorepo | None


class LanguageFacts(Facts):
    slice_key: ClassVar[str] = "language_stack"

    languages: list[Language]
    set_aside: list[SetAside]
    frameworks: list[Framework]
    monorepo_tools: list[MonorepoTool]

    def ranked(self) -> list[Language]:
        """The primary language first."""
        return sorted(self.languages, key=Language.rank)

    def summary(self) -> LanguageStack:
        ranked = self.ranked()
        frameworks = Counter(sorted(framework.name for framework in self.frameworks))
        tools = sorted({tool.name for tool in self.monorepo_tools})
        members = {member for tool in self.monorepo_tools for member in tool.members}
        return LanguageStack(
            primary=ranked[0].name if ranked else None,
            secondary=[language.name for language in ranked[1:]],
            detected_files={language.name: len(language.files) for language in ranked},
            not_counted={group.reason: len(group.files) for group in self.set_aside},
            frameworks=[name for name, _ in frameworks.most_common()],
            monorepo=Monorepo(tools=tools, member_count=len(members)) if tools else None,
        )

    def within(self, paths: Container[str]) -> Self:
        def share(groups: list[Language] | list[SetAside]) -> list[Model]:
            kept = ((group, [path for path in group.files if path in paths]) for group in groups)
            return [group.model_copy(update={"files": files}) for group, files in kept if files]

        shares = {"languages": share(self.languages), "set_aside": share(self.set_aside)}
        return super().within(paths).model_copy(update=shares)


FACTS = LanguageFacts
