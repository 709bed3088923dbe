import pytest
from hypothesis import given, settings

from codegenie import sdk
from codegenie.indexes.scip import read_index
from codegenie.indexes.scip_symbol import parse_symbol
from codegenie_schemas.slices.scip_index import ScipIndexFacts
from tests.support.damage import damaged_bytes
from tests.support.real_tools import fake_tool
from tests.support.repository import fake_secret
from tests.support.scip import config, definition, field, index, symbol, use, varint

PAY, PRICED = symbol("src/`a.ts`/Cart#pay()."), symbol("src/`b.ts`/Priced#pay().")
MAP = symbol("`lodash.d.ts`/map().", "npm lodash 4.17.21")
DOCUMENTS = {
    "src/a.ts": definition(PAY, 200, 2, body=[199, 0, 300, 3])
    + use(MAP, 201, 130)
    + use("local 1")
    + field(3, field(1, PAY) + field(3, "what it does") + field(4, field(1, PRICED) + field(2, 1) + field(3, 1))),
    "src/b.ts": definition(PRICED, 1, 2, body=[1, 2, 9]) + field(5, "the file's own text") + field(6, 1),
}
SOURCES = {"src/a.ts": "", "src/b.ts": ""}


@pytest.fixture
def indexed(gather):
    def run(files, data, path="index.scip"):
        return gather({**files, path: data, **config("abcdef0", path)}, "scip_index", "semantic_index_meta")

    return run


def test_places_count_from_one_and_no_text_is_kept(indexed):
    context = indexed(SOURCES, index(DOCUMENTS))
    raw = context.raw("scip_index")
    pay, lodash, priced = map([each["symbol"] for each in raw["symbols"]].index, (PAY, MAP, PRICED))
    a, b = raw["documents"]
    assert (a["definitions"], a["references"]) == ([[pay, 201, 3]], [[lodash, 202, 131, 0]])
    assert (a["bodies"], b["bodies"]) == ([[pay, 200, 1, 301, 4]], [[priced, 2, 3, 2, 10]])
    assert (a["column_unit"], b["column_unit"]) == ("utf16", "utf8")
    assert raw["relationships"] == [
        {"symbol": pay, "target": priced, "kind": kind} for kind in ("implementation", "reference")
    ]
    assert not any(map(context.holds, ("what it does", "own text", "local 1", "file:///build")))


def test_coverage_is_counted_from_the_documents(indexed):
    context = indexed({**SOURCES, "test/unit/deep/c.ts": "", "main.go": "", "README.md": ""}, index(DOCUMENTS))
    assert context.yaml["semantic_index"] == {
        "languages": [
            {"language": "typescript", "files_indexed": 2, "files_in_repo": 3, "indexers": ["scip-typescript 1.2"]},
            {"language": "go", "files_indexed": 0, "files_in_repo": 1, "indexers": []},
        ],
        "largest_gaps": [{"folder": ".", "files": 1}, {"folder": "test/unit", "files": 1}],
        "external_packages": [{"package": "lodash", "references": 1}],
    }


def test_without_an_index_it_is_skipped(gather):
    context = gather(SOURCES, "scip_index", "semantic_index_meta")
    assert {context.status(name)["reason"] for name in ("scip_index", "semantic_index_meta")} == {"not_configured"}
    assert context.yaml["index_health"] == {}


@pytest.mark.parametrize(
    "occurrence",
    [
        field(1, 4) + field(1, 0) + field(1, 9),
        field(1, [4, 0]) + field(1, [5, 9]),
        field(1, [7, 7, 7]) + field(8, field(1, 4) + field(3, 9)),
        field(9, field(1, 4) + field(3, 5) + field(4, 9)),
        varint(20 << 3 | 1) + bytes(8) + varint(21 << 3 | 5) + bytes(4) + field(300, "new") + field(1, [4, 0, 9]),
    ],
    ids=["unpacked", "in-parts", "typed", "typed-lines", "unknown-fields"],
)
def test_every_encoding_of_a_range(occurrence):
    assert read_index(index({"a.ts": field(2, occurrence + field(2, PAY))})).documents[0].occurrences == [(0, 5, 1, 0)]


@settings(max_examples=200)
@given(damaged_bytes(index(DOCUMENTS)))
def test_damage_is_an_input_error_and_never_a_crash(data):
    try:
        read = read_index(data)
    except sdk.InputError as error:
        assert "not a SCIP index" in error.message
    else:
        assert all(row[0] < len(read.symbols) for document in read.documents for row in document.occurrences)


@pytest.mark.parametrize(
    "data", [b"", index(DOCUMENTS)[:-3], b'{"documents": []}', index({"src/a.ts": use(PAY, -1)})], ids=range(4)
)
def test_a_broken_index_is_a_warning(indexed, data):
    context = indexed(SOURCES, data)
    assert context.warnings("scip_index") == [("parse_error", "index.scip", None)]
    assert context.status("scip_index")["confidence"] == "low"
    assert context.status("semantic_index_meta")["status"] == "skipped"


