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
CSHARP, FIELD = {"A.cs": "namespace N;\nclass A {}"}, CRATE | {"src/a.rs": "pub struct A { pub x: u8 }"}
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
    "a case of a Java enum": ("E.V", {"E.java": "enum E { V }", "U.java": "class U { { switch (e) { case V: } } }"}),
    "an annotation's value": ("N.value", {"N.java": "@interface N { int value(); }", "U.java": "@N(1) class U {}"}),
    "a property named for its type": ("A.cs:A", CSHARP | {"U.cs": "using N;\nclass U { A A { get; } }"}),
    "a parameter named for a type": ("A", CSHARP | {"U.cs": "using N;\nclass U { void F(int A) { A a; } }"}),
    "global::": ("A", CSHARP | {"U.cs": "class U { object o = new global::N.A(); }"}),
    "a parameter named for a Go package": (
        "A",
        {
            "go.mod": "module m",
            "a/a.go": "package a\ntype A int",
            "u.go": 'package u\nimport "m/a"\nfunc f(a int) a.A {}',
        },
    ),
    "a field in a macro": ("A.x", FIELD | {"src/u.rs": "fn f() { vec![A { x: 1 }]; }"}),
    "a field's shorthand in a macro": ("A.x", FIELD | {"src/u.rs": "fn f(x: u8) { vec![A { x, y: g(1) }]; }"}),
    "offsetof": ("A.x", {"a.h": "struct A { int x; };", "u.c": "int n = offsetof(struct A, x);"}),
    **{
        code: ("A", {"a.py": "class A: ...", "u.py": f"from a import *\n{code}"})
        for code in ("X = Union['A', int]", "cast('A', x)", "TypeVar('T', bound='A')", "x: Callable[['A'], int]")
    },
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


def typescript(call):
    return "f", {"a.ts": "export async function f<T>(x: T) {}", "u.ts": f"import {{ f }} from './a'\n{call}"}


def in_cpp(symbol, statement):
    header = "namespace log { struct A { A(int); }; }\nint f();"
    return symbol, {"a.h": header, "u.cc": f'#include "a.h"\nvoid u(int log) {{ {statement} }}'}


KOTLIN, RUBY = (
    {"a/K.kt": "package a\nfun <T> f(x: T) = x"},
    {"a.rb": "class A\n def initialize; end\n def f(x); end\nend"},
)
# As `USED`.
CALLED = {
    "awaited, with a type argument": typescript("await f<A>(1)"),
    "negated, with a type argument": typescript("!f<A>(1)"),
    "added, with a type argument": typescript("1 + f<A>(1)"),
    "after a comma": typescript(";(0, f)(1)"),
    "Kotlin's type argument": ("f", KOTLIN | {"a/U.kt": "package a\nfun u() { val x = f<T>(y) }"}),
    "Kotlin's parameter of the same name": ("f", KOTLIN | {"a/U.kt": "package a\nfun u(f: Int) = f(f)"}),
    "Ruby's variable of the same name": ("A.f", RUBY | {"u.rb": "class B < A\n def u; f = f(1); end\nend"}),
    "a turbofish in a macro": ("target", CRATE | {"src/u.rs": "fn u() { assert!(crate::a::target::<u8>()); }"}),
    "within a C++ declaration": in_cpp("f", "B b(f());"),
    "by a C++ declaration": in_cpp("A.A", "log::A a(1);"),
    "by one that reads as a function's": in_cpp("A.A", "log::A a(x);"),
    "cls": ("A.__init__", {"a.py": "class A:\n  def __init__(self): ...\n  @classmethod\n  def of(cls): return cls()"}),
    "new static": (
        "A.__construct",
        {"a.php": "<?php class A { function __construct() {} static function of() { new static(); } }"},
    ),
    "new this": ("A.constructor", {"a.js": "class A { constructor() {} static of() { return new this() } }"}),
    "A::new": ("A.A", {"A.java": "class A { A() {} }", "U.java": "class U { Object f = g(A::new); }"}),
    "Java's implied super": ("A.A", {"A.java": "class A { A() {} }", "U.java": "class U extends A { U() {} }"}),
    "C#'s implied base": ("A.A", {"A.cs": "class A { A() {} }", "U.cs": "class U : A { U() {} }"}),
    "Kotlin's super": ("A", {"A.kt": "open class A(x: Int)", "U.kt": "class U : A { constructor() : super(1) }"}),
    "Ruby's super": ("A.f", RUBY | {"u.rb": "class B < A\n def f(x); super; end\nend"}),
    "on a PHP variable from elsewhere": (
        "A.m",
        {"a.php": "<?php class A { function m() {} }", "u.php": "<?php $a->m();"},
    ),
    "after `template`": ("A.m", {"a.h": "struct A { void m(); };", "u.cc": "void g(A* a) { a->template m<T>(); }"}),
    "Ruby's new": ("A.initialize", RUBY | {"u.rb": "A.new"}),
    "Ruby's bare new, assigned": (
        "A.initialize",
        {"a.rb": "class A\n def initialize; end\n def self.of; x = new(1); end\nend"},
    ),
    "Ruby's bare new": ("A.initialize", {"a.rb": "class A\n def initialize; end\n def self.of; new; end\nend"}),
}


@pytest.mark.parametrize("case", CALLED)
def test_the_call_is_found(ask, case):
    symbol, files = CALLED[case]
    assert files_of(ask(files).callers(symbol)) == [list(files)[-1]]


def test_an_awaited_call_with_a_type_argument_gives_its_result(ask):
    code = "class A { go() {} }\nasync function f<T>(): Promise<A> {}\nconst a = await f<B>()\na.go()"
    assert [(found.line, found.evidence) for found in ask({"a.ts": code}).refs("A.go").results] == [(4, "linked")]


def test_cpp_calls_constructors_and_destructors_unnamed(ask):
    context = ask({"a.h": "struct A { A(); ~A(); void f(); };"})
    assert [gaps(context.callers(name)) for name in ("A.A", "A.~A", "A.f")] == [["a.h"], ["a.h"], []]


@pytest.mark.parametrize(
    ("ending", "code", "is_handed"),
    [
        ("py", "from a import A\nmake(A)", True),
        ("py", "import a\nraise a.A", True),
        ("py", "from a import A\nclass B(A):\n  x: A = A.of()", False),
        ("ts", "import { A } from './a'\nconst C = A", True),
        ("ts", "import { A } from './a'\nlet a: A = A.of()\nexport { A }", False),
        ("java", "class U { Object o = make(A.class); }", True),
        ("java", "class U { A a; }", False),
        ("kt", "val make = ::A", True),
        ("kt", "val kind = A::class", True),
        ("cs", "class U { void F() { services.AddSingleton<A>(); } }", True),
        ("php", "<?php make(A::class);", True),
    ],
)
def test_a_class_that_is_handed_on_may_be_made_elsewhere(ask, ending, code, is_handed):
    declared = {"py": "class A: ...", "ts": "export class A {}", "php": "<?php class A {}"}.get(ending, "class A {}")
    assert gaps(ask({f"a.{ending}": declared, f"u.{ending}": code}).callers("A")) == [f"u.{ending}"][:is_handed]


@pytest.mark.parametrize("case", ["a property named for its type", "a parameter named for a type", "global::"])
def test_such_a_use_of_a_csharp_class_is_an_import_too(ask, case):
    assert files_of(ask(USED[case][1]).reverse_lookup("A.cs")) == ["U.cs"]
