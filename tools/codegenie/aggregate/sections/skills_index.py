"""The report's section on skills."""

from codegenie.aggregate.markdown import Code, Page
from codegenie_schemas.slices.skills_index import SkillsSummary


def render(summary: SkillsSummary, page: Page) -> None:
    if summary.available_skills:
        page.heading("Skills")
        page.table(
            ["Skill", "Tier", "Applies", "Description"],
            [(Code(skill.name), skill.tier, skill.applies, skill.description) for skill in summary.available_skills],
        )
