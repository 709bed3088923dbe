import json

import pytest

from tests.support.repository import as_people_save_it

CASE = "it('works', () => {})\n"


def package(test=None, *installed, **more):
    scripts = test if isinstance(test, dict) else {"test": test} if test else {}
    return json.dumps({"name": "p", "scripts": scripts, "devDependencies": dict.fromkeys(installed, "1"), **more})


@pytest.fixture
def inventory(gather):
    def read(files):
        context = gather(files, "test_inventory")
        context.facts = context.raw("test_inventory")
        context.tests = {test["path"]: test["framework"] for test in context.facts["test_files"]}
        return context

    return read


# The settings, the files that are tests, and those that are not although each has a test in it.
SELECTIONS = {
    "jest defaults": ({"package.json": package("jest")}, "a.test.ts b.spec.jsx src/__tests__/c.js test.js", "latest.js test/d.js"),
    "jest in package.json": (
        {"package.json": package("jest", jest={"rootDir": "src", "testRegex": r".*\.spec\.ts$"})},
        "src/a.spec.ts",
        "src/a.test.ts b.spec.ts",
    ),
    "jest with a base": (
        {
            "package.json": package("jest"),
            "jest.base.js": "module.exports = { testPathIgnorePatterns: ['<rootDir>/old/', '\\\\.slow\\\\.'] }",
            "jest.config.ts": "import base from './jest.base'\nconst config: Config = { ...base, testMatch: ['**/*.check.[jt]s', '!**/x/**'] }\nexport default config",
        },
        "a.check.js src/old/a.check.ts",
        "a.test.js old/a.check.js a.slow.check.js x/a.check.js",
    ),
    "jest projects": (
        {"jest.config.js": "module.exports = wrap({ projects: ['<rootDir>/libs/*', { roots: ['<rootDir>/app'] }] })"},
        "libs/a/a.test.js app/b.test.js",
        "tools/c.test.js",
    ),
    "vitest in vite's config": (
        {
            "package.json": package("vitest"),
            "vite.config.ts": "const own = defineConfig(({ mode }) => ({ test: { dir: './tests', typecheck: { enabled: true },\n"
            "exclude: [...configDefaults.exclude, '**/e2e'] } }))\nexport default (env) => mergeConfig(own(env), shared({ entry: 'a' }))",
        },
        "tests/a.test.tsx tests/a.test-d.ts",
        "src/a.test.ts tests/e2e/a.test.ts",
    ),
    "vitest projects": (
        {"vitest.config.mts": "export default { test: { projects: [{ test: { root: 'a', include: ['**/*.unit.ts'] } }, 'p/*'] } } satisfies C"},
        "a/b.unit.ts p/q/c.spec.js",
        "a/b.test.ts b.unit.ts",
    ),
    "mocha by its command line": (
        {"package.json": package("nyc mocha -r ts-node/register -t 500 --recursive spec --extension ts --ignore 'spec/wip/**'")},
        "spec/a.ts spec/deep/b.ts",
        "test/a.js spec/wip/a.ts spec/a.js",
    ),
    "mocha on compiled output": (
        {"package.json": package(None, "mocha"), ".mocharc.json": '{// c\n"spec": "./build/compiled/test/**/*.test.js"}'},
        "test/deep/a.test.ts",
        "src/a.test.ts test/b.ts",
    ),
    "mocha.opts": ({"package.json": package("mocha"), "test/mocha.opts": "--recursive\n"}, "test/a/b.js", "a.test.js"),
    "node:test defaults": ({"package.json": package("node --test")}, "a.test.js test-b.mjs test/c/d.js e_test.cjs", "f.spec.js"),
    "node:test by glob": ({"package.json": package("node --import tsx --test 'src/**/*.spec.ts'")}, "src/a.spec.ts", "a.test.js"),
    "playwright": (
        {"playwright.config.ts": "export default defineConfig({ testDir: path.join(__dirname, 'e2e'), testIgnore: '**/wip/**', projects: [{}, { testMatch: /\\.setup\\.ts/ }] })"},
        "e2e/a.spec.ts e2e/login.setup.ts",
        "e2e/wip/a.spec.ts e2e/page.ts",
    ),
    "cypress": ({"cypress.config.js": "module.exports = { e2e: {}, component: { specPattern: 'src/**/!(*.wip).cy.tsx' } }"}, "cypress/e2e/a.cy.ts src/b.cy.tsx", "src/b.wip.cy.tsx cypress/support/e2e.js"),
    "ava": ({"package.json": package("xo && ava")}, "test.js test/a.js", "test/_a.js test/helpers/a.js"),
    "jasmine": ({"package.json": package("jasmine"), "spec/support/jasmine.json": '{"spec_dir": "spec", "spec_files": ["**/*Spec.js"]}'}, "spec/aSpec.js", "spec/a.js"),
}  # fmt: skip


@pytest.mark.parametrize("name", SELECTIONS)
def test_each_runner_takes_the_files_that_its_settings_select(inventory, name):
    settings, tests, others = SELECTIONS[name]
    context = inventory(settings | dict.fromkeys(f"{tests} {others}".split(), CASE))
    assert context.tests == dict.fromkeys(tests.split(), name.split()[0].removesuffix(".opts"))
    assert context.warnings("test_inventory") == []


@pytest.mark.parametrize("text", as_people_save_it("spec:\n  - checks/*.js\n").values())
def test_settings_read_the_same_however_they_were_saved(inventory, text):
    assert inventory({".mocharc.yml": text, "checks/a.js": CASE, "test/a.js": CASE}).tests == {"checks/a.js": "mocha"}