@pytest.mark.parametrize(
    ("folders", "path", "project_root", "root"),
    [
        (["web"], "out/index.scip", "file:///ci", "web"),
        (["api", "my web"], "index.scip", "file:///C:/ci/my%20web/", "my web"),
        (["api", "web"], "web/index.scip", "file:///ci", "web"),
        ([".", "copy"], "out/index.scip", "file:///ci", "."),
        (["api", "web"], "index.scip", "file:///ci", None),
        ([], "index.scip", "file:///ci", None),
    ],
)
def test_it_finds_the_folder_that_an_index_describes(indexed, folders, path, project_root, root):
    files = {f"{folder}/{name}": "" for folder in folders for name in SOURCES}
    [source] = indexed(files, index(DOCUMENTS, project_root=project_root), path).raw("scip_index")["sources"]
    assert (source["root"], source["error"] is None) == (root, root is not None)


def test_a_document_outside_the_repository_is_left_out(indexed):
    context = indexed(SOURCES, index({**DOCUMENTS, "../other/c.ts": use(PAY), "/home/d.ts": use(PAY)}))
    assert [document["path"] for document in context.raw("scip_index")["documents"]] == list(SOURCES)
    assert not context.holds('d.ts"')


def test_a_secret_in_a_symbol_is_redacted(indexed):
    token, key = fake_secret("ghp_"), fake_secret(length=40)
    content = definition(symbol(f"`a.ts`/{token}.")) + definition(symbol(f"`a.ts`/`'{key}'0`:"))
    context = indexed({"a.ts": ""}, index({"a.ts": content}))
    assert len(context.raw("scip_index")["symbols"]) == 2
    assert not context.holds(token)
    assert not context.holds(key)


def test_a_targets_share_keeps_only_its_symbols(indexed):
    share = ScipIndexFacts.model_validate(indexed(SOURCES, index(DOCUMENTS)).raw("scip_index")).within({"src/b.ts"})
    assert [each.symbol for each in share.symbols] == [PRICED]
    assert share.documents[0].definitions == [(0, 2, 3)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (PAY, ("npm", "shop", "1.0.0", "Cart", "pay", "method")),
        ("s maven maven/a/b . a/B#of(+1).(x)", ("maven", "maven/a/b", None, "B.of", "x", "parameter")),
        ("s . two  words 1 `a b``c`/", (None, "two words", "1", None, "a b`c", "namespace")),
        ("s cargo c 1 m/impl#[Cart][Show]fmt().", ("cargo", "c", "1", "Cart", "fmt", "method")),
        ("s cargo c 1 Größe#[T]", ("cargo", "c", "1", "Größe", "T", "type_parameter")),
        ("s cargo c 1 log!", ("cargo", "c", "1", None, "log", "macro")),
        ("nonsense", (None, None, None, None, "nonsense", "meta")),
    ],
)
def test_symbols(text, expected):
    assert parse_symbol(text) == expected


def test_an_indexer_that_fails_on_one_project_leaves_the_others(gather, tmp_path):
    (tmp_path / "made.scip").write_bytes(index(DOCUMENTS))
    script = f'case "$PWD" in */api) exit 1;; esac; for last; do :; done; cp {tmp_path}/made.scip "$last"'
    files = {f"{folder}/{name}": "{}" for folder in ("api", "web") for name in (*SOURCES, "package.json")}
    context = gather(files, "scip_index", tools={"scip-typescript": fake_tool(tmp_path / "indexer", script)})
    assert [document["path"] for document in context.raw("scip_index")["documents"]] == ["web/src/a.ts", "web/src/b.ts"]
    assert context.warnings("scip_index") == [("indexer_failed", "api", None)]
    error = {"kind": "indexer_error", "message": "scip-typescript exited with 1"}
    assert context.yaml["index_health"]["scip"]["freshness"]["reason"] == error


def test_a_missing_indexer_matters_unless_a_prebuilt_index_has_its_language(gather):
    context = gather(SOURCES, "scip_index", "semantic_index_meta", tools={})
    assert (context.status("scip_index")["reason"], context.yaml["gather_status"]) == ("tool_missing", "partial")
    files = {**SOURCES, "index.scip": index(DOCUMENTS), **config("abcdef0")}
    assert gather(files, "scip_index", tools={}).warnings("scip_index") == []
    assert gather({**files, "a.py": ""}, "scip_index", tools={}).warnings("scip_index") == [
        ("tool_missing", None, None)
    ]


@pytest.mark.parametrize("is_installed", [True, False])
def test_an_indexer_that_is_turned_off_neither_runs_nor_is_missed(gather, tmp_path, is_installed):
    tools = {"scip-typescript": fake_tool(tmp_path / "indexer", f"touch {tmp_path}/ran")} if is_installed else {}
    settings = {".gitignore": ".codegenie/\n", ".codegenie/config.yaml": "indexers: {scip-typescript: false}\n"}
    context = gather(SOURCES | settings, "scip_index", tools=tools)
    assert (context.status("scip_index")["reason"], context.yaml["gather_status"]) == ("not_configured", "complete")
    assert not (tmp_path / "ran").exists()
    with_python = gather(SOURCES | settings | {"a.py": ""}, "scip_index", tools=tools)
    assert "needs scip-python:" in with_python.status("scip_index")["message"]


def test_rust_without_its_indexer_is_complete(gather):
    assert gather({"src/lib.rs": ""}, "scip_index", tools={}).yaml["gather_status"] == "complete"
