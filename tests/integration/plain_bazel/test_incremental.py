"""What reruns after each kind of change, as Bazel's execution log tells it."""

import pytest

from tests.support.repository import Link, commit, fake_secret, git, write_files

STEPS = ("CodegenieExtract", "CodegenieProbe", "CodegenieAggregate")
DOCKERFILES_ALONE = """load("@rules_codegenie//rules:defs.bzl", "repo_context")
repo_context(name = "repo_context", probes = ["@rules_codegenie//probes/container/dockerfile"])
"""


def test_only_what_a_change_touches_runs_again(consumer):
    many = {f"src/part{n // 50}/f{n}.ts": "export {}\n" for n in range(900)}
    root = consumer.lay_out({**many, "src/main.ts": "import './part0/f0'\n", ".gitignore": "/bazel-*\n"})
    commit(root)
    assert consumer.build().ran("CodegenieExtract").count("source") > 2
    assert consumer.build().spawns == []

    write_files(root, {"Dockerfile": "FROM node:24\n"})
    build = consumer.build()
    assert "dockerfile" in build.ran("CodegenieProbe")
    assert not {"source", "import_graph"} & set(build.ran(*STEPS))

    write_files(root, {"src/main.ts": "import './part9/f450'\n"})
    build = consumer.build()
    assert (build.ran("CodegenieExtract"), build.ran("CodegenieProbe")) == (["source"], ["import_graph"])
    assert consumer.context().edges() == {("src/main.ts", "src/part9/f450.ts")}

    write_files(root, {"src/main.ts": "import './part9/f450' // No fact changes.\n"})
    assert consumer.build().ran(*STEPS) == ["repo_context", "source"]

    write_files(root, {"src/part3/new.ts": "export {}\n"})
    assert consumer.build().ran("CodegenieExtract") == ["source"]

    head = commit(root)
    assert consumer.build().ran(*STEPS) == ["repo_context"]
    assert consumer.context().yaml["commit"] == head


@pytest.mark.parametrize("with_git", [True, False])
def test_the_listing_never_goes_stale(consumer, with_git):
    secret = fake_secret("outside-", 10)
    outside = write_files(consumer.base / "outside", {"Dockerfile": f"FROM {secret}\n"})
    files = {"notes": "", "a/Dockerfile": "FROM a\n", "logs/x.log": "", ".gitignore": "*.log\n"}
    root = consumer.lay_out({**files, "BUILD.bazel": DOCKERFILES_ALONE})
    (root / "empty/deeper").mkdir(parents=True)
    if with_git:
        commit(root)

    def dockerfiles():
        consumer.build()
        return {found["path"] for found in consumer.context().raw("dockerfile")["dockerfiles"]} - {"Dockerfile"}

    assert dockerfiles() == {"a/Dockerfile"}

    (root / "notes").unlink()
    write_files(root, {"notes/Dockerfile": "FROM a\n"})
    assert dockerfiles() == {"a/Dockerfile", "notes/Dockerfile"}, "a file was replaced by a folder"

    (root / "a/Dockerfile").unlink()
    write_files(root, {"a/Dockerfile": Link(str(outside / "Dockerfile"))})
    assert dockerfiles() == {"notes/Dockerfile"}, "a file was replaced by a link to outside"
    assert consumer.context().warnings("dockerfile") == [("link_outside", "a/Dockerfile", None)]
    assert not consumer.context().holds(secret)

    write_files(root, {"empty/deeper/Dockerfile": "FROM a\n"})
    assert dockerfiles() == {"notes/Dockerfile", "empty/deeper/Dockerfile"}, "a file came into an empty folder"

    write_files(root, {"logs/Dockerfile": "FROM a\n"})
    assert "logs/Dockerfile" in dockerfiles(), "a file came into a folder of ignored files"

    write_files(root, {".gitignore": "empty/\nlogs/\nnotes/\n"})
    assert dockerfiles() == set(), "the ignore rules changed"

    if with_git:
        git(root, "add", "--force", "logs/Dockerfile")
        assert dockerfiles() == {"logs/Dockerfile"}, "git's index changed"


def test_a_bad_config_stops_the_build_with_its_line(consumer):
    consumer.lay_out({".codegenie/config.yaml": "exlude: [a]\n"})
    build = consumer.attempt("//:repo_context")
    assert build.exit_code != 0
    assert "config.yaml:1: `exlude` is not a known setting" in build.output
