import json

import pytest

from tests.support.repository import as_people_save_it, fake_secret

PATH = ".github/workflows/ship.yml"
SHIP = """\
name: Ship
on:
  push:
    branches: [trunk]
    paths: ["apps/**", "!**/*.md"]
  schedule: [{cron: "5 4 * * *"}]
env:
  REGISTRY: example.com/shop
  CACHE_TOKEN: ${{ secrets['CACHE_TOKEN'] }}
jobs:
  image:
    runs-on: ${{ matrix.os }}
    strategy:
      matrix:
        app: [cart, till, old]
        exclude: [{app: old}]
        include: [{os: ubuntu-24.04}]
    steps:
      - id: meta
        uses: docker/metadata-action@v5
        with: {images: "${{ env.REGISTRY }}/${{ matrix.app }}"}
      - uses: docker/build-push-action@v6
        with:
          context: apps/${{ matrix.app }}
          push: true
          tags: ${{ steps.meta.outputs.tags }}
  check:
    needs: image
    runs-on: [self-hosted, arm]
    container: {image: "node:22"}
    services: {db: {image: "postgres:17"}}
    environment: {name: staging}
    defaults: {run: {working-directory: apps/cart}}
    steps:
      - run: |
          # größe: secrets.NOT_AN_EXPRESSION
          npm ci && npm test \\
            -- --bail
          curl -f http://localhost:8080/healthz
        if: secrets.GATE != ''
"""


@pytest.fixture
def pipelines(gather):
    return lambda files: {each["path"]: each for each in gather(files, "ci").raw("ci")["pipelines"]}


@pytest.fixture
def job_running(pipelines):
    def run(script):
        lines = "".join(f"          {line}\n" for line in script.split("\n"))
        files = {PATH: f"on: push\njobs:\n  only:\n    steps:\n      - run: |\n{lines}", "ops/docker-compose.yml": ""}
        return pipelines(files)[PATH]["jobs"][0]

    return run


def test_a_workflow_gives_its_triggers_and_what_each_job_does(pipelines):
    pipeline = pipelines({PATH: SHIP})[PATH]
    assert (pipeline["triggers"], pipeline["branches"], pipeline["schedules"]) == (
        ["push", "schedule"],
        ["trunk"],
        ["5 4 * * *"],
    )
    assert pipeline["path_filters"] == [{"trigger": "push", "include": ["apps/**", "!**/*.md"], "exclude": []}]
    image, check = pipeline["jobs"]
    assert (image["runners"], image["matrix"]["app"], image["purposes"]) == (
        ["ubuntu-24.04"],
        ["cart", "till"],
        ["image_build", "publish"],
    )
    assert [(each["dockerfile"], each["context"], each["tags"], each["line"]) for each in image["image_builds"]] == [
        ("apps/cart/Dockerfile", "apps/cart", ["example.com/shop/cart"], 22),
        ("apps/till/Dockerfile", "apps/till", ["example.com/shop/till"], 22),
    ]
    assert check["commands"] == ["npm ci && npm test -- --bail", "curl -f http://localhost:8080/healthz"]
    assert [(each["purpose"], each["line"]) for each in check["evidence"]] == [("test", 37), ("smoke_test", 39)]
    assert (check["images"], check["services"], check["environment"]) == (["node:22"], ["postgres:17"], "staging")
    assert (check["secrets"], check["steps"][0]["working_directory"]) == (["CACHE_TOKEN", "GATE"], "apps/cart")


@pytest.mark.parametrize("variant", as_people_save_it(""))
def test_it_reads_the_same_however_it_was_saved(pipelines, variant):
    assert pipelines({PATH: as_people_save_it(SHIP)[variant]}) == pipelines({PATH: SHIP})


def test_local_actions_and_workflows_are_followed_with_their_inputs(pipelines):
    found = pipelines(
        {
            PATH: "on: push\njobs:\n  api:\n    uses: ./.github/workflows/image.yml\n    with: {app: api}\n",
            ".github/workflows/image.yml": """\
on: {workflow_call: {inputs: {app: {type: string}}}}
jobs:
  build:
    steps:
      - uses: ./tools/pack
        with: {folder: "services/${{ inputs.app }}"}
""",
            "tools/pack/action.yml": """\
inputs: {folder: {}, tag: {default: edge}}
runs:
  using: composite
  steps:
    - run: docker build -t app:${{ inputs.tag }} ${{ inputs.folder }}
    - uses: ./tools/pack
""",
        }
    )
    caller, called = found[PATH]["jobs"][0], found[".github/workflows/image.yml"]["jobs"][0]
    assert [(each["dockerfile"], each["tags"], each["line"]) for each in caller["image_builds"]] == [
        ("services/api/Dockerfile", ["app:edge"], 4)
    ]
    assert (caller["commands"], called["image_builds"][0]["dockerfile"]) == ([], None)
    assert [each["path"] for each in found[PATH]["includes"]] == [
        ".github/workflows/image.yml",
        "tools/pack/action.yml",
    ]


