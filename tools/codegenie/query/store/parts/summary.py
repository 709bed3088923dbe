"""Works out the repository's summary, which is small however large the repository is."""

from collections import Counter
from collections.abc import Iterator

from codegenie.query.answer import a_few
from codegenie.query.store.parts.entry_points import entry_points
from codegenie.query.store.raw import RawFiles
from codegenie.query.verbs.summary import RepoSummary
from codegenie.syntax.base_images import user_of
from codegenie_schemas.envelope import Envelope
from codegenie_schemas.slices.adrs import AdrsFacts
from codegenie_schemas.slices.build_system import BuildFacts
from codegenie_schemas.slices.certificate import CertificateFacts
from codegenie_schemas.slices.ci import CiFacts
from codegenie_schemas.slices.conventions import ConventionsFacts
from codegenie_schemas.slices.cve import CveFacts
from codegenie_schemas.slices.dep_graph import DepGraphFacts
from codegenie_schemas.slices.deployment import DeploymentFacts
from codegenie_schemas.slices.dockerfile import DockerfileFacts
from codegenie_schemas.slices.entrypoint import EntrypointFacts, ShellScript
from codegenie_schemas.slices.exceptions import ExceptionsFacts
from codegenie_schemas.slices.language_detection import LanguageFacts
from codegenie_schemas.slices.manifests import ManifestFacts
from codegenie_schemas.slices.policy import PolicyFacts
from codegenie_schemas.slices.repo_config import RepoConfigFacts
from codegenie_schemas.slices.shell_usage import ShellUsageFacts
from codegenie_schemas.slices.skills_index import SkillsFacts
from codegenie_schemas.slices.test_inventory import InventoryFacts

_MOST_NAMES = 5
_LONGEST_COMMAND = 120

Flag = tuple[str, list[str]]  # What is so, and where.


def _container_flags(raw: RawFiles) -> Iterator[Flag]:
    if starts := raw.facts(EntrypointFacts):
        yield "Shell-form entrypoint", [f"{e.path}:{e.line}" for e in starts.entrypoints if e.form == "shell"]
        yield "Started by a shell script", [e.path for e in starts.entrypoints if isinstance(e.starts, ShellScript)]
    if images := raw.facts(DockerfileFacts):
        users = {file.path: (user_of(file.stages[-1]) or "").partition(":")[0] for file in images.dockerfiles}
        yield "USER is root", [path for path, user in users.items() if user in ("root", "0")]
        yield "No USER is set", [path for path, user in users.items() if not user]
    if shell := raw.facts(ShellUsageFacts):
        checks = (use for use in shell.image_uses if use.instruction == "HEALTHCHECK")
        yield "HEALTHCHECK runs a shell", [f"{use.path}:{use.line}" for use in checks]
        yield "Code starts other programs", [f"{c.path}:{c.line}" for c in shell.shell_outs if not c.in_test]
    if certificates := raw.facts(CertificateFacts):
        steps = (step for step in certificates.installations if step.custom and step.in_final_image)
        yield "Custom certificates are installed", [f"{step.path}:{step.line}" for step in steps]


def _other_flags(raw: RawFiles) -> Iterator[Flag]:
    if manifests := raw.facts(ManifestFacts):
        yield "Native modules", sorted({module.name for module in manifests.native_modules})
        yield (
            "Lockfile disagrees with",
            [manifest.path for manifest in manifests.manifests if manifest.lock.kind == "disagrees"],
        )
    if scan := raw.facts(CveFacts):
        yield (
            "Critical or high CVEs",
            [finding.id for finding in scan.findings if finding.severity in ("critical", "high")],
        )
    if rules := raw.facts(ConventionsFacts):
        yield "Conventions violated", [rule.id for rule in rules.conventions if rule.outcome == "fail"]
    if policy := raw.facts(PolicyFacts):
        yield "Policy violated", [f"{c.rule} at {c.path}:{c.line}" for c in policy.checks if c.outcome == "fail"]
    health = raw.model("envelope.json", Envelope).index_health
    yield "Stale indexes", [name for name, index in health.items() if index.freshness.kind == "stale"]


def _most_common(names: list[str]) -> dict[str, int]:
    return dict(Counter(names).most_common(_MOST_NAMES))


def _counts(raw: RawFiles) -> dict[str, int]:
    """A probe that did not run has no count, which is not the same as 0."""
    counts = {"files": len(raw.paths())}
    if (graph := raw.facts(DepGraphFacts)) and graph.packages:
        counts["packages"] = len(graph.packages)
    if images := raw.facts(DockerfileFacts):
        counts["dockerfiles"] = len(images.dockerfiles)
    if deployment := raw.facts(DeploymentFacts):
        counts["workloads"] = len({workload.plain_name for workload in deployment.workloads})
    if records := raw.facts(AdrsFacts):
        counts["adrs"] = len(records.adrs)
    return counts


def describe(raw: RawFiles) -> RepoSummary:
    stack, builds = raw.facts(LanguageFacts), raw.facts(BuildFacts)
    tests, ci = raw.facts(InventoryFacts), raw.facts(CiFacts)
    config, skills = raw.facts(RepoConfigFacts), raw.facts(SkillsFacts)
    images = raw.facts(DockerfileFacts)
    commands = builds.summary().commands if builds else {}
    flags = [*_container_flags(raw), *_other_flags(raw)]
    return RepoSummary(
        repo_id=raw.model("envelope.json", Envelope).repo_id,
        commit=raw.model("envelope.json", Envelope).commit,
        counts=_counts(raw),
        languages={language.name: len(language.files) for language in stack.ranked()[:_MOST_NAMES]} if stack else None,
        frameworks=stack.summary().frameworks[:_MOST_NAMES] if stack else None,
        build_tools=list(_most_common([project.tool for project in builds.projects])) if builds else None,
        commands={purpose: text for purpose, text in commands.items() if len(text) <= _LONGEST_COMMAND} or None,
        test_files=_most_common([test.framework for test in tests.test_files]) if tests else None,
        base_images=list(_most_common([file.stages[-1].base_image.partition("@")[0] for file in images.dockerfiles]))
        if images
        else None,
        entry_points=list(entry_points(raw))[:3] or None,
        ci=sorted({pipeline.provider for pipeline in ci.pipelines}) if ci else None,
        instructions=[file.path for file in config.instruction_files[:3]] if config else None,
        skills=[skill.name for skill in skills.skills if skill.applies][:_MOST_NAMES] if skills else None,
        risk_flags=[f"{fact}: {a_few(places, 2)}" for fact, places in flags if places],
    )


def expiries(raw: RawFiles) -> list[tuple[str, str]]:
    facts = raw.facts(ExceptionsFacts)
    return [(waiver.id, waiver.expires.isoformat()) for waiver in facts.exceptions] if facts else []
