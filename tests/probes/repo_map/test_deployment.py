import json

import pytest
from hypothesis import given, settings

from codegenie_schemas.slices.delivery_graph import DeliveryGraph
from tests.support import deployment_samples as samples
from tests.support.damage import damaged
from tests.support.rendering_samples import HELM, KUSTOMIZE
from tests.support.repository import as_people_save_it, fake_secret

EVERYTHING = samples.ALL | HELM | KUSTOMIZE


@pytest.fixture
def read(gather):
    def run(files):
        context = gather(files, "deployment")
        assert context.warnings("deployment") == []
        return context.raw("deployment")

    return run


def values(container):
    return {variable["name"]: variable["value"] for variable in container["variables"]}


def images(facts):
    return {each["name"]: [(one["image"], one["ports"]) for one in each["containers"]] for each in facts["workloads"]}


def test_a_manifest_gives_its_containers_in_full(read):
    (workload,) = read(samples.KUBERNETES)["workloads"]
    assert (workload["kind"], workload["namespace"], workload["environment"]) == ("CronJob", "büro", "production")
    assert workload["volumes"] == [{"name": "out", "kind": "persistentVolumeClaim", "source": "reports"}]
    report, wait = workload["containers"]
    assert (wait["init"], report["image_set_at"]["line"], report["resources"]) == (True, 15, {"limits.memory": "1Gi"})
    assert report["health_checks"] == [{"kind": "readiness", "action": "http", "target": "/ready", "port": 8080}]
    assert report["security"] == {"runAsUser": "2000", "runAsNonRoot": "true", "capabilities.drop": "ALL"}
    assert (values(report), report["variables"][1]["reference"]) == ({"PAGES": "010", "LOGIN": None}, "db/user")
    assert (report["env_from"], report["mounts"]) == (["config_map:shared"], ["/out"])


def test_manifests_in_json_and_with_placeholders(read):
    pod = {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {"name": "a"},
        "spec": {"containers": [{"name": "a", "image": "a"}]},
    }
    filled_later = "apiVersion: v1\nkind: Pod\nmetadata: {name: b}\nspec:\n  containers:\n    - image: {{ IMAGE }}\n"
    assert images(read({"k8s/a.json": json.dumps(pod), "b.yml": filled_later})) == {
        "a": [("a", [])],
        "b": [("${IMAGE}", [])],
    }


def test_a_type_definition_is_passed_over_and_lines_stay_right(read):
    definition = "apiVersion: v1\nkind: CustomResourceDefinition\nspec:\n  a: [\n\n  b: 1\n---\n"
    (workload,) = read({"all.yaml": definition + samples.KUBERNETES["k8s/prod/report.yaml"]})["workloads"]
    assert workload["defined_at"]["line"] == 9


def test_compose_applies_variables_extends_and_overrides(read):
    facts = read(samples.COMPOSE)
    found = {(each["path"], each["name"]): each for each in facts["workloads"]}
    web = found["app/compose.yaml", "web"]["containers"][0]
    assert (web["image"], web["ports"]) == ("example.com/web:2.0-slimx", [8080, 9000, 9001, 53])
    assert (web["dockerfile"], web["context"], web["security"]) == (
        "shared/image/Dockerfile.web",
        "shared/image",
        {"user": "app"},
    )
    assert values(web) == {
        "CACHE_HOST": "cache",
        "MAILER": None,
        "PRICE": "$RATE",
        "REGION": "${REGION}",
        "FROM_HOST": None,
    }
    assert (web["mounts"], [each["name"] for each in facts["required_inputs"]]) == (["/data", "/tmp"], ["REGION"])
    production = found["app/compose.prod.yaml", "web"]
    changed = production["containers"][0]
    assert (production["environment"], changed["image"], changed["ports"], values(changed)["PRICE"]) == (
        "production",
        web["image"],
        [443],
        "6",
    )
    assert found["app/compose.yaml", "cache"]["containers"][0]["health_checks"][0]["target"] == "redis-cli ping"