def test_what_mocha_loads_is_no_test_if_it_is_a_helper(inventory):
    files = {"test/helpers/a.js": "", "test/env.js": "", "test/utils.js": CASE, "test/rules.js": "tester.run('a', {})"}
    context = inventory({"package.json": package("mocha --recursive --require ./test/env"), **files})
    assert list(context.tests) == ["test/rules.js", "test/utils.js"]
    assert context.facts["suites"][0]["setup_files"] == ["test/env.js"]


def test_two_runners_share_a_package(inventory):
    files = {
        "package.json": package(
            {"test:watch": "vitest", "unit": "vitest run", "e2e": "playwright test"}, packageManager="pnpm@9.0.0"
        ),
        "playwright.config.ts": "export default {}",
        "a.spec.ts": CASE,
        "b.spec.ts": "import { test } from '@playwright/test'\ntest('a', () => {})",
        "smoke/c.test.mjs": "import test from 'node:test'\ntest('a', () => {})",
    }
    facts = inventory(files).facts
    assert [(test["framework"], test["kind"]) for test in facts["test_files"]] == [
        ("vitest", "unit"),
        ("playwright", "e2e"),
        ("node:test", "smoke"),
    ]
    assert [suite["command"] for suite in facts["suites"]] == ["node --test", "pnpm run e2e", "pnpm run unit"]


def test_a_test_with_a_config_of_its_own_has_a_command_of_its_own(inventory):
    files = {
        "package.json": package(
            {"test": "jest", "test:e2e": "jest --config ./test/jest-e2e.json"}, jest={"rootDir": "src"}
        ),
        "test/jest-e2e.json": '{"rootDir": ".", "testRegex": ".e2e-spec.ts$"}',
        **dict.fromkeys(["src/a.spec.ts", "test/a.e2e-spec.ts"], CASE),
    }
    facts = inventory(files).facts
    assert [(test["kind"], test["command"]) for test in facts["test_files"]] == [
        ("unit", None),
        ("e2e", "npm run test:e2e"),
    ]
    assert facts["suites"][0]["command"] == "npm run test"


def test_the_nearest_package_that_sets_a_runner_up_decides(inventory):
    files = {
        "package.json": package(None, "vitest"),
        "[a]/package.json": package("vitest"),
        "[a]/vitest.config.js": "export default { test: { include: ['src/*.test.js'] } }",
        "b/package.json": package("jest"),
        **dict.fromkeys(["[a]/src/x.test.js", "[a]/old/x.test.js", "b/x.test.js", "c/x.test.js"], CASE),
    }
    found = [(test["path"], test["framework"], test["project"]) for test in inventory(files).facts["test_files"]]
    assert found == [
        ("[a]/src/x.test.js", "vitest", "[a]"),
        ("b/x.test.js", "jest", "b"),
        ("c/x.test.js", "vitest", "."),
    ]


def test_without_a_runner_the_framework_is_not_guessed(inventory):
    files = {"a.test.js": CASE, "contest.js": CASE, "openapi.spec.json": "", "vendor/b.test.js": CASE}
    assert inventory(files).tests == {"a.test.js": "unknown"}


@pytest.mark.parametrize(
    ("config", "code"),
    [
        ("module.exports = { testMatch: process.env.ALL ? ['a'] : ['b'] }", "dynamic_config"),
        (
            "module.exports = () => { if (all) { return { testMatch: [] } }\nreturn { testMatch: ['b'] } }",
            "dynamic_config",
        ),
        ("const a = b, b = a\nmodule.exports = a", "dynamic_config"),
        ("module.exports = { testRegex: '(' }", "parse_error"),
        ("module.exports = " + "[" * 3000 + "]" * 3000, "limit_exceeded"),
        (
            "const a0 = [1]\n"
            + "".join(f"const a{n + 1} = [a{n}, a{n}]\n" for n in range(40))
            + "module.exports = a40",
            "limit_exceeded",
        ),
    ],
    ids=["computed", "branching", "circular", "malformed", "deep", "exploding"],
)
def test_settings_that_cannot_be_applied_are_a_warning(inventory, config, code):
    path = "a" * 60 + ".test.js"
    context = inventory({"jest.config.js": config, path: CASE})
    assert [warning[:2] for warning in context.warnings("test_inventory")] == [(code, "jest.config.js")]
    assert context.tests == {path: "jest"}


def test_a_pattern_that_times_out_is_not_cached(inventory):
    with pytest.raises(SystemExit, match="124"):
        inventory({"jest.config.js": "module.exports = { testRegex: '(?=a)(a+)+$' }", "a" * 60 + ".test.js": CASE})


def test_vitest_takes_the_sources_that_hold_tests(inventory):
    files = {
        "package.json": package("vitest"),
        "vitest.config.ts": "export default {test: {includeSource: ['src/*.ts']}}",
        "src/plain.ts": "export {}\n",
        **dict.fromkeys(["src/sum.ts", "lib/sum.ts"], f"if (import.meta.vitest) {{\n{CASE}}}\n"),
    }
    assert [(test["path"], test["inline"]) for test in inventory(files).facts["test_files"]] == [("src/sum.ts", True)]


def test_jest_settings_that_are_spread_in_unread_are_a_warning(inventory):
    files = {"package.json": package("jest"), "jest.config.js": "module.exports = {...require('@acme/preset')}"}
    assert inventory({**files, "a.test.js": CASE}).warnings("test_inventory") == [
        ("dynamic_config", "jest.config.js", 1)
    ]
