repo-context:
  image: condaforge/miniforge3 # Has Python, git, and the conda that installs the pinned Bazel.
  variables:
    GIT_DEPTH: "0" # The blast radius compares with the target branch.
    CODEGENIE_CACHE: /tmp/codegenie
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    # Set CODEGENIE_SOURCE to git+URL@COMMIT of rules_codegenie, and BAZEL_CACHE_URL as a masked variable.
    - pip install "$CODEGENIE_SOURCE"
    - codegenie gather --strict --remote-cache "$BAZEL_CACHE_URL"
    - codegenie query blast-radius --since "${CI_MERGE_REQUEST_DIFF_BASE_SHA:-HEAD~1}" --markdown > blast-radius.md
  artifacts:
    when: always
    expose_as: Blast radius
    paths: [blast-radius.md, .codegenie/context/]
