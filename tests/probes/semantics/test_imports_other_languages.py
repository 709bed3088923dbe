import json

from tests.support.imports import empty, imports_of


def test_an_include_is_looked_for_as_the_build_would(gather):
    code = """\
#include "own.h"
#include <cmake/a.h>
#include "bazel.h"
#include "commanded.h"
#include "only/deep.h"
#include "twice.h"
#include <time.h>
#include <zlib/zlib.h>
#define CONFIG "config.inc"
#  include CONFIG
/* #include "no.h"
#include "no.h" */
const char *text = R"(
#include "no.h"
)";
"""
    commands = [{"directory": "/home/ci/checkout/build", "command": "cc -I../gen/api -isystem /usr/include m.c"}]
    files = {
        "app/m.c": code,
        "CMakeLists.txt": "target_include_directories(app PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/one>)",
        "lib/BUILD": 'cc_library(name = "a", includes = ["public"])',
        "compile_commands.json": json.dumps(commands),
    }
    found = [
        "app/own.h",
        "one/cmake/a.h",
        "lib/public/bazel.h",
        "gen/api/commanded.h",
        "x/only/deep.h",
        "app/config.inc",
    ]
    decoys = [
        "one/own.h",
        "x/cmake/a.h",
        "x/bazel.h",
        "x/commanded.h",
        "x/twice.h",
        "y/twice.h",
        "x/time.h",
        "app/no.h",
    ]
    graph = imports_of(gather, files | empty(*found, *decoys))
    assert graph.of("app/m.c") == set(found)
    assert graph.unresolved("app/m.c", "candidates") == {"twice.h": ["x/twice.h", "y/twice.h"]}
    assert (graph.packages("app/m.c"), graph.packages("app/m.c", standard=True)) == ({"zlib"}, {"time.h"})


def test_a_header_goes_with_the_files_that_define_what_it_declares(gather):
    files = {
        "api.h": "namespace n { int open(); class A { void f(); }; }\n",
        "open_posix.cc": '#include "api.h"\nnamespace n { int open() { return 1; } }\n',
        "a.cc": '#include "api.h"\nvoid n::A::f() {}\n',
        "user.cc": '#include "api.h"\nint use() { return n::open(); }\n',
    }
    assert [pair["path"] for pair in imports_of(gather, files).raw["implementations"]] == ["a.cc", "open_posix.cc"]


def test_csharp(gather):
    files = {
        "App.csproj": "<Project/>",
        "Usings.cs": "global using Shop.Tax;\n",
        "Vat.cs": "namespace Shop.Tax { class Vat {} static class Rounding { static int Round(this int n) => n; } }\n",
        "Text.cs": "namespace Shop.Text { static class Padding { static int Pad(this int n) => n; } }\n",
        "Outer.cs": "namespace Shop { class Money {} class CachedAttribute {} }\n",
        "Cart.More.cs": "namespace Shop.Sales { partial class Cart {} }\n",
        "Cart.cs": "using System.Linq;\nusing Serilog;\nusing Shop.Text;\nnamespace Shop.Sales;\n"
        "[Cached] partial class Cart { Vat vat; int F() => 1.Pad(); }\n",
    }
    graph = imports_of(gather, files)
    assert graph.of("Cart.cs") == {"Vat.cs", "Text.cs", "Outer.cs", "Cart.More.cs"}
    assert (graph.packages("Cart.cs"), graph.packages("Cart.cs", standard=True)) == ({"Serilog"}, {"System.Linq"})


def test_ruby(gather):
    files = {
        "Gemfile": "",
        "spec/cart_spec.rb": "require 'spec_helper'\nrequire 'shop/tax'\nrequire 'set'\nrequire 'rack/test'\n"
        "require File.expand_path('../support/a', __FILE__)\nrequire \"shop/plugins/#{name}\"\nShop::LineItem.new\n",
        "app/shop.rb": "module Shop; end\n",
        "app/shop/line_item.rb": "module Shop\n  class LineItem; end\nend\n",
        "app/shop/other.rb": "module Shop\n  class Other; end\nend\n",
    }
    required = ["spec/spec_helper.rb", "lib/shop/tax.rb", "spec/support/a.rb"]
    graph = imports_of(gather, files | empty(*required))
    assert graph.of("spec/cart_spec.rb") == {*required, "app/shop.rb", "app/shop/line_item.rb"}
    assert graph.packages("spec/cart_spec.rb") == {"rack"}
    assert graph.unresolved("spec/cart_spec.rb", "prefix") == {"shop/plugins/*": "lib/shop/plugins/"}


