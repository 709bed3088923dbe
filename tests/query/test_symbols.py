import pytest

from codegenie.query import AmbiguousSubject, Occurrence, Trusted, UnknownSubject
from codegenie.query.calls import Call
from codegenie.query.linking.reach import files_reaching
from tests.support import scip
from tests.support.repository import as_people_save_it, commit, write_files
from tests.support.shop import ROUND

PROBES = ("import_graph", "symbol_graph", "scip_index")


def places(answer):
    return [(each.file, each.line, each.col) for each in answer.results]


@pytest.fixture
def indexed(ask, tmp_path):
    def run(files, documents):
        head = commit(tmp_path / "indexed", files)
        return ask(
            write_files(tmp_path / "indexed", {"index.scip": scip.index(documents), **scip.config(head)}), *PROBES
        )

    return run


def test_references_and_calls_from_an_index(shop):
    for name in ("round", "libs/money/src/round.js:round", ROUND):
        answer = shop.refs(name)
        assert answer.results == [
            Occurrence("apps/till/src/charge.js", 1, 10),
            Occurrence("apps/till/src/charge.js", 3, 10),
        ]
        assert answer.confidence == shop.scip().confidence() == Trusted()
    with pytest.raises(UnknownSubject, match="did you mean round"):
        shop.refs("rounf")

    rounding, charging, serving = (
        "libs/money/src/round.js:round",
        "apps/till/src/charge.js:charge",
        "apps/till/src/main.js:serve",
    )
    assert shop.callers("round").results == [Call(charging, rounding, "apps/till/src/charge.js", 3, 1)]
    assert shop.callers("round", depth=0).results[1:] == [Call(serving, charging, "apps/till/src/main.js", 4, 2)]
    assert [(c.callee, c.depth) for c in shop.traverse_call_graph("serve", depth=0).results] == [
        (charging, 1),
        (rounding, 2),
    ]


def test_two_symbols_of_one_name_are_told_apart_by_file_or_type(indexed):
    function, method = scip.symbol("`a.ts`/add()."), scip.symbol("`b.ts`/Cart#add().")
    documents = {
        "a.ts": scip.definition(function),
        "b.ts": scip.definition(method) + scip.use(function, 1),
        "c.ts": scip.use(method, 4),
    }
    context = indexed(dict.fromkeys(documents, ""), documents)
    with pytest.raises(AmbiguousSubject) as error:
        context.refs("add")
    assert [places(context.refs(name)) for name in error.value.candidates] == [[("b.ts", 2, 1)], [("c.ts", 5, 1)]]
    assert places(context.refs("Cart.add")) == [("c.ts", 5, 1)]


def test_recursion_ends_and_a_call_outside_any_function_is_the_files(indexed):
    walk, module = scip.symbol("`a.ts`/walk()."), scip.symbol("`a.ts`/")
    files = {"a.ts": "export function walk() {\n  walk()\n}\n", "b.ts": "import {\n  walk,\n} from './a'\nwalk()\n"}
    documents = {
        "a.ts": scip.definition(module, 0, 0, [0, 0, 3, 0])
        + scip.definition(walk, 0, 16, [0, 0, 2, 1])
        + scip.use(walk, 1, 2),
        "b.ts": scip.use(walk, 1, 2) + scip.use(module, 2, 7) + scip.use(walk, 3, 0),
    }
    calls = indexed(files, documents).callers("walk", depth=0).results
    assert [(call.caller, call.line) for call in calls] == [("a.ts:walk", 2), ("b.ts", 4)]


def test_linking_fills_in_the_files_that_an_index_leaves_out(indexed):
    total = scip.symbol("`a.ts`/total().")
    files = {
        "a.ts": "export function total() {}\n",
        **dict.fromkeys(("b.ts", "c.ts", "d.ts"), "import { total } from './a'\n"),
    }
    documents = {"a.ts": scip.definition(total, 0, 16), "b.ts": scip.use(total, 0, 9), "c.ts": b""}
    answer = indexed(files, documents).refs("total")
    assert [(use.file, use.evidence) for use in answer.results] == [("b.ts", "index"), ("d.ts", "linked")]
    assert answer.confidence == Trusted()


def test_a_stale_index_gives_way_to_linking(ask, tmp_path):
    head = commit(tmp_path / "repo", {"a.ts": "export function total() {}\n", "b.ts": ""})
    commit(tmp_path / "repo", {"b.ts": "import { total } from './a'\n"})
    documents = {"a.ts": scip.definition(scip.symbol("`a.ts`/total()."), 0, 16), "b.ts": b""}
    answer = ask(
        write_files(tmp_path / "repo", {"index.scip": scip.index(documents), **scip.config(head)}), *PROBES
    ).refs("total")
    assert (answer.results, answer.confidence) == ([Occurrence("b.ts", 1, 10, "linked")], Trusted())