def test_terraform_is_evaluated_as_far_as_its_files_decide(read):
    facts = read(samples.TERRAFORM)
    assert images(facts) == {
        "api-${local.loop}": [("example.com/api:2", [])],
        "heredoc": [("${aws_ecr_repository.r['x'].url}:1", [])],
        "templated": [("example.com/api", [8080])],
        "a": [("example.com/a", [80])],
        "b": [("example.com/b", [80])],
        "run": [("example.com/run", [8080])],
    }
    for index in (0, 3):
        assert values(facts["workloads"][index]["containers"][0]) == {"MODE": "on", "REGION": "${var.region}"}
    (stack,) = facts["stacks"]
    assert (stack["backend"], stack["providers"]) == ("s3", ["aws", "google", "kubernetes"])
    assert [(each["name"], each["line"]) for each in facts["required_inputs"]] == [("region", 5)]


def test_nomad(read):
    facts = read(samples.NOMAD)
    (job,) = facts["workloads"]
    assert (images(facts), job["replicas"], job["aliases"]) == (
        {"web": [("example.com/web:3", [8080])]},
        2,
        ["web-http"],
    )
    assert (values(job["containers"][0]), job["containers"][0]["health_checks"][0]["target"]) == (
        {"PORT": "${NOMAD_PORT_http}"},
        "/up",
    )
    assert [(link["caller"], link["callee"]) for link in facts["links"]] == [("web", "ledger")]


def test_cdk_and_pulumi_programs_are_read_and_not_run(read):
    facts = read(samples.PROGRAMS)
    assert images(facts) == {
        "orders": [("example.com/orders:4", [3000]), (None, [])],
        "front": [("nginx", [80])],
        "shop": [("${image.image_name}", [80])],
    }
    orders, _, shop = facts["workloads"]
    assert (orders["defined_at"]["line"], values(orders["containers"][0])) == (5, {"queue_url": "${queue.url}"})
    assert (orders["containers"][1]["dockerfile"], shop["containers"][0]["dockerfile"]) == (
        "cdk/side/Dockerfile",
        "app/Dockerfile",
    )
    cdk, _, pulumi = facts["stacks"]
    assert (cdk["resource_counts"], pulumi["environments"]) == (
        {"ecs.FargateTaskDefinition": 1, "s3.Bucket": 1},
        ["production"],
    )


def test_ecs_tasks_are_found_under_any_name_and_in_cloudformation(read):
    task = {"family": "mail", "containerDefinitions": [{"name": "m", "image": "m:1"}]}
    facts = read(
        samples.CLOUDFORMATION | {"x/y.json": json.dumps({"taskDefinition": task}, indent=1), "broken.json": "{"}
    )
    assert images(facts) == {"Worker": [("${Registry}/worker:1", [])], "mail": [("m:1", [])]}
    assert values(facts["workloads"][0]["containers"][0]) == {"QUEUE": "${Queue}", "LOGIN": None}
    assert facts["workloads"][1]["containers"][0]["image_set_at"] == {"path": "x/y.json", "line": 7}


def test_skaffold_and_bake_say_which_dockerfile_makes_which_image(read):
    assert [
        (each["images"], each["dockerfile"], each["context"]) for each in read(samples.IMAGE_BUILDS)["image_builds"]
    ] == [
        (["example.com/a:edge"], "apps/a.Dockerfile", "apps"),
        (["example.com/b:edge"], "apps/b.Dockerfile", "apps"),
        (["cart"], "cart/build/Dockerfile", "cart"),
        (["till"], None, "ops"),
    ]


def test_a_target_keeps_the_workloads_whose_image_ci_builds_from_it(gather):
    files = samples.KUBERNETES | {
        ".gitlab-ci.yml": "image-job: {script: docker build -t example.com/report:$SHA report}\n"
    }
    context = gather(files | {"report/Dockerfile": "FROM a", "other/Dockerfile": "FROM a"}, "delivery_graph")
    assert context.yaml["deployment"]["workloads"][0]["dockerfiles"] == ["report/Dockerfile"]
    graph = DeliveryGraph.model_validate(context.raw("delivery_graph"))
    assert [len(graph.within({folder, f"{folder}/Dockerfile"}).workloads) for folder in ("report", "other")] == [1, 0]


