"""Reports the files that programs wrote, and those programs' settings."""

from typing import Any

from codegenie import sdk
from codegenie.sdk.paths import name_of
from codegenie_schemas.slices.generated_code import GeneratedCodeFacts, GeneratedFile, GeneratorConfig
from probes.semantics.generated_code import names
from probes.semantics.generated_code.attributes import Rule, parse_rules, verdict


def _rules(probe: sdk.Probe) -> list[Rule]:
    rules: list[Rule] = []
    for file in sorted(probe.files, key=lambda file: file.path.count("/")):
        with probe.reading(file):
            rules += parse_rules(file.text(), file.folder)
    return rules


def _generated(path: str, content: dict[str, Any] | None, marked: bool | None) -> GeneratedFile | None:
    """`linguist-generated=false` is how a repository says that a file only looks generated."""
    if marked is False:
        return None
    by_name = names.generator_of_output(path)
    if content:
        return GeneratedFile.model_validate(
            {**content, "path": path, "generator": content["generator"] or by_name or None}
        )
    if names.is_minified(path):
        return GeneratedFile(path=path, generator=None, evidence="minified")
    if marked or by_name is not None:
        return GeneratedFile(path=path, generator=by_name or None, evidence="gitattributes" if marked else "file_name")
    return None


def gather(probe: sdk.Probe) -> GeneratedCodeFacts:
    contents, rules = probe.stream("generated"), _rules(probe)
    return GeneratedCodeFacts(
        files=[file for path in probe.names if (file := _generated(path, contents.get(path), verdict(path, rules)))],
        configs=[
            GeneratorConfig(path=path, generator=generator)
            for path in probe.names
            if (generator := names.generator_of_settings(name_of(path)))
        ],
    )


if __name__ == "__main__":
    sdk.run(gather)
