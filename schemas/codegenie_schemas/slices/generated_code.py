"""Files that a program wrote, and the programs."""

from collections import defaultdict
from typing import Literal

from pydantic import Field

from codegenie_schemas.base import Facts, Model, RepoPath, Summary, Verbatim

_MOST_EXAMPLES = 3

Evidence = Literal["header", "annotation", "minified", "gitattributes", "file_name"]


class GeneratedFile(Model):
    path: RepoPath
    generator: Verbatim | None = Field(description="Null where the file does not say.")
    evidence: Evidence = Field(
        description="A notice in its opening comments, `@Generated` on a top-level type, long dense lines, "
        "`linguist-generated` (which overrules the rest if false), or a name such as `*.pb.cc`."
    )
    line: int | None = None
    source: Verbatim | None = Field(default=None, description="What it was made from, as its header writes it.")


class GeneratorConfig(Model):
    path: RepoPath
    generator: str


class Generator(Model):
    name: Verbatim | None
    files: int
    examples: list[RepoPath]


class GeneratedCode(Summary):
    files: int
    minified: int
    generators: list[Generator]
    configs: list[GeneratorConfig]


class GeneratedCodeFacts(Facts):
    files: list[GeneratedFile]
    configs: list[GeneratorConfig]

    def summary(self) -> GeneratedCode:
        paths: dict[str | None, list[str]] = defaultdict(list)
        for file in self.files:
            if file.evidence != "minified":
                paths[file.generator].append(file.path)
        generators = [
            Generator(name=name, files=len(own), examples=own[:_MOST_EXAMPLES]) for name, own in paths.items()
        ]
        return GeneratedCode(
            files=len(self.files),
            minified=sum(file.evidence == "minified" for file in self.files),
            generators=sorted(generators, key=lambda generator: (-generator.files, generator.name or "")),
            configs=self.configs,
        )


FACTS = GeneratedCodeFacts
