"""Puts the delivery graph together."""

from codegenie.delivery.joins.images import join_images
from codegenie.delivery.joins.jobs import join_jobs
from codegenie.delivery.joins.known import Known
from codegenie.delivery.joins.names import ImageNames, declared_builds
from codegenie.delivery.joins.workloads import join_callers, join_workload
from codegenie_schemas.slices.delivery_graph import DeliveryGraph


def join_delivery(known: Known) -> DeliveryGraph:
    builds = list(declared_builds(known))
    names = ImageNames(known, builds)
    return DeliveryGraph(
        images=list(join_images(known, builds, names)),
        workloads=[join_workload(known, workload, names) for workload in known.deployment.workloads],
        callers=list(join_callers(known.topology)) if known.topology else [],
        jobs=list(join_jobs(known)),
    )
