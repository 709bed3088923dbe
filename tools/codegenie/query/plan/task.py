"""What a kind of task adds to a plan: the tools of its skills, the probes of its manifest, and the policy."""

import shlex
from collections.abc import Iterator

from codegenie.query.impact.trace import Impact
from codegenie.query.plan.check import Check, check
from codegenie.query.tccm import Ok, TCCMLoader
from codegenie.query.verbs.bundle import stored_manifests
from codegenie.query.verbs.constraints import is_for_task
from codegenie_schemas.slices.policy import PolicyFacts
from codegenie_schemas.slices.skills_index import SkillsFacts

_GATHER_ALL = "codegenie gather --profile full --strict"
_PROBES_THAT_SCAN = {"ast_grep", "cve", "ripgrep_curated", "sbom", "secret_scan", "security_index", "semgrep"}
_SCANS = {
    "gitleaks": "gitleaks dir .",
    "govulncheck": "govulncheck ./...",
    "grype": "grype dir:.",
    "osv-scanner": "osv-scanner scan -r .",
    "syft": "syft scan dir:.",
    "trivy": "trivy fs .",
    **dict.fromkeys(["ast-grep", "kingfisher", "semgrep"], _GATHER_ALL),  # These need rules, which a gather brings.
}


def task_checks(impact: Impact, task: str) -> Iterator[Check]:
    snapshot = impact.snapshot
    skills = snapshot.index.facts(SkillsFacts)
    for skill in skills.skills if skills else ():
        if skill.applies and skill.applies_to.task_types and is_for_task(task, skill.applies_to.task_types):
            yield from (check("scan", _SCANS[tool], ".", [tool]) for tool in skill.required_tools if tool in _SCANS)
    for name, path in stored_manifests(snapshot).items():
        loaded = TCCMLoader.load(path)
        if isinstance(loaded, Ok) and is_for_task(task, [loaded.value.task_class]):
            if probes := sorted(_PROBES_THAT_SCAN.intersection(loaded.value.required_probes)):
                yield check("scan", _GATHER_ALL, ".", probes, is_declared=True)
            yield check(
                "policy", f"codegenie query bundle {shlex.quote(name)} --refresh", ".", [name], is_declared=True
            )
    if (policies := snapshot.index.facts(PolicyFacts)) and policies.policies:
        paths = [policy.path for policy in policies.policies]
        yield check("policy", "codegenie query policy --refresh", ".", paths, is_declared=True)
