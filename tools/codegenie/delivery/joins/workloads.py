"""What each workload is made from, and who calls it."""

from collections.abc import Iterator
from dataclasses import replace

from codegenie.delivery.joins.known import Known
from codegenie.delivery.joins.names import ImageNames, plain_name
from codegenie.sdk.paths import folder_of, join, name_of
from codegenie_schemas.route import Caller, ImageUse, RouteWorkload
from codegenie_schemas.slices.deployment import Workload
from codegenie_schemas.slices.service_topology import ServiceTopologyFacts


def _mounts(known: Known, workload: Workload) -> list[str]:
    folder = folder_of(workload.defined_at.path)
    bound = [join(folder, volume.name) for volume in workload.volumes if volume.kind == "bind"]
    sources = (source for container in workload.containers for source in container.env_from)
    settings = [source.removeprefix("file:") for source in sources if source.startswith("file:")]
    return sorted({path for path in (*bound, *settings) if path and known.existing(path)})


def join_workload(known: Known, workload: Workload, names: ImageNames) -> RouteWorkload:
    runs, is_unknown = [], False
    overridden = (container for override in workload.overrides for container in override.containers)
    for container in (*workload.containers, *overridden):
        if container.dockerfile:
            context = known.known_folder(container.context)
            runs.append(ImageUse(container.dockerfile, context, f"the image of {container.dockerfile}", container.name))
        elif container.image:
            runs += [replace(use, container=container.name) for use in names.meant(container.image, workload.path)]
            is_unknown |= "*" in name_of(plain_name(container.image))
    files = {workload.path, workload.defined_at.path, *workload.inputs}
    files |= {override.path for override in workload.overrides}
    return RouteWorkload(workload.name, workload.path, sorted(files), _mounts(known, workload), runs, is_unknown)


def join_callers(topology: ServiceTopologyFacts) -> Iterator[Caller]:
    services = {(service.scope, service.name): service for service in topology.services}
    for edge in topology.edges:
        callee, caller = services.get((edge.scope, edge.to)), services.get((edge.scope, edge.from_))
        if callee and caller and edge.from_ != edge.to:
            evidence = edge.evidence[0]
            said_in = f"{evidence.path}:{evidence.line}" if evidence.line else evidence.path
            for workload in callee.workloads:
                yield Caller(caller.name, caller.path, workload.name, workload.path, said_in)