SOURCES = {
    "a.py": "def tally(): ...\n# tally\né = 'tally'; tally(tally_up)\n",
    "a.ts": "function tally() {}\n// tally\né = 'tally'; tally(tally_up)\n",
    "a.go": 'package a\nfunc tally() {} // tally\nvar é = "é" +tally()\n',
    "a.rs": 'fn tally() {}\n// tally\nfn é() { ""; tally(); }\n',
    "A.java": "class A { void tally() {}\n// tally\nvoid é() {   tally(); } }\n",
}


def test_comments_and_strings_are_no_uses_and_columns_count_characters(ask):
    context = ask(SOURCES, *PROBES)
    assert [places(context.refs(f"{name}:tally")) for name in SOURCES] == [[(name, 3, 14)] for name in SOURCES]


def test_files_are_read_as_people_save_them(ask):
    variants = {f"{name}.py": content for name, content in as_people_save_it(SOURCES["a.py"]).items()}
    context = ask(variants, *PROBES)
    assert [places(context.refs(f"{name}:tally")) for name in variants] == [[(name, 3, 14)] for name in variants]


def test_the_call_graph_needs_no_index(ask):
    files = {
        "a.py": "def go(): ...\nclass Car:\n    def park(self):\n        go()\n",
        "b.py": "import a\ndef run(thing):\n    def inner():\n        a.go()\n    thing.park()\n    return a.go\n@a.go\ndef main():\n    run(1)\n",
    }
    context = ask(files, *PROBES)
    assert [(call.caller, call.line, call.depth, call.evidence) for call in context.callers("go", depth=0).results] == [
        *(("a.py:Car.park", 4, 1, "linked"), ("b.py:run", 4, 1, "linked"), ("b.py:main", 7, 1, "linked")),
        *(("b.py:main", 9, 2, "linked"), ("b.py:run", 5, 2, "name")),
    ]
    callees = context.traverse_call_graph("run")
    assert [(call.callee, call.evidence) for call in callees.results] == [
        ("a.py:go", "linked"),
        ("a.py:Car.park", "name"),
    ]
    assert callees.confidence == Trusted()
    assert files_reaching(context.snapshot().index, "a.py", [(1, 1)]) == {"b.py": 1}


def test_callers_are_only_the_calls_that_can_run_the_method(ask):
    text = """class Pet:
    def eat(self): ...
class Cat(Pet):
    def eat(self): super().eat()
class Fish(Pet): ...
def feed(pet: Pet, cat: Cat, fish: Fish):
    pet.eat()
    cat.eat()
    fish.eat()
"""
    context = ask({"a.py": text}, *PROBES)
    assert [[call.line for call in context.callers(name).results] for name in ("Cat.eat", "Pet.eat")] == [
        [8, 7],
        [4, 7, 9],
    ]
    assert [(use.line, use.evidence) for use in context.refs("Cat.eat").results] == [
        (8, "linked"),
        (4, "name"),
        (7, "name"),
        (9, "name"),
    ]


@pytest.mark.parametrize(
    ("path", "text", "symbol"),
    [
        (
            "a.ts",
            "class A<T> { constructor() {} }\nclass B extends A<1> { constructor() { super() } }",
            "A.constructor",
        ),
        ("A.java", "class A { A() {} }\nclass B extends A { B() { super(); } }", "A.A"),
        ("A.cs", "class A { public A() {} }\nclass B : A { B() : base() {} }", "A.A"),
        ("A.java", "class A { void f(int a) {} }\nclass B extends A { void f(String a) { this.f(1); } }", "A.f"),
        ("a.js", "function f() {}\nfunction g() { const held = f; held() }", "f"),
    ],
)
def test_a_call_that_does_not_name_its_callee_outright(ask, path, text, symbol):
    assert [call.line for call in ask({path: text}, *PROBES).callers(symbol).results] == [2]


def test_a_name_that_nothing_defines(ask):
    context = ask({"a.ts": "import { useState as state } from 'react'\nstate()\n"}, *PROBES)
    assert [(use.line, use.evidence) for use in context.refs("useState").results] == [(1, "name"), (2, "name")]
    with pytest.raises(UnknownSubject):
        context.refs("absent")


@pytest.mark.parametrize(
    ("path", "text", "gap"),
    [
        ("b.py", "from a import go\n) class ((\n", "parse_error"),
        ("b.py", "import other\n) class ((\n", None),
        ("b.pyx", "from a import go\n", "language_not_read"),
        ("b.ml", "let go = 1\n", None),
        ("b.py", b"\0\1\2\0\0\0\xff", "file_not_read"),
    ],
)
def test_a_file_that_was_not_understood_is_a_gap_only_if_it_could_hold_a_use(ask, path, text, gap):
    confidence = ask({"a.py": "def go(): ...\n", path: text}, *PROBES).refs("go").confidence
    assert [(found.code, found.path) for found in getattr(confidence, "gaps", ())] == ([(gap, path)] if gap else [])


