"""`refs`."""

from codegenie.query.answer import Answer
from codegenie.query.protocols import Occurrence
from codegenie.query.snapshot import Snapshot
from codegenie.query.usage import Usage
from codegenie.query.verb import Tool, Verb


def refs(snapshot: Snapshot, symbol: str) -> Answer[Occurrence]:
    """Every use of a symbol: NAME, Type.NAME or FILE:NAME."""
    usage = Usage(snapshot)
    places = [place for place in usage.uses(usage.subject(symbol)) if not place.is_indirect]
    return usage.basis().answer(Occurrence(place.file, place.line, place.col, place.evidence) for place in places)


VERB = Verb(refs, "SYMBOL", [Tool("refs_to", core=True)])
