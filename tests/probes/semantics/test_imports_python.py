import pytest

from tests.support.imports import empty, imports_of
from tests.support.repository import as_people_save_it

PACKAGE = empty("p/__init__.py", *(f"p/{name}.py" for name in "abcdef"), "p/no.py")


def test_statements_in_every_layout(gather):
    code = '''"""Say:
import p.no
"""
from p import (  # (not no)
    a as no,
    b,
)
import os, p.c as c; from \\
    p.d import *
# note: import (no
try: from . import e
except ImportError: pass
text = """
from p import no
"""
def broken(:
    from .f import name
'''
    variants = as_people_save_it(code)
    graph = imports_of(gather, PACKAGE | {f"p/{name}.py": saved for name, saved in variants.items()})
    expected = {"p/a.py": 4, "p/b.py": 4, "p/c.py": 8, "p/d.py": 8, "p/e.py": 11, "p/f.py": 17}
    assert {name: graph.lines(f"p/{name}.py") for name in variants} == dict.fromkeys(variants, expected)


def test_kinds(gather):
    code = """
if t.TYPE_CHECKING:
    if new:
        import p.a
else:
    import p.b
if not TYPE_CHECKING:
    import p.c
importlib.import_module(".d", package=__package__)
__import__("p.e")
import_module(f"{__package__}.f")
registry.import_module("p.no")
"""
    kinds = imports_of(gather, PACKAGE | {"p/m.py": code}).kinds("p/m.py")
    assert [kinds.pop(f"p/{name}.py") for name in "abcdef"] == [
        "type",
        "value",
        "value",
        "dynamic",
        "dynamic",
        "dynamic",
    ]
    assert not kinds


def test_a_computed_import_says_what_it_could_reach(gather):
    code = 'import_module(name)\nimport_module(f"p.backends.db_{a}")\nimport_module("." + a, __name__)\nimport_module("xml.%s" % a)\n'
    files = {"s/pyproject.toml": "", "s/p/__init__.py": code, "s/p/backends/db_a.py": ""}
    prefixes = imports_of(gather, files).unresolved("s/p/__init__.py", "prefix")
    assert prefixes == {"*": "s/", "p.backends.db_*": "s/p/backends/db_", ".*": "s/p/", "xml.*": None}


def test_what_is_missing_from_our_package_is_not_a_third_party(gather):
    graph = imports_of(
        gather, PACKAGE | {"p/m.py": "import p.gone\nfrom .made_pb2 import A\nfrom .... import a\nimport yaml.nodes\n"}
    )
    assert graph.unresolved("p/m.py") == {
        "p.gone": "not_found",
        ".made_pb2": "not_found",
        "....a": "outside_repository",
    }
    assert graph.packages("p/m.py") == {"yaml"}


def test_a_script_sees_its_neighbours_but_a_package_module_does_not(gather):
    files = {
        "tools/run.py": "import queue, util\n",
        "main.py": "import app.jobs\n",
        "app/jobs.py": "import queue\n",
        "app/celery.py": "import celery\n",
    }
    graph = imports_of(gather, files | empty("tools/queue.py", "tools/util.py", "app/queue.py"))
    assert graph.of("tools/run.py") == {"tools/queue.py", "tools/util.py"}
    assert (graph.packages("app/jobs.py", standard=True), graph.packages("app/celery.py")) == ({"queue"}, {"celery"})


def test_a_package_in_a_namespace_does_not_capture_the_library_that_it_wraps(gather):
    files = {"src/acme/redis/__init__.py": "import redis.client, acme.redis.keys\n", "src/acme/redis/keys.py": ""}
    assert imports_of(gather, files).packages("src/acme/redis/__init__.py") == {"redis"}


def test_a_test_folder_that_is_both_a_package_and_on_the_path(gather):
    files = {"run.py": "import tests.settings\n", "tests/shop/test_a.py": "from shop.util import a\n"}
    graph = imports_of(gather, files | empty("tests/settings.py", "tests/shop/__init__.py", "tests/shop/util.py"))
    assert graph.of("tests/shop/test_a.py") == {"tests/shop/util.py"}


def test_a_folder_of_scripts_does_not_hide_the_library_of_its_name(gather):
    graph = imports_of(gather, {"m.py": "import docker\nfrom docker.errors import NotFound\n", "docker/build.py": ""})
    assert (graph.of("m.py"), graph.packages("m.py"), graph.unresolved("m.py")) == (set(), {"docker"}, {})


