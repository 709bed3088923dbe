"""Fills in what a context that an earlier release wrote does not hold, where its other facts allow that."""

from typing import Any

from codegenie.query.store.index import Inputs
from codegenie.query.store.raw import RawFiles
from codegenie_schemas.slices.build_system import BuildFacts
from codegenie_schemas.slices.delivery_graph import DeliveryGraph


def is_from_first_release(raw: RawFiles) -> bool:
    return not raw.has("inputs.json")


def lacks_records(raw: RawFiles) -> bool:
    """So does a target's folder that was taken out of its context."""
    shares_code = (raw.json("envelope.json").get("target") or {}).get("shares_code")
    return is_from_first_release(raw) or bool(shares_code and not raw.has("code/00.json"))


def envelope(raw: RawFiles) -> dict[str, Any]:
    """The delivery graph, which `delivery_graph` below makes, counts as gathered."""
    stored = dict(raw.json("envelope.json"))
    joined = {"status": "ran", "confidence": "high", "warnings": []}
    return stored | {"probes": {"delivery_graph": joined, **stored["probes"]}}


def inputs(raw: RawFiles) -> dict[str, Inputs]:
    """What each probe read was not recorded, so any change could bear on any of them."""
    home = [path for path in raw.paths() if path.startswith("@home/")]
    return {probe: Inputs(contents=[["**"]], home=home, names=[]) for probe in envelope(raw)["probes"]}


def lacks_bazel_graph(raw: RawFiles) -> bool:
    builds = raw.facts(BuildFacts) if is_from_first_release(raw) else None
    return bool(builds and builds.bazel_targets)


def delivery_graph(raw: RawFiles) -> DeliveryGraph:
    from codegenie.earlier import delivery  # On demand: only a context of schema 1.0 needs it.

    return delivery.delivery_graph(raw.paths(), lambda _, model: raw.facts(model))
