"""The files of tools that are not read, by their names. Each is a gap for the answers that it could add to."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from codegenie.query.basis import Basis
from codegenie.query.snapshot import Snapshot
from codegenie.query.store.index import Index


class Unread(NamedTuple):
    code: str
    sentence: str
    paths: re.Pattern[str]

    def _files(self, index: Index) -> list[str]:
        return sorted(filter(self.paths.search, index.digests))

    def heed(self, snapshot: Snapshot, basis: Basis, where: Callable[[str], bool] = lambda _: True) -> None:
        for path in filter(where, snapshot.index.view(self._files)):
            basis.gap(self.code, path, self.sentence)


PIPELINES = Unread(
    "provider_not_read",
    "the jobs of {} are not read",
    re.compile(
        r"""(?x)^(?:(?:\.travis|\.?azure-pipelines[^/]*|bitbucket-pipelines|\.?appveyor|\.cirrus|cloudbuild|buildspec|codemagic
        |bitrise|\.zuul|zuul)\.ya?ml$ | \.woodpecker | \.(?:gitea|forgejo)/workflows/ | \.(?:semaphore|teamcity|harness)/)"""
    ),
)
HOOKS = Unread(
    "provider_not_read", "the hooks of {} are not read", re.compile(r"^(?:\.?lefthook\.ya?ml|\.overcommit\.yml)$")
)
DEPLOYERS = Unread(
    "deployer_not_read",
    "what {} deploys is not read",
    re.compile(
        r"""(?x)(?:^|/)(?:serverless\.(?:ya?ml|ts) | samconfig\.toml | Procfile | fly\.toml | \.ko\.yaml | wrangler\.\w+
        | render\.yaml | zappa_settings\.\w+ | sst\.config\.ts)$"""
    ),
)
MANIFESTS = Unread(
    "unsupported_format",
    "the dependencies of {} are not read",
    re.compile(
        r"""(?x)(?:^|/)(?:environment\.ya?ml | pixi\.toml | pubspec\.yaml | mix\.exs | rebar\.config | conanfile\.(?:txt|py)
        | vcpkg\.json | deno\.jsonc? | Podfile | deps\.edn | project\.clj | [^/]+\.cabal | maven_install\.json)$"""
    ),
)
TESTS = Unread(
    "runner_not_read",
    "the runner of {} is not known, and it may test this",
    re.compile(r"(?:\.tftest\.hcl|(?:^|/)(?:tests?/(?:[^/]+/)*test_[^/]*\.sh|[^/]*_test\.sh|tests/[^/]+_test\.yaml))$"),
)
_STORY_RUNNERS = ("@storybook/test-runner", "@storybook/addon-vitest", "@storybook/experimental-addon-test")


def heed_stories(snapshot: Snapshot, basis: Basis, affected: Iterable[str]) -> None:
    """With one of these installed, each of Storybook's stories is a test."""
    if snapshot.index.rows("SELECT 1 FROM third_party WHERE name IN (?, ?, ?)", *_STORY_RUNNERS):
        for path in (path for path in affected if ".stories." in path or ".storybook/" in path):
            basis.gap(TESTS.code, path, "Storybook's runner is not read, and it runs {}")
