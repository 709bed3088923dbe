"""What semgrep's rules matched."""

from codegenie_schemas.scan import PatternScan


class SemgrepFacts(PatternScan):
    index_name = "semgrep"


FACTS = SemgrepFacts
