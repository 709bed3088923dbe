"""`policy`."""

from typing import Annotated, Literal

from codegenie.query.answer import Answer
from codegenie.query.basis import Basis
from codegenie.query.snapshot import Snapshot
from codegenie.query.verb import Tool, Verb
from codegenie_schemas.slices.policy import PolicyFacts, PolicyOverview

PolicyClass = Literal["base_images", "registries", "labels", "user", "pull_requests"]

_RULES: dict[PolicyClass, set[str]] = {
    "base_images": {"allowed_base_images"},
    "registries": {"allowed_registries"},
    "labels": {"required_labels"},
    "user": {"allow_root_user"},
    "pull_requests": {"required_reviewers", "pull_request_labels", "protected_branches"},
}


def with_policies(snapshot: Snapshot, basis: Basis) -> Basis:
    facts = snapshot.index.facts(PolicyFacts)
    for name in facts.not_supplied if facts else ():
        basis.gap("policy_not_supplied", name, "the gather was not given the policy {}")
    return basis.uses("dockerfile") if facts else basis


def policy(
    snapshot: Snapshot, *, policy_class: Annotated[PolicyClass | None, "only the rules on this"] = None
) -> Answer[PolicyOverview]:
    """The policies on images, reviews and branches, and what breaks them."""
    facts = snapshot.index.facts(PolicyFacts)
    chosen = facts.of_rules(_RULES[policy_class]) if facts and policy_class else facts
    return with_policies(snapshot, Basis(snapshot).needs("policy")).answer([chosen.summary().policy] if chosen else [])


VERB = Verb(policy, tools=[Tool("get_policy")])
