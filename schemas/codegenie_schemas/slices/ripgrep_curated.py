"""What ripgrep's rules matched."""

from codegenie_schemas.scan import PatternScan


class RipgrepFacts(PatternScan):
    index_name = "ripgrep_curated"


FACTS = RipgrepFacts