def test_no_secret_gets_out_by_any_route(gather):
    secret = fake_secret(length=9)
    files = {
        "secret.yaml": f"apiVersion: v1\nkind: Secret\nmetadata: {{name: s}}\nstringData: {{plain: {secret}}}\n",
        "kustomization.yaml": f"resources: [secret.yaml]\nsecretGenerator: [{{name: g, literals: [A={secret}]}}]\n",
        ".env": f"DB_PASSWORD={secret}\nMAILER={secret}\n",
        "compose.yaml": f"services:\n  a: {{image: a, env_file: .env, command: 'run ${{DB_PASSWORD}}', environment: {{API_KEY: {secret}}}}}\n",
        "c/Chart.yaml": "name: c\n",
        "c/values.yaml": f"auth: {{password: {secret}}}\n",
        "c/templates/a.yaml": "kind: Pod\nspec: {containers: [{name: a, args: ['{{ .Values.auth.password }}']}]}\n",
        "main.tf": f'variable "x" {{\n sensitive = true\n default = "{secret}"\n}}\nresource "docker_container" "c" {{ env = ["A=${{var.x}}"] }}\n',
        "task.json": json.dumps({"containerDefinitions": [{"environment": [{"name": "TOKEN", "value": secret}]}]}),
    }
    context = gather(files, "deployment", "production_config", "service_topology")
    assert len(context.raw("deployment")["workloads"]) == 4
    assert not context.holds(secret)


def test_broken_files_are_named_and_the_others_are_read(gather):
    files = {
        "a.yaml": "apiVersion: v1\nkind: [\n",
        "b.tf": 'resource "a" "b" {\n  x = = 1\n}\n',
        "c.tf": 'resource "aws_ecs_task_definition" "c" { container_definitions = module.c.json }\n',
        "compose.yaml": "services:\n  a: {extends: a}\n",
        "go/Pulumi.yaml": "name: go\nruntime: go\n",
        "no-kind.yaml": samples.KUBERNETES["k8s/prod/report.yaml"].replace("kind: CronJob", ""),
        "unrelated.yaml": "{{{",
    }
    context = gather(files | samples.KUBERNETES, "deployment")
    assert context.warnings("deployment") == [
        ("parse_error", "a.yaml", 3),
        ("parse_error", "b.tf", 2),
        ("not_evaluated", "c.tf", 1),
        ("parse_error", "compose.yaml", 2),
        ("unsupported_language", "go/Pulumi.yaml", None),
        ("parse_error", "no-kind.yaml", 1),
    ]
    assert "| `report` | kubernetes | `example.com/report:1.10` | 8080 | yes |" in context.report.replace("|  ", "")


@pytest.mark.parametrize("variant", ["bom", "utf-16", "no-final-newline"])
def test_they_read_the_same_however_they_were_saved(read, variant):
    assert read({path: as_people_save_it(text)[variant] for path, text in EVERYTHING.items()}) == read(EVERYTHING)


@settings(max_examples=8)
@given(damaged(EVERYTHING))
def test_damaged_files_never_crash_it(gather, files):
    assert gather(files, "deployment").status("deployment")["status"] == "ran"


def test_a_repository_that_deploys_nothing_is_skipped(gather):
    context = gather({"settings.yaml": "services: {mail: {host: a}}\n", "data.json": "[]"}, "deployment")
    assert context.status("deployment")["status"] == "skipped"


def test_a_manifest_that_cannot_be_read_is_named_whatever_it_is_called(gather):
    padding, manifest = f"# {'x' * 10_000_000}\n", "apiVersion: v1\nkind: Pod\n"
    files = {"all.yaml": padding + manifest, "data.yaml": padding, "wide.yaml": manifest.encode("utf-16-le")}
    warnings = gather(files, "deployment").warnings("deployment")
    assert warnings == [("limit_exceeded", "all.yaml", None), ("binary_file", "wide.yaml", None)]
