import pytest

from tests.support.manifests import by_path, dependencies, lock_state, package_json
from tests.support.repository import fake_secret


def test_node_specifiers(gather):
    written = {
        "plain": "^1",
        "nick": "npm:@acme/real@^2",
        "ranged": "npm:^3",
        "local": "file:./lib",
        "packed": "file:a.tgz",
        "hub": "acme/hub#v1",
        "//": "a comment",
        "broken": 7,
    }
    files = {"package.json": package_json("app", dependencies=written), "lib/package.json": package_json("@acme/lib")}
    context = gather(files, "manifests")
    assert dependencies(context, "package.json", "name", "constraint", "source", "folder", "line") == [
        ("plain", "^1", "registry", None, 5),
        ("@acme/real", "^2", "registry", None, 6),
        ("ranged", "^3", "registry", None, 7),
        ("@acme/lib", "file:./lib", "path", "lib", 8),
        ("packed", "file:a.tgz", "url", None, 9),
        ("hub", "acme/hub#v1", "git", None, 10),
    ]
    assert context.warnings("manifests") == [("parse_error", "package.json", 12)]


def test_pnpm_catalogs_overrides_and_excluded_members(gather):
    lock = """lockfileVersion: '9.0'
catalogs: {default: {a: {specifier: ^1}}, old: {b: {specifier: ^1}}}
importers:
  apps/web:
    dependencies:
      a: {specifier: 'catalog:'}
      b: {specifier: 'catalog:old'}
      c: {specifier: 9.0.0}
"""
    files = {
        "pnpm-workspace.yaml": "packages: ['./apps/**', '!**/fixtures/*']\ncatalog: {a: ^1}\n"
        "catalogs: {old: {b: 'npm:real@^2'}}\noverrides: {'c@<9': 9.0.0}\n",
        "pnpm-lock.yaml": lock,
        "apps/web/package.json": package_json(dependencies={"a": "catalog:", "b": "catalog:old", "c": "^8"}),
        "apps/web/fixtures/x/package.json": package_json(dependencies={"a": "catalog:"}),
    }
    context = gather(files, "manifests")
    assert dependencies(context, "apps/web/package.json", "name", "constraint") == [
        ("a", "^1"),
        ("real", "^2"),
        ("c", "^8"),
    ]
    assert lock_state(context, "apps/web/package.json") == ["b"]
    assert context.raw("manifests")["workspaces"][0]["members"] == ["apps/web"]
    assert context.warnings("manifests") == [("unresolved_reference", "apps/web/fixtures/x/package.json", 5)]


@pytest.mark.parametrize(
    ("fields", "others", "manager", "version"),
    [
        ({"packageManager": "pnpm@9.1.0+sha224.ab"}, {"package-lock.json": "{}"}, "pnpm", "9.1.0"),
        ({"packageManager": "yarn@1.22.22"}, {}, "yarn-classic", "1.22.22"),
        ({"packageManager": "yarn@10.0.0"}, {}, "yarn-berry", "10.0.0"),
        ({"devEngines": {"packageManager": {"name": "bun"}}}, {}, "bun", None),
        ({}, {".yarnrc.yml": "", "yarn.lock": ""}, "yarn-berry", None),
        ({}, {}, "npm", None),
    ],
)
def test_the_node_manager(gather, fields, others, manager, version):
    manifest = by_path(gather({"package.json": package_json(**fields), **others}, "manifests"))["package.json"]
    assert (manifest["manager"], manifest["manager_version"]) == (manager, version)


def test_a_secret_in_an_address_is_not_written(gather):
    secret = fake_secret(length=20)
    address = f"git+https://ci:{secret}@example.com/a.git"
    files = {
        "package.json": package_json(dependencies={"a": address}),
        "package-lock.json": f'{{"dependencies": {{"a": {{"version": "{address}"}}}}}}',
        "requirements.txt": f"a @ {address}\n",
    }
    context = gather(files, "manifests", "dep_graph")
    assert len(context.raw("dep_graph")["external"]) == 2 and not context.holds(secret)


def test_requirements(gather):
    text = """\
--index-url https://example.com/simple
-c constraints.txt
-r ../shared/pins.txt
-r gone.txt
A.B_c[x, y] >= 1.0, <2 ; os_name == "nt"  # why
hashed==1 \\
    --hash=sha256:00
-e git+https://example.com/r.git@v1#egg=From_Git
named @ https://example.com/n.zip#sha1=00 ; os_name == "nt"
-e ../lib[extra]
./wheels/some_thing-1.0-py3-none-any.whl
not a requirement
"""
    files = {
        "app/requirements-dev.txt": text,
        "shared/pins.txt": "-r ../app/requirements-dev.txt\nbase\n",
        "lib/setup.cfg": "[metadata]\nname = The_Lib\n",
        "notes.txt": "prose",
    }
    context = gather(files, "manifests")
    assert list(by_path(context)) == ["app/requirements-dev.txt", "lib/setup.cfg"]
    assert dependencies(context, "app/requirements-dev.txt", "name", "source", "scope", "line") == [
        ("a-b-c", "registry", "dev", 5),
        ("hashed", "registry", "dev", 6),
        ("from-git", "git", "dev", 8),
        ("named", "url", "dev", 9),
        ("the-lib", "path", "dev", 10),
        ("some-thing", "url", "dev", 11),
        ("base", "registry", "runtime", 2),
    ]
    assert dependencies(context, "app/requirements-dev.txt", "constraint", "condition")[0] == (
        ">= 1.0, <2",
        'os_name == "nt"',
    )
    assert [(code, line) for code, _, line in context.warnings("manifests")] == [
        ("undeclared_input", 4),
        ("parse_error", 12),
    ]


