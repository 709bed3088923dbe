"""Reports how files depend on others that they do not import: by naming them, or by some tool's convention."""

from codegenie import sdk
from codegenie.languages.parts import parts_named
from codegenie.languages.references import applications, embedded, literals, native
from codegenie.languages.references.sources import Sources
from codegenie_schemas.slices.file_references import FileReferences


def gather(probe: sdk.Probe) -> FileReferences:
    sources = Sources(probe)
    for part in (literals, applications, native, *parts_named("conventions", sources.files)):
        part.find(sources)
    # As plain data, since pydantic validates one document much faster than many models.
    references = [{"from": source, "to": to, "kind": kind} for source, to, kind in sorted(sources.references)]
    suite_inputs = [
        {"path": path, "project": project, "framework": name} for path, project, name in sorted(sources.suite_inputs)
    ]
    facts = {"references": references, "suite_inputs": suite_inputs, "embedded_code": embedded.find(sources)}
    return FileReferences.model_validate(facts)


if __name__ == "__main__":
    sdk.run(gather)
