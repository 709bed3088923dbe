import json

import pytest

from codegenie.query import AmbiguousSubject, Package, Trusted, UnknownSubject


def workspace(**dependencies):
    manifests = {
        f"p/{name}/package.json": json.dumps(
            {"name": name, "version": "1.0.0", "dependencies": dict.fromkeys(used, "*")}
        )
        for name, used in dependencies.items()
    }
    return {"package.json": '{"name": "root", "workspaces": ["p/*"]}', **manifests}


def depths(answer):
    return {result.package: result.depth for result in answer.results}


def test_consumers_and_producers_follow_a_cycle_once(ask):
    context = ask(workspace(a=["b", "chalk"], b=["c"], c=["a"], d=["a"]), "dep_graph")
    assert context.consumers("b").results == [Package("a", "p/a", 1, ["runtime"])]
    assert depths(context.consumers("b", depth=0)) == {"a": 1, "c": 2, "d": 2}
    assert depths(context.producers("d", depth=2)) == {"a": 1, "b": 2}
    assert depths(context.consumers("chalk", depth=2)) == {"a": 1, "c": 2, "d": 2}
    assert context.producers("p/d/").confidence == Trusted()
    with pytest.raises(UnknownSubject, match="third party"):
        context.producers("chalk")
    with pytest.raises(UnknownSubject, match="did you mean chalk"):
        context.consumers("chlak")


def test_a_python_name_is_normalized(ask):
    context = ask({"pyproject.toml": "[project]\nname = 'My_App'\ndependencies = ['Ruamel.YAML']\n"}, "dep_graph")
    assert depths(context.consumers("ruamel_yaml")) == {"my-app": 1}
    assert context.producers("My.App").results == []


def test_a_name_that_two_packages_have_needs_its_folder(ask):
    context = ask({"a/package.json": '{"name": "app"}', "b/package.json": '{"name": "app"}'}, "dep_graph")
    with pytest.raises(AmbiguousSubject) as error:
        context.producers("app")
    assert [context.producers(folder).total for folder in error.value.candidates] == [0, 0]


def test_a_package_that_only_a_lockfile_has_is_not_called_unused(ask):
    lock = {"lockfileVersion": 3, "packages": {"": {"name": "app"}, "node_modules/minimist": {"version": "1.2.0"}}}
    answer = ask({"package.json": '{"name": "app"}', "package-lock.json": json.dumps(lock)}, "dep_graph").consumers(
        "minimist"
    )
    assert answer.results == [] and "package-lock.json" in answer.confidence.reason


def test_a_broken_manifest_could_hide_a_consumer(ask):
    context = ask(workspace(a=[], b=["a"]) | {"p/c/package.json": "{"}, "dep_graph")
    assert depths(context.consumers("a")) == {"b": 1}
    assert "p/c/package.json" in context.consumers("a").confidence.reason
