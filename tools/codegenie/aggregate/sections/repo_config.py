"""The report's section on the files that instruct agents."""

from codegenie.aggregate.markdown import Code, Page
from codegenie_schemas.slices.repo_config import RepoConfigSummary


def render(summary: RepoConfigSummary, page: Page) -> None:
    if summary.instruction_files:
        page.heading("Instructions for agents")
        page.table(
            ["File", "Speaks for", "Bytes"], [(Code(f.path), Code(f.scope), f.size) for f in summary.instruction_files]
        )
