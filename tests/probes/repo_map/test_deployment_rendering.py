"""What tests/integration/test_helm_and_kustomize.py cannot ask the real tools: places, unknowns and limits."""

import pytest

from tests.support.rendering_samples import HELM, KUSTOMIZE

POD = "kind: Pod\nmetadata:\n  name: a\n  labels:\n    LABELS\nspec:\n  containers:\n    - image: IMAGE\n"


@pytest.fixture
def render(gather):
    def run(image, labels="", **files):
        template = POD.replace("IMAGE", image).replace("LABELS", labels)
        return gather({"Chart.yaml": "name: c\n", "templates/a.yaml": template, **files}, "deployment")

    return run


def only_image(context):
    return context.raw("deployment")["workloads"][0]["containers"][0]["image"]


def test_a_chart_says_where_each_environment_sets_its_image(gather):
    context = gather(HELM, "deployment")
    assert context.warnings("deployment") == []
    mailer, shop, nightly = context.raw("deployment")["workloads"]
    assert (mailer["name"], mailer["containers"][0]["image"]) == ("mailer", "example.com/worker")
    assert (shop["name"], shop["defined_at"]) == ("release-name-shop", {"path": "chart/templates/shop.yaml", "line": 2})
    assert [(each["image"], each["image_set_at"]["line"]) for each in shop["containers"]] == [
        ("example.com/shop:1.1", 1),
        ("envoy:1.30", 13),
    ]
    (production,) = shop["overrides"]
    assert (production["environment"], production["replicas"]) == ("production", 6)
    assert production["containers"][0]["image_set_at"] == {"path": "chart/values-prod.yaml", "line": 2}
    assert (nightly["environment"], nightly["defined_at"]["line"]) == ("production", 39)


def test_what_only_a_run_could_tell_is_unknown(render):
    context = render(
        "app:{{ randAlphaNum 5 | lower }}{{ if now }}x{{ end }}", '{{- include "common.labels" . | nindent 4 }}'
    )
    assert only_image(context) == "app:${…}"
    assert context.warnings("deployment") == [("template_partly_rendered", "templates/a.yaml", None)]


def test_a_required_value_is_listed(render):
    context = render('app:{{ required "Give a tag" .Values.image.tag }}')
    assert only_image(context) == "app:${…}"
    assert [(each["name"], each["line"]) for each in context.raw("deployment")["required_inputs"]] == [("image.tag", 8)]


@pytest.mark.parametrize(
    ("image", "code"),
    [
        ("{{ if .a }}", "parse_error"),
        ("{{ .a ", "parse_error"),
        ("a: b: c", "template_not_rendered"),
        ('{{ define "x" }}{{ include "x" . }}{{ end }}{{ include "x" . }}', "limit_exceeded"),
        ('{{ $a := "aa" }}{{ range until 99 }}{{ $a = print $a $a }}{{ end }}', "limit_exceeded"),
        ('{{ $a := dict }}{{ $_ := set $a "a" $a }}{{ toYaml $a }}', "limit_exceeded"),
        ("{{ until 999999999 }}", "limit_exceeded"),
    ],
)
def test_a_bad_template_is_named_and_the_others_are_rendered(render, image, code):
    context = render(image, **{"templates/b.yaml": POD.replace("IMAGE", "fine").replace("LABELS", "")})
    assert [warning[:2] for warning in context.warnings("deployment")] == [(code, "templates/a.yaml")]
    assert only_image(context) == "fine"


def test_an_overlay_says_what_shapes_its_workloads_and_a_patch_is_no_workload(gather):
    context = gather(KUSTOMIZE, "deployment")
    facts = context.raw("deployment")
    assert context.warnings("deployment") == []
    assert {each["path"] for each in facts["workloads"]} == {
        "base/all.yaml",
        "base/kustomization.yaml",
        "overlays/prod/kustomization.yaml",
    }
    api = facts["workloads"][-1]
    assert api["inputs"] == ["base/kustomization.yaml", "tracing/kustomization.yaml", "overlays/prod/api.yaml"]
    assert api["containers"][0]["image_set_at"] == {"path": "overlays/prod/kustomization.yaml", "line": 16}
    assert api["containers"][0]["env_from"] == ["config_map:shop-settings-v2"]
    assert {each["name"]: each["value"] for each in facts["config_maps"][-1]["variables"]} == {
        "LEVEL": "warn",
        "REGION": "north",
    }


def test_what_a_kustomization_leaves_unknown_is_said(gather):
    files = {
        "a/kustomization.yaml": "resources:\n- ../b\n- https://example.com/x\n- ../../out.yaml\nhelmCharts: [{name: x}]\n",
        "b/kustomization.yaml": "resources: [../a]\n",
    }
    assert {(code, line) for code, _, line in gather(files, "deployment").warnings("deployment")} == {
        ("parse_error", None),
        ("remote_dependency", 3),
        ("undeclared_input", 4),
        ("not_evaluated", 5),
    }
