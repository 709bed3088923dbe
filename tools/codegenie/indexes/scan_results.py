"""Joins what a scanner found in each shard."""

from typing import Any, TypeVar

from codegenie import sdk
from codegenie_schemas.scan import Scan

S = TypeVar("S", bound=Scan)


def _order(item: Any) -> Any:
    return (
        item if isinstance(item, str) else tuple(item.get(key, "") for key in ("id", "path", "line", "column", "rule"))
    )


def joined(probe: sdk.Probe, stream: str, model: type[S], **more: object) -> S | sdk.Skip:
    """A scan of nothing is never a result without findings."""
    shards = sdk.shard_results(probe, stream)
    if not shards:
        return sdk.Skip()
    fields = dict(shards[0])
    for name in (name for name, value in shards[0].items() if isinstance(value, list)):
        # Each shard repeats the rules.
        distinct = {repr(item): item for shard in shards for item in shard[name]}
        fields[name] = sorted(distinct.values(), key=_order)
    if not fields["scanned"] and fields["not_scanned"]:
        raise sdk.ProbeFailure("nothing_scanned", f"{fields['tool']} scanned none of the files that it is for")
    if "rules" in fields:
        fields["rules"] = list({rule["id"]: rule for rule in fields["rules"]}.values())
    return model.model_validate(fields | more) if fields["scanned"] or more else sdk.Skip()
