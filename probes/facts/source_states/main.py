"""Describes each text file as it is now, so that a coverage report can be held against it."""

from codegenie import sdk
from codegenie.indexes.coverage.freshness import state_of


def extract(file: sdk.SourceFile) -> dict[str, object]:
    try:
        return {"source_states": state_of(file)}
    except sdk.InputError:
        return {}  # No report speaks of a picture.


if __name__ == "__main__":
    sdk.run_extractor(extract)
