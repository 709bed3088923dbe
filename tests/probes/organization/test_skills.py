import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tests.support.repository import Link, as_people_save_it, write_files


def skill(name, more="", description="Does a thing"):
    return f"---\nname: {name}\ndescription: {description}\n{more}\n---\nSENTENCE-OF-THE-BODY\n"


def available(context, *keys):
    return {
        each["name"]: tuple(each[key] for key in keys) for each in context.yaml["organizational"]["available_skills"]
    }


def test_the_user_wins_over_the_repository_which_wins_over_the_organization(gather, tmp_path):
    home = {"skills/a/SKILL.md": skill("a"), **{f"skills-org/{name}/SKILL.md": skill(name) for name in "abc"}}
    files = {".codegenie/skills/a/SKILL.md": skill("a"), ".agents/skills/b/SKILL.md": skill("b", "license: MIT")}
    policy = write_files(tmp_path / "policy", {"skills/d/SKILL.md": skill("d")})
    context = gather(files, "skills_index", home=home, folders={"policy": policy})
    assert available(context, "tier") == {"a": ("user",), "b": ("repo",), "c": ("org",), "d": ("org",)}
    shadowed = [".codegenie/skills/a/SKILL.md", "@home/skills-org/a/SKILL.md", "@home/skills-org/b/SKILL.md"]
    assert context.warnings("skills_index") == [("skill_shadowed", path, None) for path in shadowed]
    assert not context.holds("SENTENCE-OF-THE-BODY")


def test_a_copy_for_another_agent_is_no_conflict_but_a_link_is_refused(gather):
    files = {
        ".agents/skills/a/SKILL.md": skill("a"),
        ".github/skills/a/SKILL.md": skill("a"),
        ".claude/skills/a": Link("../../.agents/skills/a"),
        ".claude/skills/README.md": "",
        "elsewhere/SKILL.md": skill("b"),
        ".claude/skills/b": Link("../../elsewhere"),
        ".claude/skills/c/SKILL.md": Link("../../../elsewhere/SKILL.md"),
    }
    context = gather(files, "skills_index")
    assert list(available(context)) == ["a"]
    assert context.warnings("skills_index") == [
        ("link_refused", f".claude/skills/{name}", None) for name in ("b", "c/SKILL.md")
    ]
    assert context.yaml["index_health"]["skills"]["freshness"]["kind"] == "fresh"


@pytest.mark.parametrize("text", as_people_save_it(skill("größe", description="Use when: it's late")).values())
def test_it_loads_as_agents_load_it(gather, text):
    context = gather({".claude/skills/a/SKILL.md": text}, "skills_index")
    assert available(context, "description", "applies") == {"größe": ("Use when: it's late", True)}


@pytest.mark.parametrize(
    ("text", "line"),
    [("# No frontmatter\n", 1), ("---\nname: a\n---\n", 2), (skill("a", "applies_to: {langauges: [go]}"), 4)],
)
def test_a_wrong_skill_is_named_with_its_line(gather, text, line):
    context = gather({".claude/skills/a/SKILL.md": text}, "skills_index")
    assert context.warnings("skills_index") == [("schema_error", ".claude/skills/a/SKILL.md", line)]


EVIDENCE = {
    "languages: [Go, Java]": {"main.go": "package main\n"},
    "frameworks: express": {"package.json": '{"dependencies": {"express": "4"}}'},
    "conditions: [{dependency_present: Typing_Extensions}]": {"requirements.txt": "typing-extensions\n"},
    "conditions: [{file_present: '**/Dockerfile'}]": {"a/Dockerfile": ""},
}


@settings(max_examples=5)
@given(st.sets(st.sampled_from(list(EVIDENCE))))
@example(set(EVIDENCE))
def test_a_skill_applies_just_when_its_evidence_is_there(gather, present):
    files = {
        f".claude/skills/{n}/SKILL.md": skill(f"s{n}", f"applies_to: {{{asks}}}") for n, asks in enumerate(EVIDENCE)
    }
    files |= {path: text for asks in present for path, text in EVIDENCE[asks].items()}
    expected = {f"s{number}": (asks in present,) for number, asks in enumerate(EVIDENCE)}
    assert available(gather(files, "skills_index"), "applies") == expected


@pytest.mark.parametrize(("folder", "freshness"), [(".agents", "fresh"), (".codegenie", "stale")])
def test_only_skills_written_for_this_tool_can_make_its_index_stale(gather, folder, freshness):
    context = gather({f"{folder}/skills/a/SKILL.md": "# No frontmatter\n"}, "skills_index")
    assert context.yaml["index_health"]["skills"]["freshness"]["kind"] == freshness
