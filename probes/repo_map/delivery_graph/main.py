"""Joins what other probes found: the files in each image, the workloads that run it, and the jobs that build it."""

from codegenie import sdk
from codegenie.delivery.joins.graph import join_delivery
from codegenie.delivery.joins.known import Known
from codegenie_schemas.slices.delivery_graph import DeliveryGraph


def gather(probe: sdk.Probe) -> DeliveryGraph | sdk.Skip:
    texts = {}
    for file in probe.files:
        with probe.reading(file):
            texts[file.path] = file.text()
    graph = join_delivery(Known(probe.names, probe.facts_of, texts))
    return graph if graph.images or graph.workloads or graph.jobs else sdk.Skip()


if __name__ == "__main__":
    sdk.run(gather)
