import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from codegenie.sdk.output import redacted, to_json
from codegenie.sdk.plain_facts import plain_document
from codegenie_schemas.slices.ci import CiFacts
from codegenie_schemas.slices.file_references import FileReferences
from codegenie_schemas.slices.import_graph import ImportGraph
from codegenie_schemas.slices.symbol_graph import SymbolGraphFacts

EDGES = [{"from": f"src/file{n}.ts", "to": "src/index.ts", "kind": "value", "line": n} for n in range(400)]
TOKENS = [
    "AKIA" + "Q" * 16,
    "sk-ant-" + "a1" * 12,
    "hf_" + "a" * 34,
    "https://user:hunter2@host",
    "https://user:a\\b@host",
    "?clé_token=abc",
    "?token=abc",
    "-----BEGIN " + "PRIVATE KEY-----",
]
NEIGHBOURS = st.text(alphabet=' \n\t\x00\x7f"\\/a_-é:@', max_size=3)


def graph_with(text):
    lists = {"edges": EDGES, "external": [], "unresolved": [], "modules": [{"path": "a", "specifiers": {text: [text]}}]}
    return ImportGraph.model_validate(lists)


@given(NEIGHBOURS, st.sampled_from([*TOKENS, "./plain"]), NEIGHBOURS)
@example("\n", TOKENS[1], "")
@example("\t", TOKENS[2], "\n")
def test_the_shortcut_writes_what_redaction_would_or_declines(before, middle, after):
    facts = graph_with(before + middle + after)
    assert plain_document(facts) in (None, to_json(redacted(facts)))


@pytest.mark.parametrize("token", TOKENS)
def test_it_declines_each_token(token):
    assert token not in to_json(redacted(graph_with(token))).decode()
    assert plain_document(graph_with(token)) is None


def test_it_serves_the_large_graphs_and_no_free_text():
    references = [{"from": edge["from"], "to": edge["to"], "kind": "names"} for edge in EDGES]
    files = [{"path": edge["from"], "definitions": [], "supertypes": [], "reexports": []} for edge in EDGES]
    for facts in (
        graph_with('a "quoted"\nname'),
        FileReferences.model_validate({"references": references, "suite_inputs": []}),
        SymbolGraphFacts.model_validate({"files": files}),
    ):
        assert plain_document(facts) == to_json(redacted(facts))
    assert plain_document(CiFacts.model_construct(pipelines=EDGES)) is None
