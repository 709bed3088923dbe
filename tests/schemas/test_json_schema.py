import json

import pytest

from codegenie_schemas import catalog
from codegenie_schemas.json_schema import all_schemas
from tests.support.declarations import CHECKOUT, default_probes


def test_the_committed_schemas_are_what_the_models_generate(golden):
    folder, schemas = CHECKOUT / "schemas/json", all_schemas()
    for name, schema in schemas.items():
        golden(folder / name, json.dumps(schema, indent=1) + "\n")
    assert {str(path.relative_to(folder)) for path in folder.rglob("*.json")} == set(schemas)


def test_every_built_in_probe_has_a_model():
    assert sorted(default_probes()) == catalog.probe_names()


@pytest.mark.parametrize("name", default_probes())
def test_a_model_and_its_rule_name_the_same_slice(name):
    declared = default_probes()[name]
    assert (catalog.facts_model(name).slice_key or name) == (declared.slice or name)
    assert not declared.slice_keys or set(declared.slice_keys) == set(catalog.summary_model(name).model_fields)