def test_an_edit_degrades_only_the_answers_about_its_language(ask):
    context = ask({"a.py": "def go(): ...\n", "a.ts": "function stop() {}\n"}, *PROBES)
    write_files(context.root, {"b.py": "from a import go\n"})
    assert [context.refs(name).confidence.kind for name in ("go", "stop")] == ["degraded", "trusted"]


def test_symbols_are_found_by_their_parts(ask):
    files = {
        "a.ts": "export class HTTPReader { readHeader() {} }\nfunction thread() { function read_header() {} }\n",
        "b.py": "def read_header_line(): ...\nREAD_HEADER = 1\n",
    }
    context = ask(files, *PROBES)

    def names(*words):
        return [(found.container, found.name, found.kind) for found in context.symbols(words).results]

    assert names("read", "head") == [
        *(
            ("HTTPReader", "readHeader", "method"),
            (None, "READ_HEADER", "constant"),
            (None, "read_header_line", "function"),
        ),
    ]
    page = context.symbols(["read"], limit=1)
    assert (len(page.results), page.total, page.truncated) == (1, 4, True)
    assert names("read_header")[0] == ("thread", "read_header", "function")
    assert (names("http"), names("Reader.read")) == (
        [(None, "HTTPReader", "class")],
        [("HTTPReader", "readHeader", "method")],
    )


def test_an_outline(ask):
    text = 'namespace A.B;\nclass Cart {\n  int size;\n  int Add(string note = "x") {\n    void Inner() {}\n  }\n}\n'
    context = ask({"Cart.cs": text, "a.ml": ""}, *PROBES)
    assert [
        (e.container, e.name, e.kind, e.line, e.end_line, e.signature) for e in context.outline("Cart.cs").results[1:]
    ] == [
        (None, "Cart", "class", 2, 7, None),
        ("Cart", "size", "field", 3, 3, None),
        ("Cart", "Add", "method", 4, 6, '(string note = "…"): int'),
    ]
    assert [context.outline(path).confidence.kind for path in ("Cart.cs", "a.ml")] == ["trusted", "degraded"]


def test_sinks_and_flows(shop):
    main = "apps/till/src/main.js"
    assert [(sink.file, sink.line, sink.sources) for sink in shop.find_sinks("cwe-78").results] == [(main, 5, 1)]
    assert shop.find_sinks("CWE-7").total == shop.find_sinks("sql").total == 0
    for place in (main, f"{main}:3", "apps/till", "serve"):
        assert [(flow.source, flow.sink) for flow in shop.track_taint(place).results] == [(f"{main}:3", f"{main}:5")]
    assert shop.track_taint(f"{main}:1").total == shop.track_taint("charge").total == 0


def test_code_that_was_not_analyzed_is_not_clean(ask):
    assert ask({"a.js": ""}, "security_index").find_sinks().confidence.kind == "unavailable"


def test_callers_in_other_repositories(ask, tmp_path):
    add = scip.symbol("dist/`cart.d.ts`/Cart#add().", "npm cart 1.0.0")
    uses = {"web": 1, "busy": 9}
    indexes = {
        f"{name}.scip": scip.index({"a.ts": b"".join(scip.use(add, n) for n in range(count))})
        for name, count in uses.items()
    }
    files = {"package.json": '{"name": "cart"}', "cart.ts": "export class Cart {\n  add() {}\n}\n"}
    answer = ask(
        files, *PROBES, "cross_repo", folders={"consumers": write_files(tmp_path / "others", indexes)}
    ).callers("Cart.add")
    assert [(call.repository, call.line) for call in answer.results] == [
        *(("busy", n) for n in range(1, 6)),
        ("web", 1),
    ]
    assert "5 of 9 in busy" in answer.confidence.reason


def test_a_call_to_an_interface_may_reach_its_implementation(indexed):
    abstract, concrete = scip.symbol("`a.ts`/Store#save()."), scip.symbol("`a.ts`/Disk#save().")
    implements = scip.field(3, scip.field(1, concrete) + scip.field(4, scip.field(1, abstract) + scip.field(3, 1)))
    documents = {
        "a.ts": scip.definition(abstract) + scip.definition(concrete, 1) + implements,
        "b.ts": scip.use(abstract, 2),
    }
    assert [
        (call.file, call.line) for call in indexed(dict.fromkeys(documents, ""), documents).callers("Disk.save").results
    ] == [("b.ts", 3)]


def test_a_use_of_a_constructor_is_a_use_of_its_class(indexed):
    cart, constructor = scip.symbol("`a.ts`/Cart#"), scip.symbol("`a.ts`/Cart#`<constructor>`().")
    documents = {"a.ts": scip.definition(cart) + scip.definition(constructor, 1), "b.ts": scip.use(constructor, 2)}
    context = indexed(dict.fromkeys(documents, ""), documents)
    assert places(context.refs("Cart")) == [("b.ts", 3, 1)]
    assert [call.callee for call in context.callers("Cart").results] == ["a.ts:Cart"]
