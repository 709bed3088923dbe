"""Gives each file the ids that git would, so that index health can compare it with a commit."""

from codegenie import sdk
from codegenie.indexes.blob_ids import blob_ids
from codegenie.sdk.limits import LOCKFILE_BYTES


def extract(file: sdk.SourceFile) -> dict[str, object]:
    try:
        return {"blob_ids": blob_ids(file.read(LOCKFILE_BYTES))}
    except sdk.InputError:
        return {"blob_ids": []}  # It is there, but cannot be compared.


if __name__ == "__main__":
    sdk.run_extractor(extract)
