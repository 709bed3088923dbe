import pytest
from hypothesis import given, settings

from tests.support.damage import damaged
from tests.support.repository import as_people_save_it

FILES = {
    "a-sloth.yml": """\
version: prometheus/v1
service: cart
slos:
  - name: available
    objective: 99.9
    sli: {events: {error_query: "sum(errors[{{.window}}])", total_query: sum(all)}}
    alerting: {annotations: {runbook: "https://example.com/cart"}}
""",
    "b-pyrra.yaml": """\
apiVersion: pyrra.dev/v1alpha1
kind: ServiceLevelObjective
metadata: {name: fast, labels: {service: till}}
spec: {target: "99.5", window: 2w, indicator: {latency: {success: {metric: quick}, total: {metric: all}}}}
""",
    "c-open.yaml": """\
apiVersion: openslo/v1
kind: SLI
metadata: {name: good}
spec: {ratioMetric: {good: {metricSource: {spec: {query: ok}}}}}
---
apiVersion: openslo/v1
kind: SLO
metadata: {name: größe}
spec:
  service: search
  indicatorRef: good
  timeWindow: [{duration: 28d}]
  objectives: [{target: 0.9995}, {targetPercent: 90}]
---
apiVersion: openslo/v1alpha
kind: SLO
metadata: {name: old}
spec: {timeWindows: [{count: 1, unit: Month}], objectives: [{target: 0.57}]}
""",
    "datadog/api.json": '{"name": "api", "type": "monitor", "tags": ["service:api"], "thresholds": [{"timeframe": "7d", "target": 99}]}',
    "infra/slo.tf": """\
variable "target" { default = 99.99 }
resource "datadog_service_level_objective" "pay" {
  name        = "pay"
  type        = "metric"
  description = "Runbook: https://example.com/pay."
  query { numerator = "good" }
  thresholds {
    timeframe = "30d"
    target    = var.target
  }
}
""",
    "rules.yaml": "groups:\n  - rules:\n      - alert: Down\n        annotations: {runbook_url: 'https://example.com/down'}\n",
}


def test_each_format_gives_its_target_as_a_percentage(gather):
    context = gather(FILES, "slo")
    facts = context.raw("slo")
    fields = ("format", "name", "service", "target_percent", "window", "queries")
    assert [tuple(map(each.get, fields)) for each in facts["objectives"]] == [
        ("sloth", "available", "cart", 99.9, None, ["sum(errors[{{.window}}])", "sum(all)"]),
        ("pyrra", "fast", "till", 99.5, "2w", ["quick", "all"]),
        ("openslo", "größe", "search", 99.95, "28d", ["ok"]),
        ("openslo", "größe", "search", 90, "28d", ["ok"]),
        ("openslo", "old", None, 57, "1M", []),
        ("datadog", "api", "api", 99, "7d", []),
        ("datadog", "pay", None, 99.99, "30d", ["good"]),
    ]
    assert [(each["subject"], each["url"], each["line"]) for each in facts["runbooks"]] == [
        ("available", "https://example.com/cart", 7),
        ("pay", "https://example.com/pay", 2),
        ("Down", "https://example.com/down", 4),
    ]
    assert "| fast | `till` | 99.5% | 2w |" in context.report


@pytest.mark.parametrize("variant", as_people_save_it(""))
def test_they_read_the_same_however_they_were_saved(gather, variant):
    saved = {path: as_people_save_it(text)[variant] for path, text in FILES.items()}
    assert gather(saved, "slo").raw("slo") == gather(FILES, "slo").raw("slo")


def test_an_impossible_target_and_a_broken_file_are_named(gather):
    files = {"a.yml": FILES["a-sloth.yml"].replace("99.9", "999"), "b.yml": "apiVersion: openslo/v1\nspec: [\n"}
    context = gather(files, "slo")
    assert context.warnings("slo") == [("unknown_target", "a.yml", 4), ("parse_error", "b.yml", 3)]
    assert context.yaml["slo"]["objectives"][0]["target_percent"] is None


@settings(max_examples=15)
@given(damaged(FILES))
def test_damaged_files_never_crash_it(gather, files):
    assert gather(files, "slo").status("slo")["status"] == "ran"


def test_it_is_skipped_without_objectives(gather):
    assert gather({"a.yaml": "a: [\n", "main.tf": "}"}, "slo").status("slo")["status"] == "skipped"
