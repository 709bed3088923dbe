import json

import pytest

from tests.support.repository import as_people_save_it, commit

SOURCES = dict.fromkeys(["src/routes.js", "src/db layer.js", "index.js"], "x\n")
SQL_RULE = {
    "id": "js/sql-injection",
    "shortDescription": {"text": "Query built from user input"},
    "defaultConfiguration": {"level": "error"},
    "properties": {"tags": ["security", "external/cwe/cwe-089", "external/cwe/cwe-943"]},
}


def at(uri, line=None, **artifact):
    region = {"region": {"startLine": line, "snippet": {"text": "quoted_code"}}} if line else {}
    return {"physicalLocation": {"artifactLocation": ({"uri": uri} if uri else {}) | artifact, **region}}


def way(*locations):
    return {"threadFlows": [{"locations": [each if "index" in each else {"location": each} for each in locations]}]}


def result(sink, *ways, **more):
    return {
        "ruleId": "js/sql-injection",
        "message": {"text": "quoted_code"},
        "locations": [sink],
        "codeFlows": ways,
    } | more


def log(*results, **run):
    tool = {"driver": {"name": "CodeQL", "semanticVersion": "2.20.0", "rules": [SQL_RULE]}}
    return json.dumps({"version": "2.1.0", "runs": [{"tool": tool, "results": results} | run]})


@pytest.fixture
def index(gather, tmp_path):
    head = commit(tmp_path / "repo", SOURCES)

    def run(content, **options):
        (tmp_path / "repo/.codegenie").mkdir(exist_ok=True)
        (tmp_path / "repo/.codegenie/config.yaml").write_text(
            f"indexes: [{{kind: sarif, path: a.sarif, commit: '{head}'}}]"
        )
        (tmp_path / "repo/a.sarif").write_bytes(content if isinstance(content, bytes) else content.encode())
        return gather(tmp_path / "repo", "security_index", **options)

    return run


def paths(context):
    """Each flow as its places, from the source on."""
    flows = context.raw("security_index")["flows"]
    return [[p and f"{p['path']}:{p['line']}" for p in (f["source"], *f["steps"], f["sink"])] for f in flows]


def test_without_a_log_the_fast_profile_skips_it(gather):
    assert gather(SOURCES, "security_index").status("security_index")["reason"] == "not_configured"


def test_each_code_flow_is_a_flow(index):
    sink, step = at("src/db%20layer.js", 9), at("src/routes.js", 4)
    ways = way(at("src/routes.js", 2), step, step, sink), way(at("index.js", 1), sink), way(at("index.js", 1), sink)
    for content in as_people_save_it(log(result(sink, *ways))).values():
        context = index(content)
        assert paths(context) == [
            ["index.js:1", "src/db layer.js:9"],
            ["src/routes.js:2", "src/routes.js:4", "src/db layer.js:9"],
        ]
    flow = context.raw("security_index")["flows"][0]
    assert [flow[key] for key in ("severity", "category", "cwe", "message", "tool")] == [
        *("error", "sql-injection", ["CWE-89", "CWE-943"], "Query built from user input", "CodeQL")
    ]
    assert context.yaml["index_health"]["sarif"]["freshness"]["kind"] == "fresh"
    assert "`src/db layer.js:9`" in context.report and not context.holds("quoted_code")


@pytest.mark.parametrize(
    ("location", "run"),
    [
        (at("./src/routes.js", 3, uriBaseId="%SRCROOT%"), {}),
        (at("src\\routes.js", 3), {}),
        (at("file:///home/ci/work/src/routes.js", 3), {}),
        (at("file:///C:/work/src/routes.js", 3), {}),
        (at("C:\\work\\src\\routes.js", 3), {}),
        (at(None, 3, index=1), {"artifacts": [{}, {"location": {"uri": "src/routes.js"}}]}),
        (at("routes.js", 3, uriBaseId="A"), {"originalUriBaseIds": {"A": {"uri": "src/", "uriBaseId": "A"}}}),
        (
            at("routes.js", 3, uriBaseId="A"),
            {"originalUriBaseIds": {"A": {"uri": "src/", "uriBaseId": "B"}, "B": {"uri": "file:///work/"}}},
        ),
    ],
)
def test_every_way_to_name_a_file(index, location, run):
    assert paths(index(log(result(location), **run))) == [[None, "src/routes.js:3"]]


def test_places_outside_the_repository_are_left_out_and_counted(index):
    outside = [
        at(uri, 1) for uri in ("file:///w/node_modules/x/index.js", "../index.js", "https://example.com/index.js")
    ]
    sink = at("file:///w/src/routes.js", 3)
    context = index(log(result(sink, way(outside[0], at("index.js", 2), sink)), *map(result, outside)))
    assert paths(context) == [[None, "index.js:2", "src/routes.js:3"]]
    assert context.warnings("security_index") == [("unknown_file", "a.sarif", None)]


