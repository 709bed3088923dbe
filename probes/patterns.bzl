"""Patterns for the probes whose formats may be in a YAML or JSON file of any name."""

# Files that their names show to be another tool's.
_OTHER_YAML = [
    "**/*-lock.yaml",
    "**/.changeset/**",
    "**/.github/ISSUE_TEMPLATE/**",
    "**/.golangci.*",
    "**/.pre-commit-*.yaml",
    "**/.readthedocs.*",
    "**/.yarnrc.yml",
    "**/*codecov.yml",
    "**/mkdocs.yml",
    "**/pnpm-workspace.yaml",
    ".codegenie/**",
]

_CI_YAML = [
    "**/.buildkite/**",
    "**/.circleci/**",
    "**/.drone.yml",
    "**/.github/actions/**",
    "**/.github/workflows/**",
    "**/.gitlab-ci.yml",
]

_OTHER_JSON = [
    "**/*-lock.json",
    "**/*.config.json",
    "**/*.lock.json",
    "**/*.schema.json",
    "**/.*.json",
    "**/.devcontainer/**/*.json",
    "**/.vscode/**",
    "**/composer.json",
    "**/i18n/**/*.json",
    "**/jsconfig*.json",
    "**/locales/**/*.json",
    "**/package.json",
    "**/project.json",
    "**/tsconfig*.json",
]

ANY_YAML_AND_PATH_FILTERS = ["**/*.yaml", "**/*.yml"] + ["!" + pattern for pattern in _OTHER_YAML]

ANY_YAML = ANY_YAML_AND_PATH_FILTERS + ["!**/.github/*.yaml", "!**/.github/*.yml"]

# What a CI step or a person calls to build, check or ship.
SCRIPTS = ["**/*.bash", "**/*.mk", "**/*.sh", "**/GNUmakefile", "**/Makefile"] + [
    folder + "/*"
    for folder in [".github/scripts", "bin", "ci", "hack", "script", "scripts"]
]
ANY_YAML_BUT_CI = ANY_YAML + ["!" + pattern for pattern in _CI_YAML]
ANY_JSON = ["**/*.json"] + ["!" + pattern for pattern in _OTHER_JSON]

# Kubernetes manifests in JSON are rare, so they are looked for only in the usual folders.
MANIFEST_JSON = [
    "**/%s/**/*.json" % folder
    for folder in ["deploy", "deployment", "deployments", "k8s", "kube", "kubernetes", "manifests"]
]

DEPLOYMENT_FILES = [
    "**/*.hcl",
    "**/*.nomad",
    "**/*.tf",
    "**/*.tf.json",
    "**/Kustomization",
    "**/cdk.json",
    "**/docker-bake*.json",
    "!**/.terraform.lock.hcl",
]
