"""The report's section on policy."""

from codegenie.aggregate.markdown import Code, Page, Text, codes, place
from codegenie_schemas.slices.policy import PolicyCheck, PolicySummary


def _subject(check: PolicyCheck) -> Text:
    """An image's digest would crowd the table."""
    return Code(check.subject.partition("@sha256:")[0]) if check.subject else "the base image's user"


def render(summary: PolicySummary, page: Page) -> None:
    policy = summary.policy
    page.heading("Policy")
    if policy.policies:
        outcomes = (
            f"{policy.checks_passed:,} passed, {len(policy.violations):,} failed, {len(policy.undecided):,} undecided"
        )
        page.paragraph(
            "Checks of the Dockerfiles against ", codes(stated.path for stated in policy.policies), f": {outcomes}."
        )
    if policy.not_supplied:
        page.paragraph("Named in ", Code("policy_repos"), " but not supplied: ", codes(policy.not_supplied), ".")
    page.table(
        ["Where", "Rule", "Concerns", "Outcome"],
        [
            (place(c.path, c.line), Code(c.rule), _subject(c), c.outcome)
            for c in (*policy.violations, *policy.undecided)
        ],
    )
    page.table(
        ["Changes to", "Need a review by"],
        [
            (codes(rule.paths), codes(rule.reviewers))
            for stated in policy.policies
            for rule in stated.required_reviewers
        ],
    )
