import json

import pytest

from tests.support.imports import empty, imports_of


def importing(*specifiers):
    return "".join(f"import '{specifier}'\n" for specifier in specifiers)


def options(**compiler_options):
    return json.dumps({"compilerOptions": compiler_options})


def workspace(library, *files, wanted="workspace:*", specifier="@acme/lib"):
    return {
        "package.json": '{"workspaces": ["app", "libs/*"]}',
        "app/package.json": json.dumps({"dependencies": {"@acme/lib": wanted}}),
        "app/m.ts": importing(specifier),
        "libs/lib/package.json": json.dumps({"name": "@acme/lib", "version": "2.0.0", **library}),
    } | empty(*(f"libs/lib/{file}" for file in files))


@pytest.mark.parametrize(
    ("importer", "specifier", "files", "expected"),
    [
        ("m.ts", "./a", "a.ts a.js a/index.ts", "a.ts"),
        ("m.js", "./a", "a.ts a.js", "a.js"),
        ("m.ts", "./a.js", "a.d.ts a.js", "a.d.ts"),
        ("m.js", "./a.js", "a.d.ts a.js", "a.js"),
        ("m.ts", "./a.mjs", "a.mts a.ts", "a.mts"),
        ("m.ts", "./a/", "a.ts a/index.ts", "a/index.ts"),
        ("src/m.ts", "..", "index.ts src.ts", "index.ts"),
        ("m.ts", "./a.service", "a.ts a.service.ts", "a.service.ts"),
        ("m.ts", "./build", "build build.ts", "build.ts"),
        ("m.ts", "./a.svg?raw", "a.svg", "a.svg"),
        ("m.js", "!!raw-loader!./a.txt", "a.txt", "a.txt"),
        ("m.js", "./data", "data.json", "data.json"),
        ("m.js", "./button", "button.ios.js button.android.js", "button.ios.js button.android.js"),
        ("src/m.js", "/logo.svg", "public/logo.svg", "public/logo.svg"),
    ],
)
def test_which_file_a_path_means(gather, importer, specifier, files, expected):
    graph = imports_of(gather, empty(*files.split()) | {importer: importing(specifier)})
    assert graph.of(importer) == set(expected.split())


def test_every_import_ends_somewhere(gather):
    files = {
        "package.json": '{"dependencies": {"old": "npm:lodash@3", "@app/real": "1"}}',
        "tsconfig.json": options(baseUrl=".", paths={"@app/*": ["src/*"]}),
        "firebase.json": "{}",
        "m.ts": importing(
            *("old/chunk", "firebase", "@app/real", "npm:chalk@5", "./node_modules/ms/index.js", "virtual:routes"),
            *("fs/promises", "node:path", "node:test", "./gone", "../up", "@app/gone", "~/alias"),
        ),
    }
    graph = imports_of(gather, files)
    assert graph.packages("m.ts") == {"lodash", "firebase", "@app/real", "chalk", "ms", "virtual:routes"}
    assert graph.packages("m.ts", standard=True) == {"fs", "path", "node:test"}
    assert graph.unresolved("m.ts") == {
        "./gone": "not_found",
        "../up": "outside_repository",
        "@app/gone": "not_found",
        "~/alias": "not_found",
    }


def test_a_name_in_the_wrong_case_is_only_a_candidate(gather):
    graph = imports_of(gather, {"m.ts": importing("./button"), "Button.tsx": ""})
    assert (graph.of("m.ts"), graph.unresolved("m.ts", "candidates")) == (set(), {"./button": ["Button.tsx"]})


def test_the_longest_pattern_wins_and_its_targets_are_tried_in_order(gather):
    paths = {"@/*": ["./wrong/*"], "@/ui/*": ["./first/*", "./second/*"]}
    files = {"tsconfig.json": options(paths=paths), "m.ts": importing("@/ui/a", "@/ui/b")}
    graph = imports_of(gather, files | empty("wrong/ui/a.ts", "first/a.ts", "second/a.ts", "second/b.ts"))
    assert graph.of("m.ts") == {"first/a.ts", "second/b.ts"}


