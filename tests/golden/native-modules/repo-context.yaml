# Written by rules_codegenie. A list that is cut has NAME_total beside it; raw/ has everything.
schema_version: '1.0'
repo_id: acme/native-modules
commit: aadbf87342fa7e188d591cec0af0fc9fe9cb2da3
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
  delivery_graph:
    status: ran
    confidence: high
    warnings: []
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
  dockerfile:
    status: ran
    confidence: high
    warnings: []
  entrypoint:
    status: ran
    confidence: high
    warnings: []
  shell_usage:
    status: ran
    confidence: high
    warnings: []
  certificate:
    status: ran
    confidence: high
    warnings: []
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
  primary: cpp
  secondary: [javascript, dockerfile, json]
  detected_files: {cpp: 1, javascript: 1, dockerfile: 1, json: 1}
  not_counted: {generated: 1}
  frameworks: []
  monorepo: null
build_system:
  tool: npm
  version: null
  commands: {install: npm ci, test: npm run test}
  artifacts: []
  runtimes: {}
  project_count: 1
  tools: {npm: 1}
  projects: []
  bazel: null
manifests:
  manifest_count: 1
  ecosystems: {npm: 1}
  lock_states: {agrees: 1}
  out_of_sync: []
  native_modules:
  - name: bcrypt
    ecosystem: npm
    system_libraries: []
  - name: sharp
    ecosystem: npm
    system_libraries: [libvips]
  - name: thumbnails
    ecosystem: npm
    system_libraries: []
  lockfiles:
  - {path: package-lock.json, manager: npm, package_count: 3}
  manifests:
  - path: package.json
    name: thumbnails
    version: 2.3.0
    dependency_counts: {runtime: 2}
    indirect_count: 0
    lock: agrees
    runtime_dependencies: [bcrypt, sharp]
delivery_graph:
  images:
  - image: Dockerfile
    workloads: []
    jobs: []
test_inventory:
  test_file_count: 0
  frameworks: {}
  kinds: {}
  suite_count: 0
  largest_suites: []
  smoke_tests: []
  coverage_files: []
import_graph:
  files: 2
  unread_files: 0
  languages:
  - {name: cpp, files: 1}
  - {name: javascript, files: 1}
  languages_not_covered: []
  edges: 0
  edges_by_kind: {}
  unresolved: 1
  unresolved_by_reason: {not_built: 1}
  most_imported: []
  most_used_packages:
  - {package: node_api.h, importers: 1}
  - {package: sharp, importers: 1}
file_references:
  references: {names: 1}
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
containerization:
  dockerfiles:
  - path: Dockerfile
    stage_count: 1
    base_image: node:22-alpine
    builder_images: []
    user: null
    workdir: /app
    expose: []
    entrypoint: null
    cmd:
      form: exec
      command: [node, index.js]
      line: 6
    has_healthcheck: false
entrypoint:
  entrypoints:
  - path: Dockerfile
    form: exec
    program: node
    file: index.js
    interpreter: node
    bash_features: []
    execs: null
    traps: []
shell_usage:
  images:
  - path: Dockerfile
    build_steps: 2
    at_run_time: []
  shell_out_count: 0
  shell_outs_in_tests: 0
  programs: []
  shell_outs: []
  languages_not_read: [cpp]
custom_certificates:
  installations: []
  system_bundle_installed_by: []
  file_count: 0
  files: []
  image: null
