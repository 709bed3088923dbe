import pytest

from tests.support.imports import imports_of


def test_an_import_leads_to_the_files_that_are_compiled_into_the_package(gather):
    files = {
        "go.mod": "module shop\nrequire example.com/kit/v2 v2.0.0\n",
        "main.go": '/* import "shop/no" */\npackage main\nimport ( . `shop/cart`; "net/http"\n// "shop/no"\n"shop/gone" )\n'
        'var s = `\nimport "shop/no"\n`\nimport kit "example.com/kit/v2/log"\n',
        "cart/a.go": "package cart\n",
        "cart/a_linux.go": "//go:build linux\n\npackage cart\n",
        "cart/a_test.go": "package cart\n",
        "cart/generate.go": "//go:build generate\n\npackage main\n",
        "cart/old.go": "//go:build ignore\n\npackage cart\n",
        "no/no.go": "package no\n",
    }
    graph = imports_of(gather, files)
    assert graph.lines("main.go") == {"cart/a.go": 3, "cart/a_linux.go": 3}
    assert (graph.packages("main.go"), graph.packages("main.go", standard=True)) == (
        {"example.com/kit/v2"},
        {"net/http"},
    )
    assert graph.unresolved("main.go") == {"shop/gone": "not_found"}


@pytest.mark.parametrize(
    ("settings", "work", "expected"),
    [
        ("", "", set()),
        ("replace example.com/lib => ../lib", "", {"lib/x/x.go"}),
        ("replace (\n example.com/lib v1.0.0 => ../fork\n)", "", {"fork/x/x.go"}),
        ("replace example.com/lib => example.com/other v1.0.0", "", set()),
        ("", "use (\n ./app\n ./lib\n)", {"lib/x/x.go"}),
        ("replace example.com/lib => ../lib", "use ./app\nreplace example.com/lib => ./fork", {"fork/x/x.go"}),
    ],
)
def test_a_required_module_is_ours_only_through_replace_or_a_workspace(gather, settings, work, expected):
    files = {
        "go.work": work,
        "app/go.mod": f"module example.com/app\nrequire example.com/lib v1.0.0\n{settings}\n",
        "app/m.go": 'package main\nimport "example.com/lib/x"\n',
        **dict.fromkeys(("lib/go.mod", "fork/go.mod"), "module example.com/lib\n"),
        **dict.fromkeys(("lib/x/x.go", "fork/x/x.go"), "package x\n"),
    }
    graph = imports_of(gather, files)
    assert (graph.of("app/m.go"), graph.packages("app/m.go")) == (expected, set() if expected else {"example.com/lib"})


def test_a_nested_module_is_not_part_of_the_outer_one(gather):
    files = {
        "go.mod": "module example.com/a\nrequire example.com/a/sdk v1.0.0\n",
        "m.go": 'package a\nimport "example.com/a/sdk"\n',
        "sdk/go.mod": "module example.com/a/sdk\n",
        "sdk/s.go": "package sdk\n",
    }
    assert imports_of(gather, files).packages("m.go") == {"example.com/a/sdk"}
