"""Uses that the receiver's type or the definition's own name would rule out."""

import pytest

from codegenie.query import Trusted
from tests.query.test_unread import files_of, gaps

CRATE = {
    "Cargo.toml": "[package]\nname = 'p'",
    "src/lib.rs": "mod a; mod u;",
    "src/a.rs": "pub fn target() {}\npub struct T;\nimpl T { pub fn go(&self) {} }",
}
DEREF = "struct W(crate::a::T);\nimpl std::ops::Deref for W { type Target = crate::a::T; }\nfn f(w: W) { w.go() }"
POINTER = "struct S { void target(); };\ntemplate<class T> struct P { T* operator->(); };"
GETTER_USER = {"b/U.java": "package b;\nclass U { void f(a.K k) { k.getSize(); } }"}
# The symbol, and the files, of which the last uses it.
USED = {
    "a Java getter as a Kotlin property": (
        "K.getSize",
        {"a/K.java": "package a;\npublic class K { int getSize() {} }", "b/U.kt": "package b\nfun f(k: a.K) = k.size"},
    ),
    "a Kotlin property as a Java getter": ("K.size", {"a/K.kt": "package a\nclass K { val size = 1 }"} | GETTER_USER),
    "Lombok": ("K.size", {"a/K.java": "package a;\n@Data public class K { int size; }"} | GETTER_USER),
    "a Kotlin function through its file's class": (
        "target",
        {"a/Util.kt": "package a\nfun target() {}", "b/U.java": "class U { void f() { a.UtilKt.target(); } }"},
    ),
    "cgo": ("target", {"a.c": "void target(void) {}", "u.go": 'package u\nimport "C"\nfunc f() { C.target() }'}),
    "$crate": ("target", CRATE | {"src/u.rs": "macro_rules! m { () => { $crate::a::target() } }"}),
    "Deref": ("T.go", CRATE | {"src/u.rs": DEREF}),
    "operator->": ("target", {"a.h": POINTER, "u.cc": '#include "a.h"\nvoid f(P<S> p) { p->target(); }'}),
}


@pytest.mark.parametrize("case", USED)
def test_the_use_is_found(ask, case):
    symbol, files = USED[case]
    assert files_of(ask(files).refs(symbol)) == [list(files)[-1]]


def test_an_infix_function_is_called(ask):
    files = {"a/K.kt": "package a\ninfix fun Int.target(o: Int) = 1", "a/U.kt": "package a\nfun f() = 1 target 2"}
    assert files_of(ask(files).callers("target")) == ["a/U.kt"]


@pytest.mark.parametrize(
    ("path", "text", "symbol"),
    [
        ("a.py", "class K:\n  def __enter__(self): ...\n  def plain(self): ...", "K.__enter__"),
        ("a.kt", "class K {\noperator fun plus(o: K) = this\nfun plain() {}\n}", "K.plus"),
        ("a.rs", "struct K;\nimpl Add for K { fn add(self, o: K) {} }\nimpl K { fn plain() {} }", "K.add"),
        ("a.php", "<?php class K { function __get($n) {} function plain() {} }", "K.__get"),
    ],
)
def test_what_syntax_calls_has_a_gap(ask, path, text, symbol):
    context = ask({path: text})
    assert (gaps(context.callers(symbol)), context.callers("K.plain").confidence) == ([path], Trusted())


@pytest.mark.parametrize(
    ("files", "symbol"),
    [
        ({"V.cs": "class V { void Save() {} }", "V.xaml": '<Button Click="Save"/>'}, "V.Save"),
        ({"a.c": "void target(void) {}", "u.m": "void f() { target(); }"}, "target"),
    ],
)
def test_a_neighbouring_language_without_symbols_is_a_gap(ask, files, symbol):
    assert gaps(ask(files).refs(symbol)) == [list(files)[-1]]


@pytest.mark.parametrize(
    "files",
    [
        {"a.rs": "struct K;\nimpl K { fn add(&self) {} }"},
        {"a.kt": "class K {\nfun add() {}\nfun get() {}\n}"},
        {"a.c": "void add(void) {}", "u.go": "package u\nfunc f(x X) { x.add() }"},
    ],
)
def test_a_plain_name_is_no_operator_and_plain_go_calls_no_c(ask, files):
    answer = ask(files).refs("add")
    assert (answer.results, answer.confidence) == ([], Trusted())


def test_a_vendored_file_affects_its_packages_tests(ask):
    test = 'package a\nimport (\n"testing"\n_ "x.com/v"\n)\nfunc TestA(t *testing.T) {}'
    context = ask(
        {"vendor/x.com/v/v.go": "package v", "go.mod": "module m\nrequire x.com/v v1.0.0", "a/a_test.go": test}
    )
    assert files_of(context.tests_exercising("vendor/x.com/v/v.go")) == ["a/a_test.go"]


def test_image_check_follows_a_promisified_call_and_names_a_start_file_that_is_not_read(ask):
    code = "const run = require('util').promisify(require('child_process').exec)\nrun('ls')"
    dockerfile = 'FROM gcr.io/distroless/nodejs20-debian12\nCOPY . .\nENTRYPOINT ["/run"]'
    answer = ask({"Dockerfile": dockerfile, "a.js": code, "run": "#!/bin/bash"}).image_check("Dockerfile")
    assert ([found.need for found in answer.results], gaps(answer)) == (["sh", "ls"], ["Dockerfile"])
