"""Where untrusted data goes, as a taint analysis found it."""

from codegenie.query.basis import Basis
from codegenie.query.snapshot import Snapshot
from codegenie.syntax.roles import role_by_name
from codegenie_schemas.scan import SEVERITIES
from codegenie_schemas.slices.security_index import Flow, SecurityFacts

_HOW_TO_ANALYZE = "gather with --profile full, or with --index sarif:PATH@COMMIT"


def known_flows(snapshot: Snapshot) -> list[Flow]:
    facts = snapshot.index.facts(SecurityFacts)
    return sorted(facts.flows if facts else (), key=lambda flow: SEVERITIES.index(flow.severity))


def flows_basis(snapshot: Snapshot) -> Basis:
    """Code that no analysis has read is not clean."""
    facts, basis = snapshot.index.facts(SecurityFacts), Basis(snapshot).needs("security_index").index("sarif")
    if not (facts and facts.analyses):
        return basis.lacks(f"no data flows were analyzed: {_HOW_TO_ANALYZE}")
    for analysis in facts.analyses:
        if analysis.error:
            basis.gap("analysis_incomplete", ".", f"the analysis by {analysis.tool} is incomplete: {analysis.error}")
    return basis.any_change(lambda path: role_by_name(path) == "source")
