"""Reports the skills of the user, the repository and the organization, and which of them apply here."""

from pydantic import ConfigDict, Field

from codegenie import sdk
from codegenie.sdk.authored_files import by_tier, tier_of
from codegenie.sdk.documents import DocumentText
from codegenie.sdk.paths import name_of
from codegenie.syntax import markup
from codegenie_schemas.authored import Names
from codegenie_schemas.base import Model
from codegenie_schemas.slices.skills_index import AppliesTo, Skill, SkillsFacts
from probes.organization.skills_index.applicability import Evidence


class _Frontmatter(Model):
    model_config = ConfigDict(extra="ignore", str_strip_whitespace=True)  # Each agent has keys of its own.

    name: str = Field(min_length=1)
    description: str = Field(min_length=1)
    required_tools: Names = Field(default_factory=list)
    applies_to: AppliesTo = Field(default_factory=AppliesTo)


def _load(file: sdk.SourceFile, evidence: Evidence) -> Skill:
    if file.is_link:
        raise sdk.InputError("A skill may not be a link, so it was not loaded", code="link_refused")
    text = DocumentText(file)
    if not (start := markup.frontmatter_end(text.lines)):
        raise sdk.InputError("A skill must start with frontmatter between two `---` lines", 1, "schema_error")
    written = sdk.validated(markup.frontmatter(text.lines), _Frontmatter)
    unmet = list(evidence.unmet(written.applies_to))
    return Skill(
        **dict(written), tier=tier_of(file), path=file.path, applies=not unmet, unmet=unmet, body=text.body(start)
    )


def _skill_files(probe: sdk.Probe) -> list[sdk.SourceFile]:
    """With the links that stand for a skill's folder, but for those to a skill that is read where it really is."""
    real = {name_of(file.folder) for file in probe.files if file.name.upper() == "SKILL.MD" and not file.is_link}
    return [
        file
        for file in by_tier(probe.files)
        if file.name.upper() == "SKILL.MD" or (file.is_link and file.name not in real and not file.name.endswith(".md"))
    ]


def gather(probe: sdk.Probe) -> SkillsFacts | sdk.Skip:
    evidence, files = Evidence(probe), _skill_files(probe)
    skills: dict[str, Skill] = {}
    shadowed = []
    for file in files:
        with probe.reading(file):
            skill = _load(file, evidence)
            winner = skills.setdefault(skill.name, skill)
            if winner is skill:
                continue
            shadowed.append(skill)
            # Repositories keep a copy for each agent.
            if winner.tier != skill.tier or probe.by_path[winner.path].digest != file.digest:
                message = f"The {winner.tier} skill {winner.path} has the same name, and is used instead"
                probe.warn("skill_shadowed", message, file.path)
    loaded = {skill.path for skill in (*skills.values(), *shadowed)}
    refused = sorted(file.path for file in files if file.path not in loaded)
    return (
        SkillsFacts(skills=[skills[name] for name in sorted(skills)], shadowed=shadowed, refused=refused)
        if files
        else sdk.Skip()
    )


if __name__ == "__main__":
    sdk.run(gather)