def test_extends_a_list_and_a_workspace_package_with_config_dir(gather):
    files = {
        "pnpm-workspace.yaml": "packages: ['*']\n",
        "typescript-config/package.json": '{"name": "@acme/settings"}',
        "typescript-config/react.json": options(paths={"@/*": ["${configDir}/src/*"]}),
        "tsconfig.base.json": options(paths={"@/*": ["./wrong/*"]}),
        "app/tsconfig.json": '{"extends": ["../tsconfig.base", "@acme/settings/react.json", "not-installed"]}',
        "app/m.ts": importing("@/a"),
    }
    graph = imports_of(gather, files | empty("app/src/a.ts", "wrong/a.ts"))
    assert (graph.of("app/m.ts"), graph.context.warnings("import_graph")) == ({"app/src/a.ts"}, [])


def test_the_project_that_includes_a_file_governs_it(gather):
    def project(folder, **inputs):
        return json.dumps({"compilerOptions": {"paths": {"it": [f"./{folder}/it"]}}, **inputs})

    files = {
        "[x]/tsconfig.json": '{"files": [], "references": [{"path": "./tsconfig.app.json"}, {"path": "./tsconfig.json"}]}',
        "[x]/tsconfig.app.json": project("app", include=["src"], exclude=["**/*.spec.ts"]),
        "[x]/tsconfig.spec.json": project("spec", include=["src/**/*.spec.ts"]),
        "[x]/src/m.ts": importing("it"),
        "[x]/src/deep/m.spec.ts": importing("it"),
    }
    graph = imports_of(gather, files | empty("[x]/app/it.ts", "[x]/spec/it.ts"))
    assert graph.context.edges() == {("[x]/src/m.ts", "[x]/app/it.ts"), ("[x]/src/deep/m.spec.ts", "[x]/spec/it.ts")}


def test_root_dirs_and_module_suffixes(gather):
    files = {
        "tsconfig.json": options(rootDirs=["src", "made"], moduleSuffixes=[".ios", ""]),
        "src/m.ts": importing("./a", "./b"),
    }
    graph = imports_of(gather, files | empty("made/a.ts", "src/b.ts", "src/b.ios.ts"))
    assert graph.of("src/m.ts") == {"made/a.ts", "src/b.ios.ts"}


def test_broken_settings_are_warnings_and_the_rest_is_resolved(gather):
    files = {
        "package.json": "{",
        "a/tsconfig.json": '{\n"extends": "./gone.json", "compilerOptions": {"baseUrl": "."}}',
        "a/m.ts": importing("it"),
        "b/tsconfig.json": '{"extends": "./tsconfig.json", "compilerOptions": {"paths": 3}, "include": {}}',
        "b/m.ts": importing("../a/it"),
    }
    graph = imports_of(gather, files | empty("a/it.ts"))
    assert graph.context.edges() == {("a/m.ts", "a/it.ts"), ("b/m.ts", "a/it.ts")}
    assert graph.context.warnings("import_graph") == [
        ("undeclared_input", "a/tsconfig.json", 2),
        ("parse_error", "package.json", 1),
    ]


@pytest.mark.parametrize(
    ("library", "files", "expected"),
    [
        ({"main": "dist/cjs/main.cjs"}, "src/main.tsx src/index.ts", "src/main.tsx"),
        ({"main": "dist/lib.esm.js"}, "src/index.ts", "src/index.ts"),
        ({"main": "dist/bundle.js", "source": "code/all.ts"}, "code/all.ts", "code/all.ts"),
        ({"main": "index.js"}, "src/index.ts", "src/index.ts"),
        ({}, "index.js", "index.js"),
        ({"exports": {"@acme/source": "./code/a.ts", "default": "./dist/b.js"}}, "code/a.ts", "code/a.ts"),
        ({"exports": {"worker": "./w.js", "import": {"types": "./dist/esm/a.d.ts"}}}, "w.js src/a.ts", "src/a.ts"),
        ({"exports": "./built.js", "main": "old.js"}, "built.js old.js", "built.js"),
    ],
)
def test_a_workspace_package_leads_to_its_source(gather, library, files, expected):
    assert imports_of(gather, workspace(library, *files.split())).of("app/m.ts") == {f"libs/lib/{expected}"}


