"""The built-in probes, in the order of their slices in `repo-context.yaml`."""

DEFAULT_PROBES = [
    # Layer A: the repo map.

    # Layer B: semantics.
    "//probes/semantics/import_graph",

    # Layer C: the container.
    "//probes/container/dockerfile",
    "//probes/container/entrypoint",
    "//probes/container/shell_usage",
    "//probes/container/certificate",

    # Layer D: the organization.

    # Layer E: operations.

    # Layer G: scanners.
]
