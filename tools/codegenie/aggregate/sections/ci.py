"""The report's section on CI."""

from codegenie.aggregate.markdown import Code, Page, code, codes
from codegenie_schemas.slices.ci import Ci


def render(summary: Ci, page: Page) -> None:
    page.heading("Continuous integration")
    page.table(
        ["Pipeline", "Provider", "Started by", "Jobs", "Does"],
        [
            (
                Code(pipeline.path),
                pipeline.provider,
                codes(pipeline.triggers),
                pipeline.job_count,
                [purpose.replace("_", " ") for purpose in pipeline.purposes],
            )
            for pipeline in summary.pipelines
        ],
    )
    commands = {
        "Tests": summary.test_commands,
        "Smoke tests": summary.smoke_test_commands,
        "Deploys": summary.deploy_commands,
    }
    page.table(
        ["What", "Command", "Job"],
        [(what, Code(command.command), Code(command.job)) for what, found in commands.items() for command in found[:5]],
    )
    page.table(
        ["Job that builds an image", "With", "From", "Tags"],
        [
            (Code(build.job), build.tool, code(build.dockerfile or build.config), codes(build.tags))
            for build in summary.image_builds
        ],
    )
    if summary.secrets:
        page.paragraph("Secrets used: ", codes(summary.secrets), ".")
