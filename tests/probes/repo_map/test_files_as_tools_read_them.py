"""Files that their own tools accept are read the same way, and what is passed over is a warning."""

import pytest

POM = """<?xml version="1.0" encoding="%s"?>%s
<project><groupId>shop</groupId><artifactId>%s</artifactId><version>1</version></project>"""


def dependencies(context, *fields):
    (manifest,) = context.raw("manifests")["manifests"]
    return [tuple(dependency[field] for field in ("name", *fields)) for dependency in manifest["dependencies"]]


@pytest.mark.parametrize(
    ("content", "name"),
    [
        ((POM % ("Shift_JIS", "", "表示")).encode("shift_jis"), "表示"),
        ((POM % ("ISO-8859-2", "", "łódź")).encode("iso-8859-2"), "łódź"),
        (POM % ("UTF-8", '<!DOCTYPE project [<!ENTITY oslash "&#248;">]>', "sm&oslash;r"), "smør"),
        (POM % ("UTF-8", "", "sm&oslash;r"), "smør"),
    ],
)
def test_a_pom_is_read_as_it_declares(gather, content, name):
    assert gather({"pom.xml": content}, "manifests").raw("manifests")["manifests"][0]["name"] == f"shop:{name}"


def test_toml_1_1(gather):
    text = '[package]\nname = "a"\n[dependencies]\nrand = {\n  version = "0.8", # why\n}\nlog = "0.4"\n'
    assert dependencies(gather({"Cargo.toml": text}, "manifests"), "constraint", "line") == [
        ("rand", "0.8", 4),
        ("log", "0.4", 7),
    ]


def test_a_gemfile_has_the_gems_of_those_that_it_includes(gather):
    files = {
        "Gemfile": 'group :test do\n  eval_gemfile "gemfiles/a.rb"\nend\neval_gemfile "Gemfile.own" if File.exist?("x")\n',
        "gemfiles/a.rb": 'gem "rspec"\neval_gemfile "../Gemfile"\n',
    }
    context = gather(files, "manifests")
    assert dependencies(context, "scope", "declared_in") == [("rspec", "test", "gemfiles/a.rb")]
    assert context.warnings("manifests") == []


def test_msbuilds_names_have_no_letter_case(gather):
    files = {
        "directory.packages.props": '<Project><ItemGroup><PACKAGEVERSION Include="a" Version="2"/></ItemGroup></Project>',
        "a.csproj": '<Project><ImportGroup><Import Project="Build\\More.Targets"/></ImportGroup></Project>',
        "build/more.targets": '<Project><ItemGroup><packagereference Include="A"/></ItemGroup></Project>',
    }
    assert dependencies(gather(files, "manifests"), "constraint") == [("A", "2")]


@pytest.mark.parametrize("line", ["a_b-1.0-py3-none-any.whl[x]", "w/a_b-1.0-py3-none-any.whl[x,y];os_name=='nt'"])
def test_a_wheel_may_have_extras(gather, line):
    assert dependencies(gather({"requirements.txt": line}, "manifests")) == [("a-b",)]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("Gemfile", 'eval_gemfile "lib/more.rb"'),
        ("Gemfile", 'Dir["plugins/*"].each { |file| eval_gemfile file }'),
        ("Gemfile", 'instance_eval(File.read("more"))'),
        ("a.csproj", '<Project><Import Project="$(Shared)/a.props"/></Project>'),
        ("a.csproj", '<Project><Target><ItemGroup><PackageReference Include="a"/></ItemGroup></Target></Project>'),
        ("build.sbt", 'libraryDependencies += "a" % "b" % "1"'),
        ("build.gradle", 'apply from: "https://example.com/more.gradle"'),
        ("build.gradle", "dependencies { names.each { implementation it } }"),
        ("build.gradle.kts", 'dependencies.add("implementation", chosen)'),
        ("Package.swift", 'let package = Package(name: "a", dependencies: [.package(url: address)])'),
        ("setup.py", "from setuptools import setup\nsetup(name='a', **settings)"),
        ("setup.py", "from setuptools import setup\nsetup(name='a', install_requires=load())"),
        ("pyproject.toml", '[project]\nname = "a"\ndynamic = ["dependencies"]'),
    ],
)
def test_a_statement_that_could_add_a_dependency_is_a_warning(gather, path, text):
    assert [warned for _, warned, _ in gather({path: text}, "manifests").warnings("manifests")] == [path]


WORKLOAD = "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec: {containers: [{name: a, image: a}]}\n"


@pytest.mark.parametrize(
    ("probe", "path", "text"),
    [
        ("manifests", "Package.json", "{}"),
        ("manifests", "a/POM.xml", "<project/>"),
        ("manifests", "cargo.toml", '[package]\nname = "a"'),
        ("manifests", "Go.mod", "module a"),
        ("manifests", "gemfile", ""),
        ("manifests", "PyProject.toml", '[project]\nname = "a"'),
        ("manifests", "Build.gradle", ""),
        ("ownership", ".github/codeowners", "* @a"),
        ("ci", "jenkinsfile", "node { sh 'make' }"),
        ("ci", ".GitLab-ci.yml", "a: {script: [make]}"),
        ("deployment", "a/chart.yaml", "name: a\nversion: 1.0.0"),
        ("deployment", "a/Kustomization.yaml", "resources: [pod.yaml]"),
    ],
)
def test_a_name_in_another_letter_case_is_read_or_named(gather, probe, path, text):
    context = gather({path: text, "a/pod.yaml": WORKLOAD}, probe)
    assert context.status(probe)["status"] == "ran"
    assert ("letter_case", path, None) in context.warnings(probe) or path in str(context.raw(probe))


def test_terraforms_json_syntax_is_named_as_not_read(gather):
    context = gather({"main.tf.json": "{}"}, "deployment")
    assert context.warnings("deployment") == [("unsupported_format", "main.tf.json", None)]


def test_a_file_of_two_encodings_is_read_with_a_warning_at_the_stray_byte(gather):
    context = gather({"CODEOWNERS": "/menu @a # café\n".encode() + b"# Ren\xe9\n", "menu": ""}, "ownership")
    assert {"owners": ["@a"], "files": ["menu"]} in context.raw("ownership")["files"]
    assert context.warnings("ownership") == [("mixed_encoding", "CODEOWNERS", 2)]


@pytest.mark.parametrize(
    "command", ["echo 'use <<END' > a", 'echo "a <<END"', "echo 'a'' <<END'", 'echo "$(echo "a <<END")"']
)
def test_a_quoted_marker_starts_no_heredoc(gather, command):
    context = gather({"Dockerfile": f"FROM a\nRUN {command}\nUSER app\n"}, "dockerfile")
    assert context.raw("dockerfile")["dockerfiles"][0]["stages"][0]["user"] == "app"
