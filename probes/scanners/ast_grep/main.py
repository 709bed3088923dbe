"""Reports what ast-grep's rules matched."""

from codegenie import sdk
from codegenie.indexes.scan_results import joined
from codegenie_schemas.slices.ast_grep import AstGrepFacts

if __name__ == "__main__":
    sdk.run(lambda probe: joined(probe, "matches", AstGrepFacts))
