"""What `rules/private/indexes.bzl` does, for a gather in this process."""

import json

from codegenie import sdk
from probes.facts.blob_ids.main import extract


def prebuilt_spec(entries, scratch):
    """The aggregate's `prebuilt`. Entries are (path, kind, location, group)."""
    if not any(group in ("bazel", "sarif", "scip") for *_, group in entries):
        return None
    facts = {entry[0]: extract(sdk.SourceFile(*entry))["blob_ids"] for entry in entries if not entry[3]}
    (scratch / "blob_ids.json").write_text(json.dumps({"facts": facts}))
    return {"blob_ids": [str(scratch / "blob_ids.json")], "indexes": []}