def test_generated_code_and_its_importers_lead_to_the_proto(gather):
    files = {
        "go.mod": "module m\n",
        "api/bank.proto": 'package bank;\noption go_package = "m/gen/bank;bank";\noption java_package = "org.bank";\n'
        'import "google/protobuf/any.proto";\n',
        "py/bank_pb2_grpc.py": "",
        "py/__init__.py": "",
        "a.py": "from py import bank_pb2\n",
        "a.ts": "import { Coin } from './gen/bank_pb.js'\n",
        "a.go": 'package m\nimport "m/gen/bank"\n',
        "a.cc": '#include "api/bank.grpc.pb.h"\n',
        "A.java": "import org.bank.Coin;\nclass A {}\n",
        "other.py": "import bank\n",
    }
    graph = imports_of(gather, files)
    users = {edge["from"] for edge in graph.raw["edges"] if edge["to"] == "api/bank.proto"}
    assert users == {"py/bank_pb2_grpc.py", "a.py", "a.ts", "a.go", "a.cc", "A.java"}
    assert graph.packages("api/bank.proto", standard=True) == {"google/protobuf"}


def test_starlark(gather):
    loads = 'load(":a.bzl", "a")\nload("//x:sub/b.bzl", "b")\nload("@kit//:c.bzl", "c")\nload("@rules_go//go:def.bzl", "d")\n'
    files = {"m/MODULE.bazel": 'module(name = "kit")\n', "m/app/BUILD": loads}
    graph = imports_of(gather, files | empty("m/app/a.bzl", "m/x/sub/b.bzl", "m/c.bzl"))
    assert (graph.of("m/app/BUILD"), graph.packages("m/app/BUILD")) == (
        {"m/app/a.bzl", "m/x/sub/b.bzl", "m/c.bzl"},
        {"rules_go"},
    )


def test_stylesheets(gather):
    code = """@use "sass:math";
@use "theme" as t;
@import 'parts/a', "@/b";
// @import "no";
@import "~bootstrap/scss/grid";
.a { composes: x from './c.module.css'; background: url(./dot.svg#id); content: "@import 'no'" }
"""
    files = {"tsconfig.json": '{"compilerOptions": {"paths": {"@/*": ["./lib/*"]}}}', "s/m.scss": code}
    files |= {"s/m.less": '@import (reference) "d";\n', "s/A.vue": '<style lang="scss">\n@use "theme";\n</style>\n'}
    found = ["s/theme/_index.scss", "s/parts/_a.scss", "lib/b.scss", "s/c.module.css", "s/dot.svg"]
    graph = imports_of(gather, files | empty(*found, "s/no.scss", "s/d.less"))
    assert (graph.of("s/m.scss"), graph.packages("s/m.scss")) == (set(found), {"bootstrap"})
    assert (graph.of("s/m.less"), graph.lines("s/A.vue")) == ({"s/d.less"}, {"s/theme/_index.scss": 2})


def test_globs_addresses_and_import_maps(gather):
    code = """import { a } from 'util/a.ts'; import 'chalk'
import.meta.glob(['./pages/**/*.{ts,vue}', '/root/p-*.ts']); require.context('./icons', false)
new Worker(new URL('w.js', import.meta.url)); new URL('.', import.meta.url); new URL('./out.log', import.meta.url)
"""
    files = {"deno.json": '{"imports": {"util/": "./lib/", "chalk": "npm:chalk@5"}}', "src/m.ts": code}
    found = ["lib/a.ts", "src/pages/a.ts", "src/pages/b/c.vue", "root/p-1.ts", "src/icons/a.svg", "src/w.js"]
    graph = imports_of(
        gather, files | empty(*found, "src/pages/a.md", "root/q.ts", "src/icons/b/c.svg", "src/index.ts")
    )
    assert (graph.of("src/m.ts"), graph.packages("src/m.ts"), graph.raw["unresolved"]) == (set(found), {"chalk"}, [])
