"""The report's section on policy."""

from codegenie.aggregate.markdown import Code, Page, codes, place
from codegenie_schemas.slices.policy import PolicySummary


def render(summary: PolicySummary, page: Page) -> None:
    policy = summary.policy
    page.heading("Policy")
    if policy.policies:
        outcomes = (
            f"{policy.checks_passed:,} passed, {len(policy.violations):,} failed, {len(policy.undecided):,} undecided"
        )
        page.paragraph(
            "Checks of the Dockerfiles against ", codes(each.path for each in policy.policies), f": {outcomes}."
        )
    if policy.not_supplied:
        page.paragraph("Named in ", Code("policy_repos"), " but not supplied: ", codes(policy.not_supplied), ".")
    page.table(
        ["Where", "Rule", "Concerns", "Outcome"],
        [
            (place(c.path, c.line), Code(c.rule), c.subject or "the base image's user", c.outcome)
            for c in (*policy.violations, *policy.undecided)
        ],
    )
    page.table(
        ["Changes to", "Need a review by"],
        [(codes(rule.paths), codes(rule.reviewers)) for each in policy.policies for rule in each.required_reviewers],
    )
