import json

import pytest

from codegenie.query import Trusted, UnknownSubject
from tests.support.shop import FILES


def pod(name):
    return f"---\napiVersion: v1\nkind: Pod\nmetadata: {{name: {name}}}\nspec: {{containers: [{{name: a, image: {name}}}]}}\n"


def test_a_map_of_a_repository_or_a_folder(ask):
    more = {
        "examples/a/package.json": '{"name": "demo"}',
        "apps/door/src/b.js": "import 'money'",
        "README.md": "# Shop",
    }
    context = ask(FILES | more)
    found = [(mark.kind, mark.path) for mark in context.overview().results]
    assert found[:2] == [("package", "libs/money"), ("service", "deploy/door.yaml")] and found[-1] == (
        "package",
        "examples/a",
    )
    assert {
        ("entry_point", "apps/till/src/main.js"),
        ("hub", "libs/money/src/index.js"),
        ("document", "README.md"),
    } <= set(found)
    assert {mark.name for mark in context.overview("apps/till").results} == {"till", "main.js"}
    assert context.summary().results[0].base_images[-1] == "node:20-alpine"


def test_the_readme_and_docs_are_searched_in_any_script(ask):
    context = ask(
        {
            "README.md": "# A\n## Decisions\nWe use queues.\n",
            "docs/zh.md": "# 部署\n先构建镜像再发布。\n",
            "docs/b.md": "像镜",
        }
    )
    assert [(found.path, found.heading) for found in context.docs("queue").results] == [("README.md", "Decisions")]
    assert [found.path for found in context.docs("镜像").results] == ["docs/zh.md"]


def test_the_operations_of_one_workload(ask):
    rules = [
        {"alert": "Slow", "expr": 'p99{job="pay"} > 1', "annotations": {"runbook_url": "https://example.com/slow"}}
    ]
    rules += [{"alert": "AdminDown", "expr": 'up{job="pay-admin"} == 0'}]
    context = ask(
        {
            "k8s/all.yaml": pod("pay") + pod("pay-admin"),
            "monitoring/rules.yaml": json.dumps({"groups": [{"name": "all", "rules": rules}]}),
            "monitoring/slo.tf": 'resource "grafana_slo" "a" {\n name = "Uptime"\n objectives {\n value = 0.995\n window = "28d"\n }\n'
            ' label {\n key = "service_name"\n value = "pay"\n }\n}\n',
            "pay/cortex.yaml": "info: {x-cortex-tag: pay, x-cortex-owners: [{type: group, name: tills}], x-cortex-oncall: {pagerduty: {id: P1}}}",
            "pay/.env.production": "PORT=8080\n",
            "admin/opslevel.yml": "version: 1\nservice: {name: pay-admin, owner: office}",
        }
    )
    answer = context.operations("pay")
    assert [(found.kind, found.name, found.detail) for found in answer.results] == [
        ("slo", "Uptime", "99.5% over 28d"),
        ("alert", "Slow", None),
        ("runbook", "https://example.com/slow", "Slow"),
        ("on_call", "pagerduty", "P1"),
        ("setting", "PORT", "8080"),
    ]
    assert answer.confidence == Trusted() and [found.name for found in context.operations("pay-admin").results] == [
        "AdminDown"
    ]
    assert [context.owners(path).results[0].owner for path in ("pay", "admin")] == ["tills", "office"]
    with pytest.raises(UnknownSubject, match="did you mean pay"):
        context.operations("payy")


def test_a_kind_of_change_stands_for_its_files(shop):
    images = {found.via[0] for found in shop.blast_radius(change_type="base_image").results}
    assert images == {"apps/door/Dockerfile changed", "apps/till/Dockerfile changed"}
    assert {found.via[0] for found in shop.blast_radius("libs", change_type="dependency").results} == {
        "libs/money/package.json changed"
    }


def test_a_policy_by_its_class_with_rules_for_pull_requests(ask):
    policy = "allowed_registries: [a.example]\npull_request_labels: [risk]\nprotected_branches: [{branch: main, required_approvals: 2}]"
    context = ask({".codegenie/policy.yaml": policy, "Dockerfile": "FROM node"})
    (rules,) = context.policy(policy_class="pull_requests").results
    assert (rules.policies[0].allowed_registries, rules.policies[0].pull_request_labels, rules.violations) == (
        None,
        ["risk"],
        [],
    )
    assert len(context.policy(policy_class="registries").results[0].violations) == 1
    assert "A merge to main needs 2 approvals" in [rule.statement for rule in context.constraints().results]
