"""Plain Bazel reads outside the repository only what the module asks for."""

from tests.support.repository import write_files

BUILD = """load("@rules_codegenie//rules:defs.bzl", "repo_context")
repo_context(
    name = "repo_context",
    extra_inputs = {"@acme_policy//:files": "policy"},
    probes = ["@rules_codegenie//probes/organization/" + name for name in ["conventions", "external_docs", "policy"]],
)
"""
POLICY_MODULE = """
bazel_dep(name = "acme_policy")
local_path_override(module_name = "acme_policy", path = "../outside/policy")
"""


def test_folders_and_a_policy_module(consumer):
    rule = "rules: [{id: %s, kind: missing_file, file_glob: .env}]"
    outside = {
        "home/conventions/a.yaml": rule % "mine",
        "handbook/a.md": "# Handbook\n",
        "policy/MODULE.bazel": 'module(name = "acme_policy")',
        "policy/BUILD.bazel": 'filegroup(name = "files", srcs = glob(["**/*.yaml"]), visibility = ["//visibility:public"])',
        "policy/policy.yaml": "required_labels: [team]",
        "policy/conventions/a.yaml": rule % "theirs",
    }
    home = write_files(consumer.base / "outside", outside) / "home"
    module = consumer.lay_out({"BUILD.bazel": BUILD}) / "MODULE.bazel"

    def build_with(lines):
        module.write_text(module.read_text() + lines)
        consumer.build(f"--repo_env=CODEGENIE_HOME={home}", "//:repo_context")
        return consumer.context().yaml["organizational"]

    found = build_with(POLICY_MODULE)
    assert (found["conventions"]["followed"], "external_docs" in found) == (["theirs"], False)
    assert [check["subject"] for check in found["policy"]["violations"]] == ["team"]

    found = build_with('codegenie.user_files()\ncodegenie.folder(name = "docs", path = "../outside/handbook")\n')
    assert found["conventions"]["followed"] == ["mine", "theirs"]
    assert [document["path"] for document in found["external_docs"]] == ["@docs/a.md"]
