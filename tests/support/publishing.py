"""Puts an in-process gather where queries look for it, as `codegenie gather` would."""

import json

from codegenie.gather.output_folder import publish
from codegenie.gather.written_files import files_under


def publish_gather(gathered, out=None, **record):
    out = out or gathered.root / ".codegenie/context"
    record |= {"repository": str(gathered.root), "context": str(out)}
    publish(
        out,
        files_under(gathered.folder),
        "20260101T000000Z-0.json",
        json.dumps(record).encode(),
        gathered.folder.with_name("copies.json"),
    )
    return out
