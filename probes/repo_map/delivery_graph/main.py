"""Joins what other probes found: the files in each image, the workloads that run it, and the jobs that build it."""

from functools import cache

from codegenie import sdk
from codegenie.delivery.joins.graph import join_delivery
from codegenie.delivery.joins.hooks import CONFIG, read_hooks
from codegenie.delivery.joins.known import Known
from codegenie_schemas.route import Hook
from codegenie_schemas.slices.delivery_graph import DeliveryGraph


def gather(probe: sdk.Probe) -> DeliveryGraph | sdk.Skip:
    @cache
    def text_of(path: str) -> str | None:
        if (file := probe.by_path.get(path)) and path.endswith("ignore"):
            with probe.reading(file):
                return file.text()
        return file.text_if_readable() if file else None  # A folder of scripts may hold programs too.

    probe.warn_of_letter_case(CONFIG)
    hooks: list[Hook] = []
    if config := probe.by_path.get(CONFIG):
        with probe.reading(config):
            hooks += read_hooks(config.yaml())
    graph = join_delivery(Known(probe.names, probe.facts_of, probe.by_path, text_of), hooks)
    return graph if any(found for _, found in graph) or probe.has_warnings else sdk.Skip()


if __name__ == "__main__":
    sdk.run(gather)
