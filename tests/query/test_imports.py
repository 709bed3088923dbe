import itertools

import networkx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from codegenie.query import AmbiguousSubject, Importer, QueryError, Trusted, UnknownSubject


def files(answer):
    return [result.file for result in answer.results]


_MODULES = range(12)


@settings(max_examples=4)
@given(st.sets(st.sampled_from(list(itertools.permutations(_MODULES, 2))), min_size=12, max_size=30))
def test_distances_and_chains_are_shortest_in_any_graph(ask, edges):
    graph = networkx.DiGraph(sorted(edges))
    context = ask({f"m{n}.js": "".join(f"import './m{to}.js'\n" for to in graph[n]) for n in graph}, "import_graph")
    for target, depth in itertools.product(graph, (0, 1, 2)):
        distances = networkx.single_source_shortest_path_length(graph.reverse(), target, depth or None)
        found = context.reverse_lookup(f"m{target}.js", depth=depth).results
        assert {it.file: it.depth for it in found} == {f"m{n}.js": d for n, d in distances.items() if d}
        for importer in found:
            chain = [int(name[1:-3]) for name in (importer.file, *importer.via)]
            assert networkx.is_path(graph, chain) and (len(chain) - 1, chain[-1]) == (importer.depth, target)


def test_a_cut_answer_says_so(ask):
    context = ask({"a.js": "", **{f"b{n}.js": "\nimport './a.js'" for n in range(3)}}, "import_graph")
    cut = context.reverse_lookup("a.js", limit=2)
    assert (cut.results[0], len(cut.results), cut.total, cut.truncated) == (
        Importer("b0.js", 1, ["a.js"], 2),
        2,
        3,
        True,
    )
    assert not context.reverse_lookup("a.js", limit=3).truncated
    for bad in ({"limit": -1}, {"depth": -1}):
        with pytest.raises(QueryError, match="negative"):
            context.reverse_lookup("a.js", **bad)


def test_a_subject_may_be_spelled_in_many_ways(ask):
    context = ask(
        {"src/shop/__init__.py": "", "src/shop/tax.py": "", "src/shop/bill.py": "from . import tax"}, "import_graph"
    )
    for name in (
        "./src/shop/tax.py",
        "src//shop/../shop/tax.py",
        "src\\shop\\tax.py",
        f"{context.root}/src/shop/tax.py",
        "shop.tax",
    ):
        assert files(context.reverse_lookup(name)) == ["src/shop/bill.py"], name
    for name in ("tax", "", "../repo/src/shop/tax.py", "/etc/hosts", "a\0b", "\udcff", "' OR 1=1 --"):
        with pytest.raises(UnknownSubject):
            context.reverse_lookup(name)


def test_a_wrong_name_gets_suggestions_and_an_ambiguous_one_its_candidates(ask):
    context = ask({"a/invoice.py": "", "b/invoice.py": "", "a/other.py": ""}, "import_graph")
    with pytest.raises(UnknownSubject) as unknown:
        context.reverse_lookup("b/invocie.py")
    assert unknown.value.suggestions == ["b/invoice.py", "a/invoice.py"]
    with pytest.raises(AmbiguousSubject) as ambiguous:
        context.reverse_lookup("invoice")
    assert ambiguous.value.candidates == ["a/invoice.py", "b/invoice.py"]


def test_the_importers_of_a_third_party_package(ask):
    context = ask(
        {"a.js": "import 'lodash/merge'", "b.js": "import './a.js'", "c.js": "import './b.js'"}, "import_graph"
    )
    assert files(context.reverse_lookup("lodash")) == ["a.js"]
    assert context.reverse_lookup("lodash", depth=2).results[1:] == [Importer("b.js", 2, ["a.js", "lodash"], 1)]
    assert files(context.reverse_lookup("lodash", depth=0)) == ["a.js", "b.js", "c.js"]


def test_a_computed_import_degrades_only_what_it_could_reach(ask):
    sources = {
        "load.js": "export const load = (name) => import(`./plugins/${name}.js`)\n",
        "plugins/audit.js": "import '../log.js'\n",
        "plugins/tool.py": "",
        "log.js": "",
    }
    context = ask(sources, "import_graph")
    assert "load.js:1" in context.reverse_lookup("plugins/audit.js").confidence.reason
    assert context.reverse_lookup("log.js").confidence == Trusted()
    assert context.reverse_lookup("log.js", depth=2).confidence.kind == "degraded"
    assert context.reverse_lookup("plugins/tool.py").confidence == Trusted()


def test_what_was_not_read_is_not_a_confident_nothing(ask):
    assert "fsharp" in ask({"A.fs": "module A", "a.js": ""}, "import_graph").reverse_lookup("A.fs").confidence.reason
    assert ask({"a.js": ""}, "dockerfile").reverse_lookup("a.js").confidence.kind == "unavailable"


def test_a_syntax_error_is_a_gap_where_it_could_hide_an_import(ask):
    files = {"A.java": "class A {}", "B.java": "class B { ) ( void }", "a.py": "", "b.py": ") class (("}
    context = ask(files, "import_graph", "symbol_graph")
    assert [(gap.code, gap.path) for gap in context.reverse_lookup("A.java").confidence.gaps] == [
        ("parse_error", "B.java")
    ]
    assert context.reverse_lookup("a.py").confidence.kind == "trusted"
