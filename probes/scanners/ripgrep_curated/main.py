"""Reports what ripgrep's rules matched."""

from codegenie import sdk
from codegenie.indexes.scan_results import joined
from codegenie_schemas.slices.ripgrep_curated import RipgrepFacts

if __name__ == "__main__":
    sdk.run(lambda probe: joined(probe, "matches", RipgrepFacts))
