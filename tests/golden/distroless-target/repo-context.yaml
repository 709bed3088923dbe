# Written by rules_codegenie. A list that is cut has NAME_total beside it; raw/ has everything.
schema_version: '1.0'
repo_id: acme/reports
commit: c7eb9b5b903c403afad23d060874782edd1aaae4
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
  deployment:
    status: ran
    confidence: high
    warnings: []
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
  repo_config:
    status: ran
    confidence: high
    warnings: []
  skills_index:
    status: ran
    confidence: high
    warnings: []
  adrs:
    status: ran
    confidence: high
    warnings: []
  policy:
    status: ran
    confidence: high
    warnings: []
  conventions:
    status: ran
    confidence: high
    warnings: []
  exceptions:
    status: ran
    confidence: high
    warnings: []
  repo_notes:
    status: ran
    confidence: high
    warnings: []
  repo_docs:
    status: ran
    confidence: high
    warnings: []
  external_docs: {status: skipped, reason: not_configured}
  ownership: {status: skipped, reason: no_inputs}
  service_topology:
    status: ran
    confidence: high
    warnings: []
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
  conventions:
    confidence: high
    freshness: {kind: fresh, indexed_at: '2026-01-01T00:00:00Z'}
  import_graph:
    confidence: high
    freshness: {kind: fresh, indexed_at: '2026-01-01T00:00:00Z'}
  skills:
    confidence: high
    freshness: {kind: fresh, indexed_at: '2026-01-01T00:00:00Z'}
language_stack:
  primary: javascript
  secondary: [dockerfile, shell, yaml, json, markdown]
  detected_files: {javascript: 1, dockerfile: 1, shell: 1, yaml: 5, json: 1, markdown: 4}
  not_counted: {}
  frameworks: [fastify]
  monorepo: null
build_system:
  tool: npm
  version: null
  commands: {install: npm install, start: npm run start}
  artifacts: []
  runtimes: {}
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
    name: reports
    version: 3.0.0
    dependency_counts: {runtime: 1}
    indirect_count: 0
    lock: missing
    runtime_dependencies: [fastify]
deployment:
  workload_counts: {compose: 2}
  environments: []
  workloads:
  - name: db
    scope: .
    kinds: [service]
    sources: [compose]
    definition_count: 1
    paths: [compose.yaml]
    images: ['postgres:17']
    dockerfiles: []
    ports: []
    has_health_check: false
  - name: reports
    scope: .
    kinds: [service]
    sources: [compose]
    definition_count: 1
    paths: [compose.yaml]
    images: []
    dockerfiles: [Dockerfile]
    ports: [3000]
    has_health_check: false
  charts: []
  stacks: []
delivery_graph:
  images:
  - image: Dockerfile
    workloads: [reports]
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
  files: 1
  unread_files: 0
  languages:
  - {name: javascript, files: 1}
  languages_not_covered: []
  edges: 0
  edges_by_kind: {}
  unresolved: 0
  unresolved_by_reason: {}
  most_imported: []
  most_used_packages:
  - {package: fastify, importers: 1}
file_references:
  references: {}
  suite_inputs: 0
dep_graph:
  package_count: 1
  edge_count: 0
  third_party_count: 1
  unresolved_count: 0
  most_depended_on: []
  cycles: []
symbol_graph:
  files: 1
  definitions: 1
  exported: 0
  by_kind: {variable: 1}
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
    stage_count: 2
    base_image: node:22-slim
    builder_images: ['node:22']
    user: null
    workdir: /app
    expose: [3000/tcp]
    entrypoint:
      form: shell
      command: [./entrypoint.sh]
      line: 15
    cmd: null
    has_healthcheck: true
entrypoint:
  entrypoints:
  - path: Dockerfile
    form: shell
    program: ./entrypoint.sh
    file: entrypoint.sh
    interpreter: /bin/bash
    bash_features: [pipefail, '[[ ]]']
    execs: false
    traps: []
shell_usage:
  images:
  - path: Dockerfile
    build_steps: 2
    at_run_time:
    - path: Dockerfile
      line: 14
      instruction: HEALTHCHECK
      when: run
      how: shell_form
      shell: /bin/sh
      programs: [curl]
    - path: Dockerfile
      line: 15
      instruction: ENTRYPOINT
      when: run
      how: shell_form
      shell: /bin/sh
      programs: [./entrypoint.sh]
    - path: Dockerfile
      line: 15
      instruction: ENTRYPOINT
      when: run
      how: shell_script
      shell: /bin/bash
      programs: [psql, node]
  shell_out_count: 1
  shell_outs_in_tests: 0
  programs: ['<REDACTED:fingerprint=dc861d10>']
  shell_outs:
  - {path: server.js, line: 5, call: child_process.execSync, shell: true, program: '<REDACTED:fingerprint=dc861d10>', in_test: false}
  languages_not_read: []
custom_certificates:
  installations:
  - path: Dockerfile
    line: 8
    stage: 1
    in_final_image: true
    method: copy
    detail: certs/company-ca.crt
    target: /usr/local/share/ca-certificates
    custom: true
    files: []
  - path: Dockerfile
    line: 9
    stage: 1
    in_final_image: true
    method: trust_store_update
    detail: update-ca-certificates
    target: null
    custom: true
    files: []
  system_bundle_installed_by: []
  file_count: 0
  files: []
  image: null
organizational:
  agents_md_present: true
  instruction_files:
  - {path: AGENTS.md, audience: agents, scope: ., size: 44}
  available_skills:
  - {name: distroless, description: Move a Node service to a distroless image, tier: repo, applies: true}
  adrs:
  - {id: ADR-0001, title: Render PDFs in process, status: proposed, path: docs/adr/0001-render-pdfs-in-process.md}
  policy:
    policies:
    - name: null
      allowed_base_images: [gcr.io/distroless/*]
      allowed_registries: null
      required_labels: []
      allow_root_user: false
      required_reviewers: []
      pull_request_labels: []
      protected_branches: []
      path: .codegenie/policy.yaml
      tier: repo
    not_supplied: []
    checks_passed: 0
    violations:
    - {path: Dockerfile, line: 6, policy: .codegenie/policy.yaml, rule: allowed_base_images, outcome: fail, subject: 'node:22-slim'}
    undecided:
    - {path: Dockerfile, line: 6, policy: .codegenie/policy.yaml, rule: allow_root_user, outcome: unknown, subject: null}
  conventions:
    followed: [has-health]
    violated: [exec-form]
    not_applicable: []
    undecided: []
    first_violations:
    - {path: Dockerfile, line: null, id: exec-form, files: 1}
  exceptions:
    active:
    - id: allowed_base_images
      expires: '2026-06-30'
    expired: []
    unjudged: []
  repo_notes:
  - {path: .codegenie/notes/pdf.md, title: PDF rendering, size: 53}
  repo_docs:
  - {path: docs/adr/0001-render-pdfs-in-process.md, title: 1. Render PDFs in process, size: 89}
service_topology:
  service_count: 2
  edge_count: 1
  services:
  - name: db
    scope: .
    kind: workload
    calls: []
    called_by: [reports]
  - name: reports
    scope: .
    kind: workload
    calls: [db]
    called_by: []
