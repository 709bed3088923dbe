import yaml

from codegenie.aggregate.budget import MOST_BYTES, to_yaml
from codegenie.sdk.yaml_reader import parse_yaml


def test_a_huge_context_fits_and_says_what_was_cut():
    rows = [{"path": f"p/{n}", "names": [f"name-{m}" for m in range(80)], "note": "x" * 5000} for n in range(400)]
    probes = {f"probe_{n}": {"status": "ran", "warnings": [{"message": "m" * 80}] * 30} for n in range(60)}
    context = {
        "probes": probes,
        "big": {"rows": rows, "by_name": {f"k{n}": n for n in range(999)}},
        "small": {"rows": [1]},
    }
    document = to_yaml(context)
    read = yaml.safe_load(document)
    assert MOST_BYTES / 3 < len(document) <= MOST_BYTES
    assert (read["big"]["rows_total"], read["big"]["rows"][0]["names_total"], read["big"]["by_name_total"]) == (
        400,
        80,
        999,
    )
    assert (len(read["probes"]), read["probes"]["probe_59"]["warnings_total"]) == (60, 30)
    assert read["small"] == {"rows": [1]}


def test_text_stays_text_for_readers_of_either_yaml_version():
    texts = ["1e5", "1.10", "0o17", "010", "on", "null", "22:22", "2026-01-01", "1.2.3", ".", "", "- a", "a: b", "é\n"]
    document = to_yaml({"probes": {}, "texts": texts}).decode()
    assert yaml.safe_load(document)["texts"] == texts == parse_yaml(document)["texts"].value
