# For a Node service `api` that starts at src/server.js. Copy it to .codegenie/tccm/ and put in your own names.
schema_version: "1"
task_class: distroless_migration
required_probes: [dockerfile, entrypoint, shell_usage, manifests, runtime_trace]
required_skills: [distroless-node]
confidence_floor:
  kind: degraded
  reason: Matching by name finds every place that starts a program.
derived_queries:
  - {compute: producers_of, pkg: api} # What else goes into the image.
  - {compute: reverse_lookup, module: child_process} # What may need a shell.
  - {compute: refs_to, symbol: execSync}
  - {compute: tests_exercising, symbol: src/server.js}