def test_out_dir_is_better_evidence_than_a_name(gather):
    files = workspace({"main": "dist/index.js"}, "src/index.ts", "code/index.ts", "dist/index.js")
    files["libs/lib/tsconfig.build.json"] = '{"compilerOptions": {"outDir": "dist"}, "include": ["code/**/*.ts"]}'
    assert imports_of(gather, files).of("app/m.ts") == {"libs/lib/code/index.ts"}


def test_a_source_that_cannot_be_told_is_not_guessed(gather):
    graph = imports_of(gather, workspace({"main": "dist/bundle.js"}, "src/index.ts"))
    assert graph.unresolved("app/m.ts") == {"@acme/lib": "not_built"}
    assert graph.unresolved("app/m.ts", "prefix") == {"@acme/lib": "libs/lib/"}


@pytest.mark.parametrize("subpath", ["hidden/a", "b.js"])
def test_what_exports_leaves_out_is_unresolved(gather, subpath):
    library = {"exports": {"./h*": "./h*.js", "./hidden/*": None}}
    graph = imports_of(gather, workspace(library, "hidden/a.js", "b.js", specifier=f"@acme/lib/{subpath}"))
    assert graph.unresolved("app/m.ts") == {f"@acme/lib/{subpath}": "not_exported"}


@pytest.mark.parametrize(
    ("wanted", "is_linked"),
    [("^2.0.0", True), ("file:../libs/lib", True), ("catalog:", True), ("^1.0.0", False), ("github:acme/lib", False)],
)
def test_only_what_an_installer_would_link_is_linked(gather, wanted, is_linked):
    graph = imports_of(gather, workspace({}, "index.js", wanted=wanted))
    expected = ({"libs/lib/index.js"}, set()) if is_linked else (set(), {"@acme/lib"})
    assert (graph.of("app/m.ts"), graph.packages("app/m.ts")) == expected


@pytest.mark.parametrize(
    ("version", "settings", "npmrc", "is_linked"),
    [
        ("8.15.0", "", "", True),
        ("10.0.0", "", "", False),
        ("10.0.0", "linkWorkspacePackages: deep", "", True),
        ("9.0.0", "", "link-workspace-packages=true", True),
    ],
)
def test_pnpm_links_a_plain_range_only_if_it_is_set_to(gather, version, settings, npmrc, is_linked):
    files = workspace({}, "index.js", wanted="^2.0.0") | {
        "package.json": json.dumps({"packageManager": f"pnpm@{version}"}),
        "pnpm-workspace.yaml": f"packages: [app, libs/*]\n{settings}",
        ".npmrc": npmrc,
    }
    assert bool(imports_of(gather, files).of("app/m.ts")) == is_linked


def test_a_project_outside_the_workspace_gets_the_published_package(gather):
    files = workspace({}, "index.js", wanted="^2.0.0") | {"package.json": '{"workspaces": ["libs/*"]}'}
    assert imports_of(gather, files).packages("app/m.ts") == {"@acme/lib"}


def test_an_override_links_any_version(gather):
    files = workspace({}, "index.js", wanted="^1.0.0") | {
        "pnpm-workspace.yaml": "overrides: {'@acme/lib': 'workspace:*'}"
    }
    assert imports_of(gather, files).of("app/m.ts") == {"libs/lib/index.js"}


def test_a_fixture_with_the_name_of_a_dependency_is_not_linked(gather):
    files = {"package.json": "{}", "m.ts": importing("react"), "fixtures/react/package.json": '{"name": "react"}'}
    assert imports_of(gather, files | empty("fixtures/react/index.js")).packages("m.ts") == {"react"}


