"""The text of plans. tests/integration/test_plans_run.py runs them."""

import json

import pytest

from tests.support.repository import write_files

JAVA = "import org.junit.Test;\nclass %s { @Test void a() {} }"


def steps(context, file, *purposes, **options):
    found = context.validation_plan(file, **options).results
    return [step.command for step in found if step.purpose in (purposes or ("test",))]


@pytest.mark.parametrize(
    ("scripts", "lockfile", "command"),
    [
        ({"test": "jest"}, None, "npm run test -- --runTestsByPath 'a b.test.js'"),
        ({"test": "vitest"}, None, "npm run test -- --run 'a b.test.js'"),
        ({"test": "vitest run"}, "pnpm-lock.yaml", "pnpm run test 'a b.test.js'"),
        ({"test": "TZ=UTC jest --watch -t slow --ci"}, None, "TZ=UTC npx jest --ci --runTestsByPath 'a b.test.js'"),
        (
            {"pretest": "tsc", "test": "cross-env A=1 vitest run other --coverage"},
            None,
            "npm run pretest && npx cross-env A=1 vitest run 'a b.test.js'",
        ),
        ({"test": "jest && eslint ."}, None, "npx jest --runTestsByPath 'a b.test.js'"),
        ({"test": "react-scripts test"}, None, "npm run test -- --watchAll=false --runTestsByPath 'a b.test.js'"),
        ({"test": "tsc && mocha '*.test.js'"}, None, "npm run test"),
        ({"test": "playwright test"}, None, "npm run test -- 'a b.test.js'"),
    ],
)
def test_a_javascript_runner_runs_once_and_only_the_affected_files(ask, scripts, lockfile, command):
    files = {"package.json": json.dumps({"name": "p", "scripts": scripts}), "a b.test.js": "test('a', () => {})"}
    context = ask(files | ({lockfile: "lockfileVersion: '9.0'"} if lockfile else {}))
    assert steps(context, "a b.test.js") == [command]


def test_maven_and_gradle_are_told_the_class_and_its_source_set(ask):
    context = ask(
        {
            "m/pom.xml": "<project><groupId>g</groupId><artifactId>m</artifactId></project>",
            "m/src/test/java/ATest.java": JAVA % "ATest",
            "m/src/test/java/ShopIT.java": JAVA % "ShopIT",
            "g/build.gradle": "plugins { id 'java' }",
            "g/src/integrationTest/java/BTest.java": JAVA % "BTest",
        }
    )
    lenient = "-Dsurefire.failIfNoSpecifiedTests=false"
    assert steps(context, "m/pom.xml") == [
        f"mvn test {lenient} -Dtest=ATest",
        f"mvn verify {lenient} -Dfailsafe.failIfNoSpecifiedTests=false -Dit.test=ShopIT",
    ]
    assert steps(context, "g/build.gradle") == ["gradle integrationTest --tests BTest"]


@pytest.mark.parametrize(
    ("settings", "commands"),
    [
        (
            "[project.optional-dependencies]\ntest = ['pytest']\n[tool.uv]",
            ["uv sync", "uv run --extra test python -m pytest test_a.py"],
        ),
        (
            "[dependency-groups]\nqa = ['pytest']\n[tool.uv]",
            ["uv sync", "uv run --group qa python -m pytest test_a.py"],
        ),
        (
            "[project.optional-dependencies]\ntest = ['pytest']",
            ["pip install -e '.[test]'", "python -m pytest test_a.py"],
        ),
    ],
)
def test_pytest_is_installed_from_wherever_it_is_declared(ask, settings, commands):
    context = ask({"pyproject.toml": f"[project]\nname = 'p'\n{settings}", "test_a.py": "def test_a(): ..."})
    assert steps(context, "test_a.py", "install", "test") == commands


def test_what_has_no_command_is_a_gap(ask):
    context = ask({"a.js": "", "a.test.js": "require('./a.js')", "lone.py": "", "Dockerfile": "ARG BASE\nFROM $BASE"})
    gaps = {file: context.validation_plan(file).confidence.gaps[0] for file in ("a.js", "lone.py", "Dockerfile")}
    assert {file: (gap.code, gap.path) for file, gap in gaps.items()} == {
        "a.js": ("no_test_command", "a.test.js"),
        "lone.py": ("no_command", "lone.py"),
        "Dockerfile": ("build_argument_unknown", "Dockerfile"),
    }


def test_a_task_adds_its_scanners_its_manifest_and_the_policy(ask):
    skill = "---\nname: fix\ndescription: d\nrequired_tools: [grype]\napplies_to: {task_types: [upgrade]}\n---\n"
    context = ask(
        {
            "Dockerfile": "FROM a",
            ".codegenie/skills/fix/SKILL.md": skill,
            ".codegenie/policy.yaml": "allow_root_user: false",
            "smoke.sh": "",
        }
    )
    manifest = "{schema_version: '1', task_class: upgrade, required_probes: [cve], required_skills: [], confidence_floor: {kind: trusted}, derived_queries: []}"
    write_files(context.root, {".codegenie/tccm/up.yaml": manifest})
    assert steps(context, "Dockerfile", "smoke", "scan", "policy") == ["bash smoke.sh"]
    assert steps(context, "Dockerfile", "scan", "policy", task="upgrade") == [
        "grype dir:.",
        "codegenie gather --profile full --strict",
        "codegenie query bundle up --refresh",
        "codegenie query policy --refresh",
    ]


def test_a_lockfile_is_installed_with_its_own_tool_alone(ask):
    context = ask({"package.json": "{}", "bun.lock": "{}", "pyproject.toml": "[project]\nname = 'a'\n", "uv.lock": ""})
    assert steps(context, "uv.lock", "install") == ["uv sync"]
    assert steps(context, "bun.lock", "install") == ["bun install --frozen-lockfile"]
