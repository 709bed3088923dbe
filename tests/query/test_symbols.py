import pytest

from codegenie.query import AmbiguousSubject, Occurrence, Trusted, UnknownSubject
from codegenie.query.calls import Call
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


def test_a_language_outside_the_index_falls_back_to_its_syntax(indexed):
    context = indexed(
        {"a.ts": "", "b.py": "def total(): ...\ntotal()\n"}, {"a.ts": scip.definition(scip.symbol("`a.ts`/x."))}
    )
    answer = context.refs("total")
    assert (places(answer), answer.confidence.kind) == ([("b.py", 2, 1)], "degraded")
    assert context.traverse_call_graph("total").confidence.kind == "unavailable"


SOURCES = {
    "a.py": "def tally(): ...\n# tally\né = 'tally'; tally(tally_up)\n",
    "a.ts": "function tally() {}\n// tally\né = 'tally'; tally(tally_up)\n",
    "a.go": 'package a\nfunc tally() {} // tally\nvar é = "é" +tally()\n',
    "a.rs": 'fn tally() {}\n// tally\nfn é() { ""; tally(); }\n',
    "A.java": "class A { void tally() {}\n// tally\nvoid é() {   tally(); } }\n",
}


def test_without_an_index_only_identifiers_match(ask):
    answer = ask(SOURCES, *PROBES).refs("tally")
    assert places(answer) == [(name, 3, 14) for name in sorted(SOURCES)]
    assert answer.confidence.kind == "degraded"


def test_the_fallback_reads_files_as_people_save_them(ask):
    variants = {f"{name}.py": content for name, content in as_people_save_it(SOURCES["a.py"]).items()}
    assert places(ask(variants, *PROBES).refs("tally")) == [(name, 3, 14) for name in sorted(variants)]


def test_without_an_index_a_file_narrows_the_search_and_nothing_is_no_error(ask):
    files = {"a.py": "def go(): ...\n", "b.py": "import a\ndef run():\n    a.go()\n    return a.go\n", "c.py": "go()\n"}
    context = ask(files, *PROBES)
    assert places(context.refs("a.py:go")) == [("b.py", 3, 7), ("b.py", 4, 14)]
    assert [(call.caller, call.line) for call in context.callers("a.py:go").results] == [("b.py:run", 3)]
    assert (context.refs("absent").total, context.refs("absent").confidence.kind) == (0, "degraded")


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
    assert [call.callee for call in context.callers("Cart").results] == ["a.ts:Cart.<constructor>"]
