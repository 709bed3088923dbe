import json

import pytest

from codegenie.aggregate.results import load_result
from tests.support.repository import fake_secret

RAN = {"status": "ran", "confidence": "high", "warnings": []}


@pytest.fixture
def load(tmp_path):
    def run(result, raw, slice_keys=()):
        planned = {"name": "p", "slice": "p", "slice_keys": list(slice_keys)}
        for name, content in {"result": result, "raw": raw}.items():
            (tmp_path / name).write_text(content if isinstance(content, str) else json.dumps(content))
            planned[name] = str(tmp_path / name)
        return load_result(planned, None)

    return run


def test_the_sanitizer_catches_a_probe_that_bypassed_the_sdk(load):
    secret = fake_secret("ghp_")
    gathered = load({"outcome": RAN, "summary": {"a": secret}}, {secret: [f"x {secret}"]})
    assert secret not in repr(gathered)
    assert json.loads(gathered.raw) == {gathered.summary["a"]: [f"x {gathered.summary['a']}"]}


@pytest.mark.parametrize(
    ("result", "slice_keys"),
    [
        ("{not json", []),
        ({"outcome": {"status": "fine"}}, []),
        ({"outcome": RAN, "summary": {"dockerfiles": 3}, "schema_module": "dockerfile"}, []),
        ({"outcome": RAN, "summary": {"theirs": 1}}, ["mine"]),
    ],
)
def test_output_that_breaks_its_schema_fails_only_its_probe(load, result, slice_keys):
    gathered = load(result, {}, slice_keys)
    assert (gathered.outcome.status, gathered.outcome.reason, gathered.summary) == ("failed", "invalid_output", None)
