"""Terraform modules: what they use, and the resources that run containers."""

from collections import Counter
from collections.abc import Iterator

from codegenie import sdk
from codegenie.delivery.environments import environment_of
from codegenie.delivery.workloads.cloud_resources import read_resource, runs_containers
from codegenie.delivery.workloads.findings import Findings
from codegenie.delivery.workloads.terraform_module import Module, read_modules
from codegenie.sdk.paths import folder_of, join
from codegenie.syntax.hcl import Block
from codegenie_schemas.slices.deployment import Place, RequiredInput, Stack, Workload


def _sources(module: Module) -> list[str]:
    return sorted(
        {
            text
            for block in module.of_kind("module")
            for text in sdk.Node(module.evaluator.attribute(block, "source")).texts()
        }
    )


def _stack(module: Module, values_files: list[sdk.SourceFile]) -> Stack:
    settings = [inner for block in module.of_kind("terraform") for inner in block.blocks]
    kinds = Counter(block.labels[0] for block in module.of_kind("resource") if block.labels)
    required = [name for block in settings if block.kind == "required_providers" for name in block.attributes]
    own_values = [file.path for file in values_files if module.folder in (file.folder, folder_of(file.folder))]
    return Stack(
        path=module.folder,
        source="terraform",
        providers=sorted(
            {
                *required,
                *(block.name for block in module.of_kind("provider")),
                *(kind.partition("_")[0] for kind in kinds),
            }
        ),
        backend=next((block.name or block.kind for block in settings if block.kind in ("backend", "cloud")), None),
        modules=_sources(module),
        environments=sorted(set(filter(None, map(environment_of, [f"{module.folder}/", *own_values])))),
        resource_counts=dict(sorted(kinds.items())),
    )


def _workloads(probe: sdk.Probe, module: Module, block: Block) -> Iterator[Workload]:
    for arguments in module.instances(block):
        if workload := read_resource(
            block.labels[0], block.name, arguments, "terraform", Place(path=block.path, line=block.line)
        ):
            if not workload.containers:
                probe.warn(
                    "not_evaluated",
                    "The containers of this resource are only known once Terraform runs",
                    block.path,
                    block.line,
                )
            yield workload


def read_all(probe: sdk.Probe, findings: Findings) -> None:
    modules, values_files = list(read_modules(probe, probe.matching("**/*.tf"))), probe.matching("**/*.tfvars")
    for file in probe.matching("**/*.tf.json"):
        probe.warn("unsupported_format", "Terraform's JSON syntax is not read", file.path)
    called: set[str | None] = set()
    for module in modules:
        for block in module.of_kind("resource"):
            if len(block.labels) == 2 and runs_containers(block.labels[0]):
                with probe.reading(probe.by_path[block.path]):
                    findings.add(_workloads(probe, module, block))
        if module.blocks:
            with probe.reading(probe.by_path[module.blocks[0].path]):
                stack = _stack(module, values_files)
                called.update(join(module.folder, source) for source in stack.modules if source.startswith("."))
                findings.add([stack])
    findings.add(
        RequiredInput(path=block.path, line=block.line, source="terraform", name=block.name)
        for module in modules
        if module.folder not in called
        for block in module.without_value
    )