def test_two_members_of_one_name_tie(gather):
    files = workspace({}, "index.js") | {"libs/copy/package.json": '{"name": "@acme/lib"}', "libs/copy/index.js": ""}
    candidates = imports_of(gather, files).unresolved("app/m.ts", "candidates")
    assert candidates == {"@acme/lib": ["libs/copy/index.js", "libs/lib/index.js"]}


def test_the_module_format_chooses_the_condition(gather):
    files = workspace({"exports": {"import": "./a.mjs", "require": "./a.cjs"}}, "a.mjs", "a.cjs")
    files |= {"app/tsconfig.json": options(module="nodenext"), "app/m.mts": importing("@acme/lib")}
    graph = imports_of(gather, files)
    assert (graph.of("app/m.ts"), graph.of("app/m.mts")) == ({"libs/lib/a.cjs"}, {"libs/lib/a.mjs"})


def test_subpath_imports_and_self_reference(gather):
    manifest = {"name": "me", "exports": {"./a": "./src/a.js"}, "imports": {"#*": "./src/*.js", "#time": "ms"}}
    files = {"package.json": json.dumps(manifest), "m.js": importing("me/a", "#b", "#time")}
    graph = imports_of(gather, files | empty("src/a.js", "src/b.js"))
    assert (graph.of("m.js"), graph.packages("m.js")) == ({"src/a.js", "src/b.js"}, {"ms"})


@pytest.mark.parametrize(
    "alias",
    [
        "{ '@': fileURLToPath(new URL('./src', import.meta.url)) }",
        "{ '@': path.resolve(__dirname, 'src'), react: 'preact/compat' }",
        "{ '@': resolve('src') }",
        "[{ find: '@', replacement: '/src' }]",
    ],
)
def test_a_literal_alias_of_a_bundler(gather, alias):
    files = {
        "vite.config.js": f"export default {{ resolve: {{ alias: {alias} }} }}",
        "src/m.js": importing("@/a", "react"),
    }
    graph = imports_of(gather, files | empty("src/a.vue"))
    assert (graph.of("src/m.js"), graph.packages("src/m.js")) == ({"src/a.vue"}, {"react"})


def test_aliases_that_a_framework_would_generate(gather):
    files = {"package.json": '{"devDependencies": {"@sveltejs/kit": "2"}}', "src/m.ts": importing("$lib", "$app/state")}
    graph = imports_of(gather, files | empty("src/lib/index.ts"))
    assert (graph.of("src/m.ts"), graph.packages("src/m.ts")) == ({"src/lib/index.ts"}, {"@sveltejs/kit"})


def test_a_base_may_have_any_name(gather):
    files = {
        "shared/web.json": '{"compilerOptions": {"paths": {"~/*": ["${configDir}/src/*"]}}}',
        "app/tsconfig.json": '{"extends": "../shared/web"}',
        "app/m.ts": importing("~/a"),
    }
    assert imports_of(gather, files | empty("app/src/a.ts")).of("app/m.ts") == {"app/src/a.ts"}


def test_a_sveltekit_alias_is_a_path_without_a_dot(gather):
    files = {
        "package.json": "{}",
        "svelte.config.js": "export default { kit: { alias: { $ui: 'src/ui', 'data/*': 'src/data/*' } } }",
        "src/m.ts": importing("$ui/A.svelte", "data/b"),
    }
    targets = ("src/ui/A.svelte", "src/data/b.ts")
    assert imports_of(gather, files | empty(*targets)).of("src/m.ts") == set(targets)


def test_types_versions_redirect_a_subpath(gather):
    files = {
        "package.json": '{"workspaces": ["lib"]}',
        "lib/package.json": '{"name": "lib", "typesVersions": {"<4": {"*": ["old/*"]}, "*": {"*": ["code/*"]}}}',
        "m.ts": importing("lib/a"),
    }
    assert imports_of(gather, files | empty("lib/old/a.ts", "lib/code/a.ts")).of("m.ts") == {"lib/code/a.ts"}
