"""The report's section on secrets."""

from codegenie.aggregate.markdown import Code, Page, count, place
from codegenie_schemas.slices.secret_scan import SecretSummary


def render(summary: SecretSummary, page: Page) -> None:
    page.heading("Secrets")
    history = (
        f" and {count(summary.history.commits, 'commit')}." if summary.history else ". The history was not scanned."
    )
    found = count(summary.distinct_secrets, "possible secret")
    page.paragraph(summary.tool, f" found {found} in {count(summary.files_scanned, 'file')}{history}")
    now = [
        (place(finding.path, finding.line), Code(finding.rule), Code(finding.fingerprint), None)
        for finding in summary.findings
    ]
    past = [
        (place(finding.path, finding.line), Code(finding.rule), Code(finding.fingerprint), Code(finding.commit[:12]))
        for finding in summary.history_findings or ()
    ]
    total = summary.finding_count + (summary.history_finding_count or 0)
    page.table(["Place", "Rule", "Fingerprint", "In the history, at"], [*now, *past], total)
