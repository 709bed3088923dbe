"""The SLOs that are Terraform resources."""

from codegenie import sdk
from codegenie.delivery.kubernetes_objects import text_to_search
from codegenie.delivery.workloads.terraform_module import read_modules
from codegenie_schemas.slices.slo import Objective
from probes.operations.slo import datadog, grafana

_READERS = {"datadog_service_level_objective": datadog.objectives, "grafana_slo": grafana.objectives}


def objectives(probe: sdk.Probe) -> list[Objective]:
    files = probe.matching("**/*.tf")
    folders = {file.folder for file in files if any(resource in text_to_search(file) for resource in _READERS)}
    found: list[Objective] = []
    for module in read_modules(probe, [file for file in files if file.folder in folders]):
        for block in module.of_kind("resource"):
            if block.labels and (read := _READERS.get(block.labels[0])):
                with probe.reading(probe.by_path[block.path]):
                    for arguments in module.instances(block):
                        found += read(block.path, block.line, sdk.Node(arguments))
    return found
