import pytest

from tests.support.manifests import LOCKED_PROJECTS, package_json

PYTEST = '[project]\nname = "a"\ndependencies = ["pytest"]\n'
POM = "<project><groupId>g</groupId><artifactId>{}</artifactId><version>1</version>{}</project>"


def projects(gather, files):
    return gather(files, "build_system").raw("build_system")["projects"]


def test_each_tool_with_its_version_and_commands(gather):
    cases = {
        "pnpm": {"package.json": package_json(packageManager="pnpm@9.1.0", scripts={"build": "b", "test:unit": "t"})},
        "npm": {"package.json": package_json("a", scripts={"test": 'echo "Error: no test specified" && exit 1'})},
        "pip": {"requirements.txt": "django\n", "manage.py": ""},
        "uv": {"pyproject.toml": PYTEST + '[tool.uv]\nrequired-version = "0.5"\n'},
        "hatch": {"pyproject.toml": PYTEST + "[tool.hatch.envs.default]\n"},
        "go": {"go.mod": "module m\ntoolchain go1.22.5\n"},
        "cargo": {"Cargo.toml": '[package]\nname = "a"\n', "rust-toolchain.toml": '[toolchain]\nchannel = "1.80"\n'},
        "maven": {
            "pom.xml": POM.format("a", ""),
            "mvnw": "",
            ".mvn/wrapper/maven-wrapper.properties": "distributionUrl=https://example.com/apache-maven-3.9.6-bin.zip\n",
        },
        "gradle": {
            "build.gradle": "",
            "gradle/wrapper/gradle-wrapper.properties": "distributionUrl=https\\://example.com/gradle-8.5-all.zip\n",
        },
        "sbt": {"build.sbt": "", "project/build.properties": "sbt.version=1.9.9\n", "core/build.sbt": ""},
        "bazel": {"MODULE.bazel": "", ".bazelversion": "8.1.0\n"},
        "pants": {"pants.toml": '[GLOBAL]\npants_version = "2.20.0"\n', "BUILD": "not starlark ("},
        "cmake": {"CMakeLists.txt": "cmake_minimum_required(VERSION 3.20)\n", "t/CMakeLists.txt": "add_test(a)\n"},
        "meson": {"meson.build": "project('a', meson_version: '>=1.1')\n# test('a')\n"},
        "ninja": {"build.ninja": "build check: phony a\n"},
        "make": {"Makefile": "CC := cc\napp: a.o\n\tcc: a.o\ncheck: app\n"},
        "rake": {"Rakefile": "namespace :db do\n  task :build\nend\ntask test: :x\n"},
        "dotnet": {
            "My App.csproj": '<Project Sdk="Microsoft.NET.Sdk"/>',
            "global.json": '{"sdk": {"version": "8.0.1"}}',
        },
        "msbuild": {"a.vcxproj": ""},
        "bundler": {"Gemfile": "gem 'rspec'\n"},
        "composer": {"composer.json": '{"require-dev": {"phpunit/phpunit": "*"}}'},
        "swiftpm": {"Package.swift": ""},
    }
    files = {f"{tool}/{name}": text for tool, case in cases.items() for name, text in case.items()}
    found = projects(gather, files)
    assert [(each["path"], each["tool"]) for each in found] == [(tool, tool) for tool in sorted(cases)]
    assert {
        each["tool"]: (
            each["pin"] and each["pin"]["version"],
            each["commands"].get("build"),
            each["commands"].get("test"),
        )
        for each in found
    } == {
        "pnpm": ("9.1.0", "pnpm run build", "pnpm run test:unit"),
        "npm": (None, None, None),
        "pip": (None, None, "python manage.py test"),
        "uv": ("0.5", None, "uv run pytest"),
        "hatch": (None, "hatch build", "hatch run pytest"),
        "go": ("1.22.5", "go build ./...", "go test ./..."),
        "cargo": ("1.80", "cargo build", "cargo test"),
        "maven": ("3.9.6", "./mvnw package", "./mvnw test"),
        "gradle": ("8.5", "gradle build", "gradle test"),
        "sbt": ("1.9.9", "sbt package", "sbt test"),
        "bazel": ("8.1.0", "bazel build //...", "bazel test //..."),
        "pants": ("2.20.0", "pants package ::", "pants test ::"),
        "cmake": (">=3.20", "cmake -S . -B build && cmake --build build", "ctest --test-dir build"),
        "meson": (">=1.1", "meson setup build && meson compile -C build", None),
        "ninja": (None, "ninja", "ninja check"),
        "make": (None, "make", "make check"),
        "rake": (None, None, "rake test"),
        "dotnet": ("8.0.1", "dotnet build 'My App.csproj'", None),
        "msbuild": (None, "msbuild -restore a.vcxproj", None),
        "bundler": (None, None, "bundle exec rspec"),
        "composer": (None, None, "vendor/bin/phpunit"),
        "swiftpm": (None, "swift build", "swift test"),
    }


