"""`policy.yaml`, raw/policy.json, and its key in the slice `organizational`."""

from collections.abc import Container
from typing import ClassVar, Literal, Self

from pydantic import Field

from codegenie_schemas.authored import Names
from codegenie_schemas.base import Facts, Model, RepoPath, Summary, Verbatim

Rule = Literal["allowed_base_images", "allowed_registries", "required_labels", "allow_root_user"]


class RequiredReviewers(Model):
    paths: Names = Field(default=["**"], description="Globs from the repository's root.")
    reviewers: Names = Field(min_length=1)


class ProtectedBranch(Model):
    branch: str = Field(description="Its name, or a glob.")
    required_approvals: int = Field(default=0, ge=0)
    required_checks: list[str] = Field(default_factory=list)


class PolicyFile(Model):
    """What a user writes. A setting that is left out asks nothing."""

    name: str | None = Field(default=None, description="What `policy_repos` calls it.")
    allowed_base_images: Names | None = Field(default=None, description="For the final stage.")
    allowed_registries: Names | None = Field(default=None, description="For every image that a build pulls.")
    required_labels: Names = Field(default_factory=list)
    allow_root_user: bool = True
    required_reviewers: list[RequiredReviewers] = Field(default_factory=list)
    pull_request_labels: Names = Field(default_factory=list, description="Reported, and not checked.")
    protected_branches: list[ProtectedBranch] = Field(default_factory=list, description="Reported, and not checked.")


class Policy(PolicyFile):
    path: RepoPath
    tier: Literal["repo", "org"]


class PolicyCheck(Model):
    """How one Dockerfile compares with one rule of one policy."""

    path: RepoPath
    line: int
    policy: RepoPath
    rule: Rule
    outcome: Literal["pass", "fail", "unknown"]
    subject: Verbatim | None = Field(description="The image, label or user. Null where the base image sets the user.")


class PolicyOverview(Model):
    policies: list[Policy]
    not_supplied: list[str] = Field(description="The entries of `policy_repos` that this gather was not given.")
    checks_passed: int
    violations: list[PolicyCheck]
    undecided: list[PolicyCheck] = Field(description="What depends on a build argument or on the base image.")


class PolicySummary(Summary):
    policy: PolicyOverview


class PolicyFacts(Facts):
    slice_key: ClassVar[str] = "organizational"

    policies: list[Policy] = Field(description="All of them hold, so a repository cannot loosen its organization's.")
    not_supplied: list[str]
    checks: list[PolicyCheck]

    def of_rules(self, rules: set[str]) -> Self:
        """As if the policies stated only these."""
        policies = [Policy(**policy.model_dump(include={"name", "path", "tier", *rules})) for policy in self.policies]
        return self.model_copy(update={"policies": policies, "checks": [c for c in self.checks if c.rule in rules]})

    def within(self, paths: Container[str]) -> Self:
        return self.model_copy(update={"checks": [check for check in self.checks if check.path in paths]})

    def summary(self) -> PolicySummary:
        return PolicySummary(
            policy=PolicyOverview(
                policies=self.policies,
                not_supplied=self.not_supplied,
                checks_passed=sum(check.outcome == "pass" for check in self.checks),
                violations=[check for check in self.checks if check.outcome == "fail"],
                undecided=[check for check in self.checks if check.outcome == "unknown"],
            )
        )


FACTS = PolicyFacts
