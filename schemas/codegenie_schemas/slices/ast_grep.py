"""What ast-grep's rules matched."""

from codegenie_schemas.scan import PatternScan


class AstGrepFacts(PatternScan):
    index_name = "ast_grep"


FACTS = AstGrepFacts
