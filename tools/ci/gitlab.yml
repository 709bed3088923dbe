# Gathers the repository through a cache, and shows what a merge request does beside it.
spec:
  inputs:
    source:
      description: What pip installs, as git+URL@COMMIT of rules_codegenie.
    stage:
      default: test
---
codegenie-review:
  stage: $[[ inputs.stage ]]
  image: condaforge/miniforge3 # Has Python, git, and the conda that installs the pinned Bazel.
  variables:
    GIT_DEPTH: "0"
    CODEGENIE_CACHE: /tmp/codegenie
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  cache:
    key: codegenie-disk
    paths: [.codegenie-disk/]
  script:
    - pip install --quiet "$[[ inputs.source ]]"
    # GitLab caches only what lies in the checkout, where a gather would read it.
    - mkdir -p "$CODEGENIE_CACHE" .codegenie-disk && mv .codegenie-disk "$CODEGENIE_CACHE/disk"
    - codegenie gather --remote-cache "${BAZEL_CACHE_URL:-}"
    - codegenie diff "${CI_MERGE_REQUEST_DIFF_BASE_SHA:-HEAD~1}" --markdown > /tmp/review.md
    - mv "$CODEGENIE_CACHE/disk" .codegenie-disk && mv /tmp/review.md review.md
  artifacts:
    expose_as: What this change does
    paths: [review.md]
