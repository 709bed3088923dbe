import pytest

from tests.support.repository import write_files

PATH = ".codegenie/policy.yaml"


@pytest.mark.parametrize(
    ("policy", "dockerfile", "outcomes"),
    [
        ("allowed_base_images: [node]", "FROM golang AS b\nFROM docker.io/library/node:20", ["pass"]),
        ("allowed_base_images: ['node:20*']", "FROM node:20-slim@sha256:0a", ["pass"]),
        ("allowed_base_images: ['node:20*']", "FROM node", ["fail"]),
        ("allowed_base_images: [node]", "FROM example.com/node", ["fail"]),
        ("allowed_base_images: ['example.com:5000/base/*']", "FROM example.com:5000/base/a/b:1", ["pass"]),
        ("allowed_base_images: ['*']", "FROM example.com/a", ["pass"]),
        ("allowed_base_images: [node]", "ARG V\nFROM node:$V", ["pass"]),
        ("allowed_base_images: ['node:20']", "ARG V\nFROM node:$V", ["unknown"]),
        ("allowed_base_images: ['node:20']", "ARG V\nFROM alpine:$V", ["fail"]),
        ("allowed_base_images: []", "FROM node", ["fail"]),
        (
            "allowed_registries: example.com",
            "FROM example.com/a AS a\nFROM a\nCOPY --from=nginx /a /\nCOPY --from=a /a /",
            ["pass", "fail"],
        ),
        (
            "allowed_registries: [example.com/team]",
            "FROM example.com/team-b/a\nFROM example.com.example.org/team/a",
            ["fail", "fail"],
        ),
        (
            "allowed_registries: ['*.example.com']",
            "FROM eu.example.com/a\nFROM example.org/a.example.com/b",
            ["pass", "fail"],
        ),
        ("allowed_registries: [docker.io]", "ARG R\nFROM node\nFROM $R/a\nFROM scratch", ["pass", "unknown"]),
        ("required_labels: [team, tier]", "FROM a AS a\nLABEL team=x\nFROM a", ["pass", "fail"]),
        ("allow_root_user: false", "FROM a\nUSER 0:10", ["fail"]),
        ("allow_root_user: false", "FROM a\nUSER root\nUSER 1000", ["pass"]),
        ("allow_root_user: false", "FROM a AS a\nUSER node\nFROM b", ["unknown"]),
        ("allow_root_user: false", "FROM scratch", ["fail"]),
    ],
)
def test_how_a_dockerfile_compares(gather, policy, dockerfile, outcomes):
    context = gather({PATH: policy, "Dockerfile": dockerfile}, "policy")
    assert [check["outcome"] for check in context.raw("policy")["checks"]] == outcomes


def test_a_repository_cannot_loosen_its_organizations_policy(gather, tmp_path):
    folder = write_files(tmp_path / "org", {"policy.yaml": "allow_root_user: false"})
    context = gather(
        {PATH: "allow_root_user: true", "Dockerfile": "FROM a\nUSER root"}, "policy", folders={"policy": folder}
    )
    (violation,) = context.yaml["organizational"]["policy"]["violations"]
    assert (violation["path"], violation["line"], violation["policy"]) == ("Dockerfile", 2, "@policy/policy.yaml")


@pytest.mark.parametrize(
    ("supplied", "missing"),
    [
        ({}, ["shop/images", "../review.git"]),
        ({"a/policy.yaml": "name: images"}, ["../review.git"]),
        ({"images/policy.yaml": "", "b/policy.yaml": "name: other"}, ["../review.git"]),
        ({"images/policy.yaml": "", "b/policy.yaml": ""}, []),
    ],
)
def test_a_named_policy_is_not_read_until_the_user_supplies_it(gather, tmp_path, supplied, missing):
    write_files(tmp_path / "review.git", {"policy.yaml": "required_labels: [from-outside]"})
    root = write_files(tmp_path / "repo", {"AGENTS.md": "---\npolicy_repos:\n- shop/images\n- ../review.git\n---\n"})
    context = gather(root, "policy", folders={"policy": write_files(tmp_path / "org", supplied)})
    assert context.raw("policy")["not_supplied"] == missing
    assert ["--policy DIR" in each["message"] for each in context.status("policy")["warnings"]] == [True] * len(missing)
    assert not context.holds("from-outside")


def test_a_misspelt_setting_is_named(gather):
    (warning,) = gather({PATH: "\nallowed_base_image: [a]"}, "policy").status("policy")["warnings"]
    assert (warning["line"], "did you mean `allowed_base_images`" in warning["message"]) == (2, True)
