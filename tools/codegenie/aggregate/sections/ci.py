"""The report's section on CI."""

from codegenie.aggregate.markdown import Code, Page, code, codes
from codegenie_schemas.slices.ci import Ci


def render(summary: Ci, page: Page) -> None:
    page.heading("Continuous integration")
    page.table(
        ["Pipeline", "Provider", "Started by", "Jobs", "Does"],
        [
            (
                Code(each.path),
                each.provider,
                codes(each.triggers),
                each.job_count,
                [purpose.replace("_", " ") for purpose in each.purposes],
            )
            for each in summary.pipelines
        ],
    )
    commands = {
        "Tests": summary.test_commands,
        "Smoke tests": summary.smoke_test_commands,
        "Deploys": summary.deploy_commands,
    }
    page.table(
        ["What", "Command", "Job"],
        [(what, Code(each.command), Code(each.job)) for what, found in commands.items() for each in found[:5]],
    )
    page.table(
        ["Job that builds an image", "With", "From", "Tags"],
        [
            (Code(each.job), each.tool, code(each.dockerfile or each.config), codes(each.tags))
            for each in summary.image_builds
        ],
    )
    if summary.secrets:
        page.paragraph("Secrets used: ", codes(summary.secrets), ".")
