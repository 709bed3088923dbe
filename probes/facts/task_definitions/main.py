"""Finds the ECS task definitions among JSON files, which have no usual name."""

from codegenie import sdk
from codegenie.delivery.workloads.ecs_documents import task_definitions
from codegenie.sdk.located import located, packed

_LARGEST = 1_000_000  # ECS accepts 64 KB, and CloudFormation 1 MB.


def extract(file: sdk.SourceFile) -> dict[str, object]:
    text = file.text_if_readable(_LARGEST)
    if '"containerDefinitions"' not in text and '"ContainerDefinitions"' not in text:
        return {}
    found = task_definitions(located(file.jsonc(), file.path))
    return {"task_definitions": packed(found)} if found else {}


if __name__ == "__main__":
    sdk.run_extractor(extract)