def test_the_lockfile_tells_the_tool(gather):
    files = {f"{kind}/{name}": text for kind, case in LOCKED_PROJECTS.items() for name, text in case.items()}
    found = {each["path"]: (each["tool"], each["commands"].get("install")) for each in projects(gather, files)}
    assert found["npm-3"] == ("npm", "npm ci")
    assert found["yarn-berry"] == ("yarn-berry", "yarn install --immutable")
    assert found["pip-compile"] == ("pip", "pip install -r requirements.txt")
    assert all(found[tool][0] == tool for tool in ("yarn-classic", "bun", "poetry", "pdm", "uv", "pipenv"))


@pytest.mark.parametrize(("more", "tool"), [("a.py", "pip"), ("a.ts", "npm"), ("a.c", "make"), ("WORKSPACE", "bazel")])
def test_the_main_language_picks_the_root_tool(gather, more, tool):
    files = {"package.json": package_json("a"), "requirements.txt": "a\n", "Makefile": "all:\n", more: ""}
    summary = gather(files, "build_system").yaml["build_system"]
    assert summary["tool"] == tool and len(summary["projects"]) == summary["project_count"] - 1


def test_runtimes_come_from_the_nearest_pin_and_then_the_manifest(gather):
    files = {
        ".tool-versions": "nodejs 18.0.0 # old\npython 3.12.1\n",
        "web/.nvmrc": "v20.11.0\n",
        "web/package.json": package_json("web", engines={"node": ">=20", "vscode": "1"}),
        "api/requirements.txt": "",
    }
    assert [[(pin["version"], pin["file"]) for pin in each["runtimes"]] for each in projects(gather, files)] == [
        [("3.12.1", ".tool-versions")],
        [("20.11.0", "web/.nvmrc"), (">=20", "web/package.json")],
    ]


def test_members_are_built_through_their_workspace(gather):
    files = {
        "pom.xml": POM.format("root", "<packaging>pom</packaging><modules><module>api</module></modules>"),
        "api/pom.xml": POM.format("api", "<packaging>war</packaging>"),
        "mvnw": "",
        "go/go.work": "use ./tool\n",
        "go/tool/go.mod": "module example.com/tool/v2\n",
        "go/tool/main.go": "",
        "go/tool/cmd/helper/main.go": "",
    }
    assert [(each["commands"]["test"], each["artifacts"]) for each in projects(gather, files)] == [
        ("./mvnw test", []),
        ("../mvnw -f .. -pl api -am test", ["target/api-1.war"]),
        ("go test ./tool/...", []),
        ("go test ./...", ["helper", "tool"]),
    ]


def test_bazel_modules_and_targets(gather):
    build = """\
COMMON = ["//lib"]
cc_binary(
    name = "app",
    srcs = ["a.cc"] + glob(["*.h"], exclude = ["x.h"]),
    deps = COMMON + select({"@platforms//os:linux": [":a_test"], "//conditions:default": ["@dep//x:y"]}),
)
[cc_test(name = each + "_test") for each in ["a"]]
"""
    files = {
        "MODULE.bazel": 'module(name = "m", version = "1")\nbazel_dep(name = "d", version = "2", dev_dependency = True)\n',
        "app/BUILD.bazel": build,
        "app/BUILD": 'cc_library(name = "shadowed")\n',
        "lib/BUILD": "cc_library(name = 'lib')",
        **dict.fromkeys(["app/a.cc", "app/a.h", "app/x.h"], ""),
    }
    context = gather(files, "build_system")
    facts = context.raw("build_system")
    assert facts["bazel_modules"][0]["dependencies"] == [{"name": "d", "version": "2", "dev": True, "line": 2}]
    assert [
        (each["label"], each["kind"], each["line"], each["srcs"], each["deps"]) for each in facts["bazel_targets"]
    ] == [
        (
            "//app:app",
            "cc_binary",
            2,
            ["a.cc", "a.h"],
            ["//app:a_test", "//lib:lib", "@dep//x:y", "@platforms//os:linux"],
        ),
        ("//app:a_test", "cc_test", 7, [], []),
        ("//lib:lib", "cc_library", 1, [], []),
    ]
    assert context.yaml["build_system"]["artifacts"] == ["bazel-bin/app/app"]


def test_a_broken_manifest_is_not_taken_for_having_no_build(gather):
    context = gather({"package.json": "{"}, "build_system")
    assert context.warnings("build_system") == [("incomplete_input", "package.json", None)]