@pytest.mark.parametrize(
    ("name", "settings", "folder"),
    [
        ("pyproject.toml", '[tool.setuptools]\npackage-dir = {"" = "code"}', "code/p"),
        ("pyproject.toml", '[tool.setuptools.package-dir]\np = "code"', "code"),
        ("pyproject.toml", '[tool.poetry]\npackages = [{include = "p", from = "code"}]', "code/p"),
        ("pyproject.toml", '[tool.hatch.build.targets.wheel]\npackages = ["code/p"]', "code/p"),
        ("pytest.ini", "[pytest]\npythonpath = . code\n", "code/p"),
        ("setup.cfg", "[options]\npackage_dir =\n    =code\n", "code/p"),
        ("setup.py", "setup(package_dir={'': 'code'})", "code/p"),
        ("README", "", "src/p"),
    ],
)
def test_source_roots(gather, name, settings, folder):
    files = {name: settings, "tests/test_a.py": "from p import a\n"} | empty(f"{folder}/__init__.py", f"{folder}/a.py")
    assert imports_of(gather, files).of("tests/test_a.py") == {f"{folder}/a.py"}


def project(name, *dependencies):
    return {f"{name}/pyproject.toml": f'[project]\nname = "{name}"\ndependencies = {list(dependencies)}\n'}


def test_other_projects_tie_unless_one_is_a_dependency(gather):
    files = project("one") | project("two") | project("free") | project("bound", "Two>=1", "redis")
    files |= empty("one/shared/__init__.py", "two/shared/__init__.py", "one/redis/__init__.py")
    graph = imports_of(gather, files | {"free/m.py": "import shared\n", "bound/m.py": "import shared, redis\n"})
    assert graph.unresolved("free/m.py", "candidates") == {
        "shared": ["one/shared/__init__.py", "two/shared/__init__.py"]
    }
    assert (graph.of("bound/m.py"), graph.packages("bound/m.py")) == ({"two/shared/__init__.py"}, {"redis"})


def test_a_project_does_not_borrow_from_another_package_of_its_name(gather):
    files = project("one") | project("two") | empty("one/app/__init__.py", "two/app/__init__.py", "two/app/a.py")
    assert imports_of(gather, files | {"one/app/m.py": "import app.a\n"}).unresolved("one/app/m.py") == {
        "app.a": "not_found"
    }


def test_a_package_off_the_import_path_is_only_a_candidate(gather):
    graph = imports_of(
        gather, {"jobs/m.py": "import common.a\n"} | empty("libs/common/__init__.py", "libs/common/a.py")
    )
    assert graph.unresolved("jobs/m.py", "candidates") == {"common.a": ["libs/common/a.py"]}


def test_sources_come_before_stubs(gather):
    files = PACKAGE | empty("p/a.pyi", "p/fast.pyx", "p/native.pyi") | {"p/m.py": "from . import a, fast, native\n"}
    assert imports_of(gather, files).of("p/m.py") == {"p/a.py", "p/fast.pyx", "p/native.pyi"}


def test_import_module_under_another_name(gather):
    code = "import importlib as il\nfrom importlib import import_module as load\nil.import_module('a')\nload('b')\nx.load('c')\n"
    graph = imports_of(gather, {"m.py": code} | empty("a.py", "b.py", "c.py"))
    assert graph.kinds("m.py") == {"a.py": "dynamic", "b.py": "dynamic"}


@pytest.mark.parametrize(
    "settings",
    [
        {"lib/setup.py": "setup(name='lib', package_dir={'': 'code', 'extra': 'other/place'})"},
        {"lib/setup.cfg": "[metadata]\nname = lib\n[options]\npackage_dir =\n  extra = other/place\n  = code\n"},
    ],
)
def test_a_package_whose_folder_has_another_name(gather, settings):
    modules = ("lib/code/core/a.py", "lib/other/place/b.py")
    users = dict.fromkeys(("lib/tests/test_a.py", "app/m.py"), "import core.a, extra.b\n")
    graph = imports_of(gather, settings | users | empty(*modules))
    assert graph.of("lib/tests/test_a.py") == graph.of("app/m.py") == set(modules)


def test_a_requirement_by_path_chooses_among_projects(gather):
    files = {"app/requirements.txt": "-e ../one[fast]\n", "app/m.py": "import common\n"}
    files |= {f"{name}/pyproject.toml": f"[project]\nname = '{name}'\n" for name in ("one", "two")}
    graph = imports_of(gather, files | empty("one/common/__init__.py", "two/common/__init__.py"))
    assert graph.of("app/m.py") == {"one/common/__init__.py"}
