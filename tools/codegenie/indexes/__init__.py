"""What other tools wrote: SCIP, SARIF and coverage reports."""

from codegenie_schemas import mended_re  # noqa: F401 - imported for its effect.
