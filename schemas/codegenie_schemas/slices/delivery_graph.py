"""raw/delivery-graph.json, and the slice `delivery_graph`."""

from collections import defaultdict
from collections.abc import Container
from typing import Self

from codegenie_schemas.base import Facts, Model, Summary, Verbatim
from codegenie_schemas.route import Bundle, Caller, Declared, Hook, Need, Published, RouteImage, RouteJob, RouteWorkload


class ShippedImage(Model):
    image: Verbatim
    workloads: list[Verbatim]
    jobs: list[Verbatim]


class Delivery(Summary):
    images: list[ShippedImage]


class DeliveryGraph(Facts):
    images: list[RouteImage]
    workloads: list[RouteWorkload]
    callers: list[Caller]
    jobs: list[RouteJob]
    hooks: list[Hook]
    needs: list[Need]
    declared: list[Declared]
    bundles: list[Bundle]
    published: list[Published]

    def summary(self) -> Delivery:
        run_by, built_by = defaultdict(set), defaultdict(set)
        for workload in self.workloads:
            for use in workload.runs:
                if not use.if_repository_is:
                    run_by[use.image].add(workload.name)
        for job in self.jobs:
            for use in job.images:
                built_by[use.image].add(job.name)
        return Delivery(
            images=[
                ShippedImage(image=name, workloads=sorted(run_by[name]), jobs=sorted(built_by[name]))
                for name in dict.fromkeys(image.name for image in self.images)
            ]
        )

    def within(self, paths: Container[str]) -> Self:
        """Also keeps what is defined elsewhere, but runs or builds an image that is made from these paths."""
        images = [image for image in self.images if image.path in paths and image.context in paths]
        built = {(image.name, context) for image in images for context in (image.context, None)}
        workloads = [
            workload
            for workload in self.workloads
            if workload.path in paths or any((use.image, use.context) in built for use in workload.runs)
        ]
        kept = {(workload.name, workload.path) for workload in workloads}
        return type(self)(
            images=images,
            workloads=workloads,
            callers=[caller for caller in self.callers if (caller.workload, caller.workload_path) in kept],
            hooks=self.hooks,
            needs=[need for need in self.needs if (need.image, None) in built],
            declared=[command for command in self.declared if command.runs_in in paths],
            bundles=[bundle for bundle in self.bundles if bundle.path in paths],
            published=[artifact for artifact in self.published if artifact.path in paths],
            jobs=[
                job
                for job in self.jobs
                if job.path in paths or any((use.image, use.context) in built for use in job.images)
            ],
        )


FACTS = DeliveryGraph