def test_rules_in_extensions_and_shared_locations_are_found_by_index(index):
    tool = {"driver": {"name": "CodeQL"}, "extensions": [{"rules": []}, {"rules": [{"id": "other"}, SQL_RULE]}]}
    found = result(at("index.js", 5), way({"index": 0}), ruleId=None, rule={"index": 1, "toolComponent": {"index": 1}})
    context = index(log(found | {"level": "note"}, tool=tool, threadFlowLocations=[{"location": at("index.js", 2)}]))
    (flow,) = context.raw("security_index")["flows"]
    assert (flow["rule"], flow["severity"], flow["source"]["line"]) == ("js/sql-injection", "info", 2)


def test_results_that_passed_or_are_gone_are_no_flows(index):
    results = result(at("index.js", 1), kind="pass"), result(at("index.js", 2), baselineState="absent")
    context = index(log(*results, artifacts=[{"location": {"uri": "index.js"}, "roles": ["analysisTarget"]}]))
    assert (paths(context), context.yaml["security_index"]["analyses"][0]["files_scanned"]) == ([], 1)


@pytest.mark.parametrize(
    "content",
    [
        log()[:40],
        "[]",
        '{"version": "1.0.0", "runs": [{}]}',
        log(results=None),
        log(invocations=[{"executionSuccessful": False}]),
        log(result(at("another/repository.js", 1))),
    ],
)
def test_a_log_that_cannot_be_trusted_is_never_a_clean_result(index, content):
    context = index(content)
    assert context.status("security_index")["confidence"] == "low"
    assert context.yaml["index_health"]["sarif"]["freshness"]["reason"]["kind"] == "indexer_error"


def test_a_log_is_read_in_the_full_profile_though_semgrep_is_missing(index):
    context = index(log(result(at("index.js"))), tools={})
    assert (paths(context), context.warnings("security_index")) == (
        [[None, "index.js:1"]],
        [("tool_missing", None, None)],
    )


@pytest.mark.parametrize(
    ("region", "line", "codes"),
    [({"startLine": 3.0}, 3, []), ({"charOffset": 40}, 1, ["unknown_line"]), ({"startLine": 0}, 1, ["unknown_line"])],
)
def test_a_line_is_never_guessed_in_silence(index, region, line, codes):
    context = index(log(result({"physicalLocation": {"artifactLocation": {"uri": "index.js"}, "region": region}})))
    assert paths(context) == [[None, f"index.js:{line}"]]
    assert [code for code, *_ in context.warnings("security_index")] == codes


@pytest.mark.parametrize("kind", ["toolExecutionNotifications", "toolConfigurationNotifications"])
@pytest.mark.parametrize(("level", "freshness"), [("error", "stale"), ("warning", "fresh")])
def test_a_run_with_a_notification_of_an_error_has_failed(index, kind, level, freshness):
    context = index(log(invocations=[{"executionSuccessful": True, kind: [{"level": level}]}]))
    assert context.yaml["index_health"]["sarif"]["freshness"]["kind"] == freshness


@pytest.mark.parametrize("folder", ["file:///ci/shop/node_modules/x/", "file:///usr/lib/node/x/"])
def test_a_file_under_another_base_is_not_the_repositorys_own(index, folder):
    bases = {"LIB": {"uri": folder}, "ROOT": {"uri": "file:///ci/shop/"}}
    results = [result(at("index.js", 1, uriBaseId="LIB")), result(at("src/routes.js", 1, uriBaseId="ROOT"))]
    flows = index(log(*results, originalUriBaseIds=bases)).raw("security_index")["flows"]
    assert [flow["sink"]["path"] for flow in flows] == ["src/routes.js"]


def test_suppressions_kinds_and_overridden_levels_count(index):
    results = [
        result(at("index.js", 1)),
        result(at("index.js", 2), level="error"),
        result(at("index.js", 3), kind="review"),
        result(at("index.js", 4), suppressions=[{"kind": "inSource"}]),
        result(at("index.js", 5), suppressions=[{"kind": "external", "status": "rejected"}]),
    ]
    override = {"descriptor": {"index": 0}, "configuration": {"level": "warning"}}
    facts = index(log(*results, invocations=[{"ruleConfigurationOverrides": [override]}])).raw("security_index")
    severities = {flow["sink"]["line"]: flow["severity"] for flow in facts["flows"]}
    assert (severities, facts["analyses"][0]["suppressed"]) == ({1: "warning", 2: "error", 3: "info", 5: "warning"}, 1)
