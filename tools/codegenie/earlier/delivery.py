"""The delivery graph of a context of schema 1.0, which holds only the facts that it is joined from."""

from collections.abc import Iterable

from codegenie.delivery.joins.graph import join_delivery
from codegenie.delivery.joins.known import FactsOf, Known
from codegenie_schemas.slices.delivery_graph import DeliveryGraph


def delivery_graph(paths: Iterable[str], facts: FactsOf) -> DeliveryGraph:
    """Without the ignore files, an image takes more files than it really does, and never fewer."""
    return join_delivery(Known(paths, facts, (), lambda _: None))