def test_compiled_requirements_tell_indirect_packages(gather):
    text = "a==1\n    # via -r requirements.in\nb==1 \\\n  --hash=x\n    # via\n    #   a\nc==1\n    # via app (pyproject.toml)\n"
    context = gather({"requirements.txt": text}, "manifests")
    assert dependencies(context, "requirements.txt", "name", "indirect") == [("a", False), ("b", True), ("c", False)]


def test_pyproject_tables(gather):
    text = """\
[build-system]
requires = ["poetry-core"]
[project]
name = "App"
dependencies = [
  "first (>=1,<2)",
  "lib",
]
[project.optional-dependencies]
all = ["app[cli]", "rich"]
[dependency-groups]
tests = ["pytest", {include-group = "x"}]
[tool.poetry.dependencies]
python = "^3.11"
lib = {path = "lib"}
two = [{version = "<2", python = "<3.9"}, {version = "^2", optional = true}]
[tool.poetry.group.docs.dependencies]
mkdocs = "*"
"""
    context = gather({"pyproject.toml": text}, "manifests")
    assert dependencies(context, "pyproject.toml", "name", "constraint", "scope", "folder", "line") == [
        ("first", ">=1,<2", "runtime", None, 6),
        ("lib", "", "runtime", "lib", 7),
        ("rich", "", "optional", None, 10),
        ("pytest", "", "test", None, 12),
        ("poetry-core", "", "build", None, 2),
        ("two", "<2", "runtime", None, 16),
        ("two", "^2", "optional", None, 16),
        ("mkdocs", "*", "dev", None, 18),
    ]
    assert by_path(context)["pyproject.toml"]["engines"] == {"python": "^3.11"}


def test_dynamic_dependencies_are_read_from_their_file_or_said_to_be_unknown(gather):
    project = '[project]\nname = "a"\ndynamic = ["dependencies"]\n'
    files = {
        "a/pyproject.toml": project + '[tool.setuptools.dynamic]\ndependencies = {file = "deps.txt"}\n',
        "a/deps.txt": "left\n",
        "b/pyproject.toml": project,
    }
    context = gather(files, "manifests")
    assert dependencies(context, "a/pyproject.toml", "name", "declared_in") == [("left", "a/deps.txt")]
    assert context.warnings("manifests") == [("not_static", "b/pyproject.toml", 3)]


def test_setuptools_files(gather):
    script = """\
import setuptools
BASE = ["left>=1"]
TESTS = ["pytest"]
TESTS.append(more())
setuptools.setup(name="App", version=find_version(), install_requires=BASE + ["right"],
    extras_require={"x": "extra<2"}, tests_require=TESTS)
"""
    files = {
        "a/setup.py": script,
        "b/setup.cfg": "[metadata]\nname = b\nversion = attr: b.V\n[options]\ninstall_requires =\n  left>=1  # 100%\n"
        "[options.extras_require]\nx = one; two\n",
        "c/setup.py": "def setup(): ...\nsetup()\n",
        "c/setup.cfg": "[flake8]\nmax-line-length = 99\n",
    }
    context = gather(files, "manifests")
    assert [(each["name"], each["version"]) for each in by_path(context).values()] == [("app", None), ("b", None)]
    assert dependencies(context, "a/setup.py") == [
        ("left", ">=1", "runtime"),
        ("right", "", "runtime"),
        ("pytest", "", "test"),
        ("extra", "<2", "optional"),
    ]
    assert dependencies(context, "b/setup.cfg") == [
        ("left", ">=1", "runtime"),
        ("one", "", "optional"),
        ("two", "", "optional"),
    ]
    assert context.warnings("manifests") == [("not_static", "a/setup.py", 6)]


def test_requirements_in_a_subfolder_and_a_standard_lockfile_are_read(gather):
    files = {
        "api/requirements/web/base.txt": "Flask==3.0\n",
        "docs/requirements/billing/goals.txt": "Invoices\n",
        "api/pylock.toml": 'lock-version = "1.0"\n[[packages]]\nname = "flask"\nversion = "3.0"\n',
    }
    facts = gather(files, "manifests").raw("manifests")
    assert [(each["folder"], each["dependencies"][0]["name"]) for each in facts["manifests"]] == [("api", "flask")]
    assert [(each["name"], each["version"]) for each in facts["lockfiles"][0]["packages"]] == [("flask", "3.0")]
