"""Reports what ripgrep's rules matched."""

from codegenie import sdk
from codegenie_schemas.slices.ripgrep_curated import RipgrepFacts
from probes.formats.scan_results import joined

if __name__ == "__main__":
    sdk.run(lambda probe: joined(probe, "matches", RipgrepFacts))
