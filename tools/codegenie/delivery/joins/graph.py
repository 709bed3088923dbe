"""Puts the delivery graph together."""

from collections.abc import Iterable

from codegenie.delivery.joins.attachments import bundles
from codegenie.delivery.joins.builds import declared_builds
from codegenie.delivery.joins.declared import declared_commands
from codegenie.delivery.joins.images import join_images
from codegenie.delivery.joins.jobs import join_jobs
from codegenie.delivery.joins.known import Known
from codegenie.delivery.joins.local import local_tasks
from codegenie.delivery.joins.names import ImageNames
from codegenie.delivery.joins.needs import call_needs, job_needs, with_scripts, workload_needs
from codegenie.delivery.joins.published import published
from codegenie.delivery.joins.workloads import join_callers, join_workloads
from codegenie_schemas.route import Hook
from codegenie_schemas.slices.delivery_graph import DeliveryGraph


def join_delivery(known: Known, hooks: Iterable[Hook] = ()) -> DeliveryGraph:
    tasks = list(local_tasks(known))
    builds = list(declared_builds(known, tasks))
    names = ImageNames(known, builds)
    workloads, jobs = join_workloads(known, names), list(join_jobs(known))
    guessed = {
        use.image for workload in workloads for use in workload.runs if not (use.context or use.if_repository_is)
    }
    images = list(join_images(known, builds, names, guessed))
    needs = [*workload_needs(known, workloads), *job_needs(known, names, workloads)]
    needs += [need for task in tasks for need in call_needs(task.calls(), names, workloads)]
    return DeliveryGraph(
        images=images,
        workloads=workloads,
        callers=list(join_callers(known.topology)) if known.topology else [],
        jobs=jobs,
        hooks=list(hooks),
        needs=list(dict.fromkeys(with_scripts(known, needs))),
        declared=list({repr(command): command for command in declared_commands(known, tasks)}.values()),
        bundles=list(bundles(known.deployment)),
        published=list(published(known, names, images, jobs, workloads)),
    )
