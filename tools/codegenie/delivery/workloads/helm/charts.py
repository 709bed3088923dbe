"""Helm charts: their workloads with the default values, and what each further values file changes."""

import re
from collections import defaultdict
from collections.abc import Iterator

from codegenie import sdk
from codegenie.delivery.environments import environment_of
from codegenie.delivery.workloads.findings import Finding, Findings
from codegenie.delivery.workloads.helm.release import ChartFiles, Release
from codegenie.delivery.workloads.helm.syntax import parse_template
from codegenie.delivery.workloads.helm.values import read_values
from codegenie.delivery.workloads.kubernetes import Rendering, read_objects
from codegenie.sdk.paths import folder_of, join, name_of, nearest
from codegenie_schemas.slices.deployment import Chart, Override, Workload

_OVERRIDES = re.compile(r"(?:[^/]*values[^/]*|(?:values|envs?|environments)/.+)\.ya?ml")
_MOST_OVERRIDES = 20


def _relative(path: str, folder: str) -> str:
    return path.removeprefix(f"{folder}/")


def _load(probe: sdk.Probe, file: sdk.SourceFile, own: list[sdk.SourceFile]) -> ChartFiles:
    chart = ChartFiles(file.path, read_values(file))
    for finding in own:
        with probe.reading(finding):
            if _relative(finding.path, file.folder) == "values.yaml":
                chart.values = read_values(finding)
            elif _relative(finding.path, file.folder) == "requirements.yaml":
                chart.metadata |= read_values(finding)
            elif _relative(finding.path, file.folder).startswith("templates/"):
                chart.templates[finding.path] = finding.parse(parse_template)
    return chart


def _link_subcharts(probe: sdk.Probe, folder: str, charts: dict[str, ChartFiles]) -> None:
    chart, holder = charts[folder], join(folder, "charts")
    unpacked = {candidate.name: candidate for path, candidate in charts.items() if folder_of(path) == holder}
    dependencies = sdk.Node(chart.metadata)["dependencies"].elements()
    for dependency in dependencies:
        repository = dependency["repository"].text or ""
        local = (
            charts.get(join(folder, repository.removeprefix("file://")) or "")
            if repository.startswith("file://")
            else None
        )
        if found := unpacked.get(dependency["name"].text or "") or local:
            chart.subcharts.append((found, dependency))
        else:
            message = "It depends on a chart that is not unpacked in the repository, whose workloads are unknown"
            probe.warn("remote_dependency", message, chart.path, getattr(dependency["name"].value, "line", None))
    declared = {dependency["name"].text for dependency in dependencies}
    chart.subcharts += [(subchart, sdk.Node(None)) for name, subchart in unpacked.items() if name not in declared]


def _environment(path: str) -> str:
    plain = re.sub(r"[._-]?values[._/-]?|\.ya?ml$|^(?:envs?|environments)/", "", path).strip("/")
    return environment_of(path) or plain or path


def _identity(found: Finding) -> tuple[object, ...]:
    return type(found), getattr(found, "kind", None), getattr(found, "name", found)


def _with_overrides(default: list[Finding], variants: dict[str, tuple[str, list[Finding]]]) -> Iterator[Finding]:
    """A changed workload gains an override. Any other difference is a finding of its own."""
    known = {_identity(found): found for found in default}
    overrides = defaultdict(list)
    for path, (environment, variant) in variants.items():
        for found in variant:
            before = known.get(_identity(found))
            if isinstance(found, Workload) and isinstance(before, Workload):
                if (found.replicas, found.containers) != (before.replicas, before.containers):
                    change = Override(
                        environment=environment, path=path, replicas=found.replicas, containers=found.containers
                    )
                    overrides[_identity(found)].append(change)
            elif before is None or getattr(found, "variables", None) != getattr(before, "variables", None):
                yield found
    for found in default:
        yield (
            found.model_copy(update={"overrides": overrides[_identity(found)]})
            if isinstance(found, Workload)
            else found
        )


