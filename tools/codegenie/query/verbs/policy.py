"""`policy`."""

from codegenie.query.answer import Answer
from codegenie.query.basis import Basis
from codegenie.query.snapshot import Snapshot
from codegenie.query.verb import Tool, Verb
from codegenie_schemas.slices.policy import PolicyFacts, PolicyOverview


def with_policies(snapshot: Snapshot, basis: Basis) -> Basis:
    facts = snapshot.index.facts(PolicyFacts)
    for name in facts.not_supplied if facts else ():
        basis.gap("policy_not_supplied", name, "the gather was not given the policy {}")
    return basis.uses("dockerfile") if facts else basis


def policy(snapshot: Snapshot) -> Answer[PolicyOverview]:
    """The allowed base images and registries, required labels and reviewers, and what breaks them."""
    facts = snapshot.index.facts(PolicyFacts)
    return with_policies(snapshot, Basis(snapshot).needs("policy")).answer([facts.summary().policy] if facts else [])


VERB = Verb(policy, tools=[Tool("get_policy")])
