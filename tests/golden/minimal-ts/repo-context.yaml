# Written by rules_codegenie. A list that is cut has NAME_total beside it; raw/ has everything.
schema_version: '1.0'
repo_id: acme/minimal-ts
commit: 68e3ba309b65a2486962612df8a61e21a2b0bd1a
gathered_at: '2026-01-01T00:00:00Z'
profile: fast
gather_status: complete
probe_failures: []
probes:
  listing:
    status: ran
    confidence: high
    warnings: []
  language_detection:
    status: ran
    confidence: high
    warnings: []
  build_system:
    status: ran
    confidence: high
    warnings: []
  bazel_graph: {status: skipped, reason: no_inputs}
  manifests:
    status: ran
    confidence: high
    warnings: []
  ci: {status: skipped, reason: no_inputs}
  deployment: {status: skipped, reason: no_inputs}
  delivery_graph: {status: skipped, reason: no_inputs}
  test_inventory:
    status: ran
    confidence: high
    warnings: []
  import_graph:
    status: ran
    confidence: high
    warnings: []
  file_references:
    status: ran
    confidence: high
    warnings: []
  dep_graph:
    status: ran
    confidence: high
    warnings: []
  scip_index: {status: skipped, reason: not_configured}
  symbol_graph:
    status: ran
    confidence: high
    warnings: []
  cross_repo: {status: skipped, reason: not_configured}
  generated_code:
    status: ran
    confidence: high
    warnings: []
  node_reflection:
    status: ran
    confidence: high
    warnings: []
  semantic_index_meta: {status: skipped, reason: not_configured}
  security_index: {status: skipped, reason: not_configured}
  dockerfile: {status: skipped, reason: no_inputs}
  entrypoint: {status: skipped, reason: no_inputs}
  shell_usage: {status: skipped, reason: no_inputs}
  certificate: {status: skipped, reason: no_inputs}
  sbom: {status: skipped, reason: not_in_profile}
  cve: {status: skipped, reason: not_in_profile}
  runtime_trace: {status: skipped, reason: not_in_profile}
  repo_config: {status: skipped, reason: no_inputs}
  skills_index: {status: skipped, reason: no_inputs}
  adrs: {status: skipped, reason: no_inputs}
  policy: {status: skipped, reason: no_inputs}
  conventions: {status: skipped, reason: no_inputs}
  exceptions: {status: skipped, reason: no_inputs}
  repo_notes: {status: skipped, reason: no_inputs}
  repo_docs: {status: skipped, reason: no_inputs}
  external_docs: {status: skipped, reason: not_configured}
  ownership: {status: skipped, reason: no_inputs}
  service_topology: {status: skipped, reason: no_inputs}
  slo: {status: skipped, reason: no_inputs}
  production_config: {status: skipped, reason: no_inputs}
  semgrep: {status: skipped, reason: not_in_profile}
  ast_grep: {status: skipped, reason: not_in_profile}
  ripgrep_curated: {status: skipped, reason: not_in_profile}
  secret_scan: {status: skipped, reason: not_in_profile}
  test_coverage_mapping: {status: skipped, reason: no_inputs}
  index_health:
    status: ran
    confidence: high
    warnings: []
index_health:
  import_graph:
    confidence: high
    freshness: {kind: fresh, indexed_at: '2026-01-01T00:00:00Z'}
language_stack:
  primary: typescript
  secondary: [json]
  detected_files: {typescript: 3, json: 2}
  not_counted: {}
  frameworks: []
  monorepo: null
build_system:
  tool: npm
  version: null
  commands: {install: npm install, build: npm run build, test: npm run test}
  artifacts: []
  runtimes: {node: '>=22'}
  project_count: 1
  tools: {npm: 1}
  projects: []
  bazel: null
manifests:
  manifest_count: 1
  ecosystems: {npm: 1}
  lock_states: {missing: 1}
  out_of_sync: []
  native_modules: []
  lockfiles: []
  manifests:
  - path: package.json
    name: greeter
    version: 1.0.0
    dependency_counts: {dev: 2}
    indirect_count: 0
    lock: missing
    runtime_dependencies: []
test_inventory:
  test_file_count: 1
  frameworks: {vitest: 1}
  kinds: {unit: 1}
  suite_count: 1
  largest_suites:
  - {path: ., framework: vitest, command: npm run test, files: 1}
  smoke_tests: []
  coverage_files: []
import_graph:
  files: 3
  unread_files: 0
  languages:
  - {name: typescript, files: 3}
  languages_not_covered: []
  edges: 2
  edges_by_kind: {value: 2}
  unresolved: 0
  unresolved_by_reason: {}
  most_imported:
  - {path: src/greet.ts, importers: 2}
  most_used_packages:
  - {package: vitest, importers: 1}
file_references:
  references: {}
  suite_inputs: 0
dep_graph:
  package_count: 1
  edge_count: 0
  third_party_count: 2
  unresolved_count: 0
  most_depended_on: []
  cycles: []
symbol_graph:
  files: 1
  definitions: 1
  exported: 1
  by_kind: {function: 1}
  most_subtyped: []
generated_code:
  files: 0
  minified: 0
  generators: []
  configs: []
node_reflection:
  counts: {}
  sites: []
  files_with_decorators: 0
  decorators: []
