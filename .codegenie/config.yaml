repo_id: rules_codegenie
# These describe other, made-up repositories.
exclude: [tests/e2e/, tests/fixtures/, tests/golden/]
