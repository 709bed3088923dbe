"""A value is written only when it is plainly no secret, and its placeholder says nothing of it."""

import json
import random
import string

import pytest
from blake3 import blake3

from codegenie.sdk.redaction import PLACEHOLDER, WITHHELD, fingerprint, redact, redact_setting, redact_variable
from tests.support.repository import fake_secret

POD = "apiVersion: v1\nkind: Pod\nmetadata: {name: web}\nspec: {containers: [{name: web, image: web, %s}]}\n"
TASK = '{"containerDefinitions": [{"name": "web", "environment": [{"name": "PARTNER", "value": "@@"}]}]}'
# In these, even a plain word is withheld.
SETTINGS = {
    ".env.production": "PARTNER=@@\n",
    "prod.tfvars": 'partner = "@@"\n',
    "application-prod.properties": "partner=@@\nopts=-Dpartner=@@\n",
    "appsettings.Production.json": '{"Partner": {"Code": "@@"}}',
    "config/production.yaml": "partner: '@@'\nurl: 'https://example.com/a?partner=@@'\n",
    "compose.yaml": "services: {web: {image: web, command: 'run --code=${CODE}', environment: {PARTNER: '@@', OTHER: '${CODE}', THIRD: '${A:-@@}'}}}\n",
    ".env": "CODE=@@\n",
    "k8s/pod.yaml": POD % "env: [{name: PARTNER, value: '@@'}]",
    "k8s/map.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: web}\ndata: {partner: '@@'}\n",
    "k8s/kustomization.yaml": "resources: [pod.yaml]\nconfigMapGenerator: [{name: more, literals: ['PARTNER=@@']}]\n",
    "chart/Chart.yaml": "apiVersion: v2\nname: web\nversion: 1.0.0\n",
    "chart/values.yaml": "partner: '@@'\n",
    "chart/values-prod.yaml": "partner: '@@'\n",
    "chart/templates/pod.yaml": POD
    % "env: [{name: PARTNER, value: '{{ .Values.partner }}'}], args: ['{{ .Values.partner }}']",
    "ecs/web.json": TASK,
    "web.nomad": 'job "a" {\n group "b" {\n  task "c" {\n   config { image = "web" }\n   env { PARTNER = "@@" }\n  }\n }\n}\n',
    "infra/main.tf": f'resource "aws_ecs_task_definition" "a" {{\n container_definitions = jsonencode({TASK[25:-1]})\n}}\n',
    "cdk/cdk.json": '{"app": "node app.js"}',
    "cdk/app.js": "const ecs = require('aws-cdk-lib/aws-ecs')\nconst task = new ecs.FargateTaskDefinition(this, 'a')\n"
    "task.addContainer('web', {image: 'web', environment: {PARTNER: '@@'}})\n",
}
COMMANDS = {
    "Dockerfile": 'FROM a\nARG CODE=@@\nENV PARTNER=@@\nLABEL code="@@"\nRUN tool -k @@\nCMD ["tool", "--code", "@@"]\n',
    "package.json": '{"name": "a", "scripts": {"test": "tool -t @@"}}',
    ".github/workflows/ci.yml": "on: push\njobs:\n  a:\n    strategy: {matrix: {code: ['@@']}}\n    steps: [run: tool -Dcode=@@]\n",
    ".gitlab-ci.yml": "a:\n  script: ['CODE=@@ tool']\n",
    "Jenkinsfile": "pipeline { stages { stage('a') { steps { sh 'tool --code @@' } } } }\n",
    "jobs/pod.yaml": POD % "args: [--code, '@@']",
}


def generated(generator):
    """As password managers make them: of every kind of character, in any order. Hypothesis would make them simple."""
    while True:
        secret = "".join(generator.choices(string.ascii_letters + string.digits, k=generator.randint(12, 20)))
        if all(any(map(kind, secret[1:-1])) for kind in (str.islower, str.isupper, str.isdigit)):
            return secret


def made_up(generator):
    words = generator.sample(["correct", "horse", "battery", "staple", "summer", "dragon"], 2)
    return generator.choice(["", "-", "_"]).join(words) + generator.choice(["", "7", "2024"])


