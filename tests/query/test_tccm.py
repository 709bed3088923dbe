from typing import get_args

import pytest
from pydantic import ValidationError

from codegenie import query
from codegenie.query import Err, Ok, TCCMLoader
from codegenie.query.verbs import VERBS, verb_named
from codegenie_schemas import tccm
from tests.support.declarations import CHECKOUT, default_probes
from tests.support.repository import as_people_save_it, write_files

EXAMPLES = CHECKOUT / "docs/tccm"
MANIFEST = """\
schema_version: "1"
task_class: upgrade
required_probes: [dep_graph]
required_skills: [slim]
confidence_floor: {kind: trusted}
derived_queries:
  - {compute: consumers_of, pkg: money}
  - {compute: producers_of, pkg: till}
  - {compute: reverse_lookup, module: libs/money/src/round.js}
  - {compute: refs_to, symbol: round}
  - {compute: tests_exercising, symbol: round}
"""


@pytest.fixture
def load(tmp_path):
    return lambda content: TCCMLoader.load(write_files(tmp_path, {"task.yaml": content}) / "task.yaml")


def test_the_examples_load_and_name_real_probes():
    manifests = {path.stem: TCCMLoader().load(path).value for path in EXAMPLES.glob("*.yaml")}
    assert {probe for each in manifests.values() for probe in each.required_probes} <= {
        *default_probes(),
        "index_health",
    }
    check = manifests["index-health-self-check"]
    assert {type(each) for each in check.derived_queries} == set(get_args(get_args(tccm.DerivedQuery)[0]))
    assert tccm.TCCM.model_validate_json(check.model_dump_json()) == check
    with pytest.raises(ValidationError):
        check.task_class = "other"


def test_it_loads_as_people_save_it(load):
    assert isinstance(expected := load(MANIFEST), Ok)
    for content in (*as_people_save_it(MANIFEST).values(), MANIFEST.ljust(64 * 1024)):
        assert load(content) == expected


@pytest.mark.parametrize(
    ("content", "start", "said"),
    [
        ("a: [", "parse:", "Invalid YAML"),
        (MANIFEST.ljust(64 * 1024 + 1), "parse:", "64 KB"),
        ("a: !!python/object/apply:os.getcwd []", "parse:", "refused"),
        (bytes(range(256)), "parse:", "binary"),
        ("", "schema:", "lacks `schema_version`"),
        ("[1]", "schema:", "mapping"),
        (MANIFEST.replace('"1"', '"2"'), "schema:", "task.yaml:1: `schema_version`"),
        (MANIFEST + "extra: 1", "schema:", "`extra`"),
        (MANIFEST.replace("trusted", "degraded"), "schema:", "lacks `reason`"),
        (MANIFEST.replace("trusted", "trusted, reason: x"), "schema:", "reason"),
        (MANIFEST.replace("pkg: money", "symbol: money"), "schema:", "lacks `pkg`"),
        (MANIFEST.replace("compute: refs_to, ", ""), "schema:", "compute"),
        (MANIFEST.replace("refs_to", "grep"), "unknown_query_primitive:", "task.yaml:10: `grep`"),
    ],
    ids=range(13),
)
def test_a_bad_manifest_says_what_is_wrong(load, content, start, said):
    result = load(content)
    assert isinstance(result, Err) and result.message.startswith(start) and said in result.message


def test_a_result_can_be_unwrapped(load):
    good, bad = load(MANIFEST), load("[1]")
    assert (good.is_ok(), bad.is_ok(), good.unwrap()) == (True, False, good.value)
    with pytest.raises(query.QueryError, match="schema:"):
        bad.unwrap()


def test_every_result_type_is_exported():
    for verb in map(verb_named, VERBS):
        assert getattr(query, verb.result_type.__name__) is verb.result_type, verb.name


def test_a_path_that_is_no_file(tmp_path):
    assert [TCCMLoader.load(path).message[:6] for path in (tmp_path, tmp_path / "absent.yaml")] == ["parse:"] * 2


def test_a_bundle_reports_what_is_unmet(shop, load):
    bundle = shop.bundle(load(MANIFEST).value)
    assert [each.answer.total for each in bundle.results] == [1, 1, 1, 2, 1]
    assert (bundle.satisfied, bundle.confidence) == (True, query.Trusted())

    demanding = (
        MANIFEST.replace("[dep_graph]", "[sbom, invented]").replace("[slim]", "[absent]").replace("pkg: till", "pkg: x")
    )
    bundle = shop.bundle(load(demanding).value)
    assert (list(bundle.unmet_probes), bundle.unmet_skills) == (["sbom", "invented"], ["absent"])
    assert [each.meets_floor for each in bundle.results] == [True, False, True, True, True]
    assert (bundle.satisfied, bundle.meets_floor, bundle.confidence.kind) == (False, False, "degraded")

    write_files(shop.root, {".codegenie/tccm/upgrade.yaml": MANIFEST})
    assert not shop.bundle("upgrade").meets_floor
    assert shop.bundle(load(MANIFEST.replace("trusted", "degraded, reason: It will do")).value).satisfied


def test_each_adapter_fits_its_protocol_alone(shop):
    adapters = [shop.dep_graph(), shop.import_graph(), shop.scip(), shop.test_inventory()]
    protocols = [query.DepGraphAdapter, query.ImportGraphAdapter, query.ScipAdapter, query.TestInventoryAdapter]
    assert [[protocol for protocol in protocols if isinstance(each, protocol)] for each in adapters] == [
        [p] for p in protocols
    ]
    assert [adapter.confidence() for adapter in adapters] == [query.Trusted()] * 4
