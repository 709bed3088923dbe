"""Reports what semgrep's rules matched."""

from codegenie import sdk
from codegenie_schemas.slices.semgrep import SemgrepFacts
from probes.formats.scan_results import joined

if __name__ == "__main__":
    sdk.run(lambda probe: joined(probe, "matches", SemgrepFacts))
