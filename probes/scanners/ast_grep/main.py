"""Reports what ast-grep's rules matched."""

from codegenie import sdk
from codegenie_schemas.slices.ast_grep import AstGrepFacts
from probes.formats.scan_results import joined

if __name__ == "__main__":
    sdk.run(lambda probe: joined(probe, "matches", AstGrepFacts))