def test_image_builds_are_read_from_commands(job_running):
    builds = {
        "docker build --pull -t a:1 --build-arg X=1 --tag=a:2 web": ("web/Dockerfile", "web", ["a:1", "a:2"]),
        "sudo docker buildx build . --push -f ci/Dockerfile.prod 2>&1 | tee log": ("ci/Dockerfile.prod", ".", []),
        '(cd api && podman build -t "b:${{ github.sha }}" .)': ("api/Dockerfile", "api", ["b:${{ github.sha }}"]),
        "APP=jobs; docker build -t $APP $GITHUB_WORKSPACE/${APP}": ("jobs/Dockerfile", "jobs", ["jobs"]),
        "docker build $SOMEWHERE": (None, None, []),
        "/kaniko/executor --context dir://k --dockerfile D --destination c": ("k/D", "k", ["c"]),
        "buildctl build --local context=x --local dockerfile=y --output type=image,name=d": (
            "y/Dockerfile",
            "x",
            ["d"],
        ),
    }
    job = job_running("\n".join([*builds, 'echo "docker build ."', "cd ops", "docker compose up -d --build"]))
    *direct, composed = job["image_builds"]
    assert [(each["dockerfile"], each["context"], each["tags"]) for each in direct] == list(builds.values())
    assert (composed["tool"], composed["config"]) == ("compose", "ops/docker-compose.yml")


def test_a_command_is_judged_by_its_program(job_running):
    purposes = {
        "CI=1 uv run python -m pytest -q": "test",
        "./gradlew :app:integrationTest": "test",
        "pnpm --filter web run test:unit": "test",
        "npx nx affected --targets=test": "test",
        "bash scripts/run-tests.sh": "test",
        "make smoke-test": "smoke_test",
        "helm -n shop upgrade --install shop ./chart": "deploy",
        "kustomize build prod | kubectl apply -f -": "deploy",
        "./scripts/deploy.sh prod": "deploy",
        "mvn -DskipTests deploy": "publish",
        "cargo clippy": "lint",
    }
    harmless = [
        "test -f a",
        "npm install test",
        "mvn package -DskipTests",
        "echo npm test",
        "kubectl apply --dry-run=client -f a",
        "make latest",
    ]
    job = job_running("\n".join([*purposes, *harmless]))
    assert [(each["command"], each["purpose"]) for each in job["evidence"]] == list(purposes.items())


def test_secrets_in_a_script_do_not_get_out(gather):
    password, key = fake_secret(length=10), fake_secret(length=20, seed=1)
    label = "PRIVATE KEY"
    script = [
        f"docker build -t app:$DB_PASSWORD --build-arg API_TOKEN={password} .",
        f"echo '-----BEGIN {label}-----",
        key,
        f"-----END {label}-----'",
    ]
    steps = "    steps:\n      - run: |\n" + "".join(f"          {line}\n" for line in script)
    context = gather({PATH: f"on: push\nenv: {{DB_PASSWORD: {password}}}\njobs:\n  a:\n{steps}"}, "ci")
    assert context.holds("app:$DB_PASSWORD")
    assert not context.holds(password) and not context.holds(key)


def test_a_broken_workflow_is_named_and_the_others_are_read(gather):
    files = {
        PATH: SHIP,
        ".github/workflows/a.yml": "jobs: [\n",
        ".github/workflows/b.yml": "on: push\njobs: 3\n",
        ".github/workflows/c.yml": "jobs:\n  a:\n    steps:\n      - uses: ./gone\n",
    }
    context = gather(files, "ci")
    assert context.warnings("ci") == [
        ("parse_error", ".github/workflows/a.yml", 2),
        ("parse_error", ".github/workflows/b.yml", 2),
        ("undeclared_input", ".github/workflows/c.yml", 4),
    ]
    assert context.yaml["ci"]["test_commands"] == [{"job": f"{PATH}#check", "command": "npm ci && npm test -- --bail"}]
    assert "`apps/cart/Dockerfile`" in context.report


def test_a_vast_line_of_unclosed_expressions_is_still_one_command(job_running):
    assert len(job_running("make " + "${{ " * 30_000)["commands"]) == 1


def test_a_repository_without_ci_is_skipped(gather):
    assert gather({"settings.yaml": "a: [\n", "docs/Jenkinsfile.md": "it's"}, "ci").status("ci")["status"] == "skipped"


@pytest.mark.parametrize(
    "script",
    [
        "ID=$(docker build -q -t shop:${{ github.sha }} app)",
        "bash -c 'cd app && docker build -t shop:${{ github.sha }} .'",
        "if ${{ a && b }}; then (cd other; ls); docker build -t shop:${{ github.sha }} app; fi",
        "cat <<END\ndocker build other\nEND\nsh <<END\ndocker build -t shop:${{ github.sha }} app\nEND",
    ],
)
def test_a_build_is_found_wherever_a_shell_runs_it(gather, script):
    workflow = json.dumps({"on": "push", "jobs": {"a": {"steps": [{"run": script}]}}})
    (job,) = gather({".github/workflows/a.yml": workflow}, "ci").raw("ci")["pipelines"][0]["jobs"]
    assert [(build["context"], build["tags"]) for build in job["image_builds"]] == [("app", ["shop:${{ github.sha }}"])]
