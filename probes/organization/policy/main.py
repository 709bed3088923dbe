"""Reports the repository's and the organization's policies, and how the Dockerfiles compare with them."""

import re

from codegenie import sdk
from codegenie.sdk.paths import folder_of
from codegenie_schemas.slices.dockerfile import DockerfileFacts
from codegenie_schemas.slices.policy import Policy, PolicyFacts, PolicyFile
from codegenie_schemas.slices.repo_config import PolicyRepo, RepoConfigFacts
from probes.organization.policy.checks import check

_HOW_TO_SUPPLY = (
    "A policy that `policy_repos` names was not supplied, and is never fetched. Check it out and pass `--policy DIR`; "
    'under Bazel, use `codegenie.folder(name = "policy", path = DIR)`'
)


def _short_name(name: str) -> str:
    """`acme/policy`, `@policy` and a URL that ends in `policy.git` are all called `policy`."""
    return re.split("[/:]", name.rstrip("/").removesuffix(".git"))[-1].lstrip("@").lower()


def _not_supplied(wanted: list[PolicyRepo], policies: list[Policy]) -> list[PolicyRepo]:
    """A policy goes by its `name`, or else by its folder's. One that has neither to show stands for any one entry."""
    missing: dict[str, PolicyRepo] = {}
    for repo in wanted:
        missing.setdefault(_short_name(repo.name), repo)
    spare = 0
    for policy in (policy for policy in policies if policy.tier == "org"):
        is_wanted = missing.pop(_short_name(policy.name or folder_of(policy.path)), None)
        spare += not (is_wanted or policy.name)
    # With too few to spare, there is no telling which of the entries they stand for.
    return list(missing.values()) if len(missing) > spare else []


def gather(probe: sdk.Probe) -> PolicyFacts | sdk.Skip:
    policies = []
    for file in probe.files:
        with probe.reading(file):
            written = sdk.validated(file.yaml(), PolicyFile)
            policies.append(Policy(**dict(written), path=file.path, tier="org" if file.group else "repo"))
    config = probe.facts_of("repo_config", RepoConfigFacts)
    missing = _not_supplied(config.policy_repos if config else [], policies)
    for repo in missing:
        probe.warn("policy_not_supplied", _HOW_TO_SUPPLY, repo.declared_in, repo.line)
    if not (policies or missing):
        return sdk.Skip()
    facts = probe.facts_of("dockerfile", DockerfileFacts)
    checks = [
        finding
        for dockerfile in (facts.dockerfiles if facts else [])
        for policy in policies
        for finding in check(dockerfile, policy)
    ]
    return PolicyFacts(policies=policies, not_supplied=[repo.name for repo in missing], checks=checks)


if __name__ == "__main__":
    sdk.run(gather)