@pytest.mark.parametrize("seed", range(4))
def test_short_secrets_under_harmless_names_reach_no_output(gather, seed):
    generator, planted, files = random.Random(seed), [], {}
    for path, template in (SETTINGS | COMMANDS).items():
        planted.append(made_up(generator) if path in SETTINGS and seed % 2 else generated(generator))
        files[path] = template.replace("@@", planted[-1])
    context = gather(files)
    # What each action writes is what Bazel caches.
    outputs = {path: path.read_text() for path in context.folder.parent.rglob("*") if path.is_file()}
    assert [(secret, path.name) for secret in planted for path, text in outputs.items() if secret in text] == []
    workloads = context.raw("deployment")["workloads"]
    withholding = {workload["source"] for workload in workloads if PLACEHOLDER.search(json.dumps(workload))}
    assert withholding == {"compose", "kubernetes", "kustomize", "helm", "ecs", "nomad", "terraform", "cdk"}


def test_generated_words_are_withheld_from_commands():
    generator = random.Random(1)
    assert [secret for _ in range(500) if (secret := generated(generator)) in redact(f"tool -t {secret}")] == []


@pytest.mark.parametrize(
    "value",
    """8080 1.048576e+07 true 512Mi 1h30m 20.11.1 v2 1.2.3-rc1 /srv/app ./data conf/app.yaml db.example.com cart:7070 10.0.0.0/8 info
    production eu-west-1 redis://cache:6379/0 https://d1x7k2q9zp4w.cloudfront.net/a example.com/acme/web:1 ${REGION}
    $(POD_NAME).web.svc en_US.UTF-8 -XX:+UseG1GC PLAINTEXT://:9092 17-jre go1.22.3 web.shop-front api.example.xyz -Xmx512m --max-old-space-size=4096 a.example.com:9092,b.example.com:9092 web""".split(),  # noqa: SIM905
)
def test_a_plain_setting_is_kept(value):
    assert redact_setting("ANYTHING", value, {"web"}) == value


@pytest.mark.parametrize("value", ["dragon", "correct horse info", "admin:dragon", "ENC(dragon)", "$ecret", "Pa$$word"])
def test_any_other_setting_is_withheld(value):
    assert redact_setting("ANYTHING", value) == WITHHELD


@pytest.mark.parametrize("value", ["hunter2", "Summer2024!", "x7Kq2p", "P@ssw0rd"])
def test_a_variable_that_looks_like_a_password_is_withheld(value):
    assert redact_variable("MAILER", value) == WITHHELD


@pytest.mark.parametrize(
    "template",
    [
        "git checkout {}",
        "pip install git+https://example.com/a.git@{}",
        "curl -L https://example.com/a/archive/{}.tar.gz",
        'echo "{}  a.tgz" | sha1sum -c',
        "docker pull example.com/web:{}",
        "make GIT_COMMIT={}",
        "gpg --recv-keys {}",
        "date -u +%Y-%m-%dT%H:%M:%SZ +%Y%m%d%H%M",
        "apt-get install libx11-xcb1 libgdk-pixbuf2.0-0 g++-aarch64-linux-gnu && pnpm run test:e2e-k8s",
    ],
)
def test_a_commit_a_digest_and_a_package_are_kept(template):
    command = template.format(blake3(b"").hexdigest()[:40])
    assert redact(command) == command


def test_a_password_is_fingerprinted_by_its_place_and_a_key_by_its_value(gather):
    key = fake_secret("ghp_")

    def variables(password):
        text = f"FROM a\nENV DB_PASSWORD={password} MAIL_PASSWORD={password} GITHUB_TOKEN={key}\n"
        found = gather({"a/Dockerfile": text, "b/Dockerfile": text}, "dockerfile").raw("dockerfile")["dockerfiles"]
        return [value for dockerfile in found for value in dockerfile["stages"][0]["env"].values()]

    values = variables("hunter2")
    assert values == variables("changeme")
    assert values[2] == values[5] == f"<REDACTED:fingerprint={blake3(key.encode()).hexdigest()[:8]}>"
    assert len(set(values)) == 5


def test_a_scanners_finding_follows_the_same_rule():
    key = fake_secret("ghp_")
    assert fingerprint("hunter2", "a", 1) == fingerprint("changeme", "a", 1) != fingerprint("hunter2", "a", 2)
    assert fingerprint(key, "a", 1) == fingerprint(key, "b", 2)


def test_a_withheld_setting_keeps_its_name_file_and_line(gather):
    context = gather({".env.production": "PORT=80\nLOGIN=dragon\n"}, "production_config")
    (source,) = context.raw("production_config")["sources"]
    assert source["withheld_at"] == [{"name": "LOGIN", "path": ".env.production", "line": 2}]
