"""The built-in probes, in the order of their slices in `repo-context.yaml`."""

DEFAULT_PROBES = [
    # Layer A: the repo map.
    "//probes/repo_map/language_detection",
    "//probes/repo_map/build_system",
    "//probes/repo_map/bazel_graph",
    "//probes/repo_map/manifests",
    "//probes/repo_map/ci",
    "//probes/repo_map/deployment",
    "//probes/repo_map/delivery_graph",
    "//probes/repo_map/test_inventory",

    # Layer B: semantics.
    "//probes/semantics/import_graph",
    "//probes/semantics/file_references",
    "//probes/semantics/dep_graph",
    "//probes/semantics/scip_index",
    "//probes/semantics/symbol_graph",
    "//probes/semantics/cross_repo",
    "//probes/semantics/generated_code",
    "//probes/semantics/node_reflection",
    "//probes/semantics/semantic_index_meta",
    "//probes/semantics/security_index",

    # Layer C: the container.
    "//probes/container/dockerfile",
    "//probes/container/entrypoint",
    "//probes/container/shell_usage",
    "//probes/container/certificate",
    "//probes/container/sbom",
    "//probes/container/cve",
    "//probes/container/runtime_trace",

    # Layer D: the organization.
    "//probes/organization/repo_config",
    "//probes/organization/skills_index",
    "//probes/organization/adrs",
    "//probes/organization/policy",
    "//probes/organization/conventions",
    "//probes/organization/exceptions",
    "//probes/organization/repo_notes",
    "//probes/organization/repo_docs",
    "//probes/organization/external_docs",

    # Layer E: operations.
    "//probes/operations/ownership",
    "//probes/operations/service_topology",
    "//probes/operations/slo",
    "//probes/operations/production_config",

    # Layer G: scanners.
    "//probes/scanners/semgrep",
    "//probes/scanners/ast_grep",
    "//probes/scanners/ripgrep_curated",
    "//probes/scanners/secret_scan",
    "//probes/scanners/test_coverage_mapping",
]
