"""Runs the examples of docs/configuration.md. Each starts with a comment that names its file."""

import re

from codegenie_schemas.config import Config
from tests.support.declarations import CHECKOUT
from tests.support.repository import commit

PAGE = (CHECKOUT / "docs/configuration.md").read_text()
EXAMPLES = dict(re.findall(r"(?ms)^```\w+\n(?:#|<!--) (\S+)(?: -->)?\n(.*?)^```", PAGE))
REPOSITORY = {
    "Dockerfile": "FROM node:22-slim\nLABEL org.opencontainers.image.source=https://example.com\nUSER node\n",
    "legacy/Dockerfile": "FROM example.org/vendor:latest\nUSER 1000\n",
    "third_party/key.pem": "",
    "package.json": '{"dependencies": {"express": "4"}}',
    "src/main.ts": "// SPDX-License-Identifier: MIT\napp.get('/readyz')\n",
    "design/0001-queues.md": "# Use queues\n",
    "handbook/on-call.md": "# On call\n",
    "coverage/lcov.info": "SF:src/main.ts\nDA:2,1\nend_of_record\n",
    ".gitignore": "coverage/\n",
}


def test_the_page_leaves_out_no_setting_and_no_example_goes_unrun():
    assert [name for name in Config.model_fields if f"| `{name}` |" not in PAGE] == []
    assert len(EXAMPLES) == PAGE.count("```") // 2


def test_the_examples_do_what_the_page_says(gather, tmp_path):
    commit(tmp_path / "repo", REPOSITORY | EXAMPLES)
    probes = [
        "repo_config",
        "skills_index",
        "adrs",
        "policy",
        "conventions",
        "exceptions",
        "repo_notes",
        "external_docs",
    ]
    context = gather(tmp_path / "repo", *probes, "test_coverage_mapping")
    found = context.yaml["organizational"]

    assert [warning for probe in probes for warning in context.warnings(probe)] == [
        ("policy_not_supplied", "AGENTS.md", 2)
    ]
    assert (context.yaml["repo_id"], context.yaml["test_coverage_mapping"]["lines_hit"]) == ("acme/shop", 1)
    assert found["conventions"]["followed"] == ["sets-a-user", "licence-header", "serves-readiness", "no-keys"]
    assert found["conventions"]["first_violations"] == [
        {"id": "pinned-base", "path": "legacy/Dockerfile", "line": 1, "files": 1}
    ]
    assert found["policy"]["checks_passed"] == 5
    assert [(each["path"], each["rule"]) for each in found["policy"]["violations"]] == [
        ("legacy/Dockerfile", rule) for rule in ("allowed_base_images", "allowed_registries", "required_labels")
    ]
    assert found["exceptions"]["active"] == [{"id": "pinned-base", "expires": "2027-03-31"}]
    assert [(skill["name"], skill["applies"]) for skill in found["available_skills"]] == [("upgrade-express", True)]
    titles = [found[key][0]["title"] for key in ("adrs", "external_docs", "repo_notes")]
    assert titles == ["Use queues", "On call", "Releases"]
    headings = [
        "Instructions for agents",
        "Skills",
        "Decision records",
        "Policy",
        "Conventions",
        "Exceptions",
        "Notes",
        "Documents",
    ]
    assert [heading for heading in headings if f"\n## {heading}\n" not in context.report] == []
