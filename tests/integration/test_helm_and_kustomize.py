"""The evaluators in Python give what the real programs give."""

import pytest

from codegenie.delivery.workloads.withholding import Withholding
from tests.support.real_renderers import install_renderers, our_workloads, real_workloads
from tests.support.rendering_samples import HELM, KUSTOMIZE


@pytest.fixture(autouse=True)
def every_value_kept(monkeypatch):
    """The samples show what was rendered in their variables, whose words would be withheld."""
    monkeypatch.setattr(Withholding, "applied_to", lambda _, facts: facts)


@pytest.fixture(scope="module")
def programs():
    return install_renderers()


@pytest.mark.parametrize(("values_file", "count"), [(None, 2), ("chart/values-prod.yaml", 3)])
def test_a_chart_renders_as_with_helm(gather, programs, values_file, count):
    context = gather(HELM, "deployment")
    options = ["--values", context.root / values_file] if values_file else []
    real = real_workloads(programs / "helm", "template", context.root / "chart", *options)
    assert len(real) == count
    assert our_workloads(context.raw("deployment"), "chart/Chart.yaml", values_file) == real


@pytest.mark.parametrize(("folder", "count"), [("base", 2), ("overlays/prod", 1)])
def test_a_kustomization_builds_as_with_kustomize(gather, programs, folder, count):
    context = gather(KUSTOMIZE, "deployment")
    real = real_workloads(programs / "kustomize", "build", context.root / folder)
    assert len(real) == count
    assert our_workloads(context.raw("deployment"), f"{folder}/kustomization.yaml") == real