def _shared_by_subcharts(probe: sdk.Probe, chart: ChartFiles, seen: set[str]) -> Iterator[str]:
    """Any template of a release may use a subchart's named templates, and its values may be imported or global."""
    for subchart, _ in chart.subcharts:
        if subchart.path not in seen:
            seen.add(subchart.path)
            values = join(folder_of(subchart.path), "values.yaml") or ""
            yield from (path for path in (subchart.path, values) if path in probe.by_path)
            yield from (path for path in subchart.templates if name_of(path).startswith("_"))
            yield from _shared_by_subcharts(probe, subchart, seen)


def _read_chart(
    probe: sdk.Probe, chart: ChartFiles, own: list[sdk.SourceFile], findings: Findings
) -> Iterator[Finding]:
    folder = folder_of(chart.path)
    values_files = [file for file in own if _OVERRIDES.fullmatch(_relative(file.path, folder))]
    others = [file for file in values_files if _relative(file.path, folder) != "values.yaml"]
    inputs = [file.path for file in own if file.path in chart.templates and file.name.startswith("_")]
    inputs += [file.path for file in values_files if file not in others]
    inputs += _shared_by_subcharts(probe, chart, {chart.path})

    def rendered(file: sdk.SourceFile | None, environment: str | None) -> list[Finding]:
        values = read_values(file) if file else {}
        findings.withholding.note(sdk.Node(values))
        release = Release(probe, chart, file.path if file else None, values)
        rendering = Rendering(chart.path, "helm", environment, inputs + ([file.path] if file else []))
        return [*read_objects(list(release.objects()), rendering), *release.required]

    variants = {}
    for file in others[:_MOST_OVERRIDES]:
        with probe.reading(file):
            environment = _environment(_relative(file.path, folder))
            variants[file.path] = environment, rendered(file, environment)
    for file in others[_MOST_OVERRIDES:]:
        probe.warn("limit_exceeded", f"Only {_MOST_OVERRIDES} further values files of a chart are rendered", file.path)
    yield from sorted(
        _with_overrides(rendered(None, environment_of(chart.path)), variants),
        key=lambda finding: getattr(finding, "environment", None) or "",
    )
    metadata = probe.by_path[chart.path].yaml()
    yield Chart(
        path=chart.path,
        name=chart.name,
        version=metadata["version"].text,
        app_version=metadata["appVersion"].text,
        values_files=[file.path for file in values_files],
        dependencies=[
            name
            for dependency in sdk.Node(chart.metadata)["dependencies"].elements()
            for name in dependency["name"].texts()
        ],
    )


def read_all(probe: sdk.Probe, findings: Findings) -> None:
    probe.warn_of_letter_case("Chart.yaml")
    chart_files = {file.folder: file for file in probe.files if file.name == "Chart.yaml"}
    own = defaultdict(list)
    for file in probe.files if chart_files else []:
        if (folder := nearest(file.path, chart_files)) is not None:
            own[folder].append(file)
            relative = _relative(file.path, folder)
            if (
                relative.startswith(("templates/", "crds/", "ci/", "tests/"))
                or file.name == "Chart.yaml"
                or _OVERRIDES.fullmatch(relative)
            ):
                findings.claimed.add(file.path)
    charts = {}
    for folder, file in chart_files.items():
        with probe.reading(file):
            charts[folder] = _load(probe, file, own[folder])
            findings.withholding.note(sdk.Node(charts[folder].values))
    for folder in charts:
        _link_subcharts(probe, folder, charts)
    subcharts = {subchart.path for chart in charts.values() for subchart, _ in chart.subcharts}
    for folder, chart in charts.items():
        is_unpacked = (
            chart.path in subcharts
            and folder_of(folder_of(folder)) in charts
            and name_of(folder_of(folder)) == "charts"
        )
        if not is_unpacked and chart.metadata.get("type") != "library":
            with probe.reading(chart_files[folder]):
                findings.add(_read_chart(probe, chart, own[folder], findings))
