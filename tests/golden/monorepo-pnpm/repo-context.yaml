# Written by rules_codegenie. A list that is cut has NAME_total beside it; raw/ has everything.
schema_version: '1.0'
repo_id: acme/monorepo-pnpm
commit: 1fccf0ddd03509218888acc9caf9ad8297290d3a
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
  ci:
    status: ran
    confidence: high
    warnings: []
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
  repo_config: {status: skipped, reason: no_inputs}
  skills_index: {status: skipped, reason: no_inputs}
  adrs: {status: skipped, reason: no_inputs}
  policy: {status: skipped, reason: no_inputs}
  conventions: {status: skipped, reason: no_inputs}
  exceptions: {status: skipped, reason: no_inputs}
  repo_notes: {status: skipped, reason: no_inputs}
  repo_docs: {status: skipped, reason: no_inputs}
  external_docs: {status: skipped, reason: not_configured}
  ownership:
    status: ran
    confidence: high
    warnings: []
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
  import_graph:
    confidence: high
    freshness: {kind: fresh, indexed_at: '2026-01-01T00:00:00Z'}
language_stack:
  primary: typescript
  secondary: [dockerfile, json, yaml]
  detected_files: {typescript: 6, dockerfile: 2, json: 5, yaml: 4}
  not_counted: {generated: 1}
  frameworks: [express]
  monorepo:
    tools: [pnpm]
    member_count: 3
build_system:
  tool: pnpm
  version: 9.15.0
  commands: {install: pnpm install --frozen-lockfile, build: pnpm run build, test: pnpm run test}
  artifacts: []
  runtimes: {}
  project_count: 4
  tools: {pnpm: 4}
  projects:
  - path: packages/money
    tool: pnpm
    commands: {install: pnpm install --frozen-lockfile, build: pnpm run build}
    runtimes: {}
  - path: services/pay
    tool: pnpm
    commands: {install: pnpm install --frozen-lockfile}
    runtimes: {}
  - path: services/web
    tool: pnpm
    commands: {install: pnpm install --frozen-lockfile}
    runtimes: {}
  bazel: null
manifests:
  manifest_count: 4
  ecosystems: {npm: 4}
  lock_states: {agrees: 4}
  out_of_sync: []
  native_modules: []
  lockfiles:
  - {path: pnpm-lock.yaml, manager: pnpm, package_count: 2}
  manifests:
  - path: package.json
    name: shop
    version: null
    dependency_counts: {dev: 1}
    indirect_count: 0
    lock: agrees
    runtime_dependencies: []
  - path: packages/money/package.json
    name: '@acme/money'
    version: 1.0.0
    dependency_counts: {}
    indirect_count: 0
    lock: agrees
    runtime_dependencies: []
  - path: services/pay/package.json
    name: pay
    version: null
    dependency_counts: {runtime: 2}
    indirect_count: 0
    lock: agrees
    runtime_dependencies: ['@acme/money', express]
  - path: services/web/package.json
    name: web
    version: null
    dependency_counts: {runtime: 1}
    indirect_count: 0
    lock: agrees
    runtime_dependencies: [express]
ci:
  providers: [github_actions]
  test_commands: []
  smoke_test_commands: []
  deploy_commands: []
  image_builds:
  - job: .github/workflows/images.yml#pay
    tool: docker
    dockerfile: services/pay/Dockerfile
    config: null
    tags: ['example.com/acme/pay:1.4.0']
  - job: .github/workflows/images.yml#web
    tool: docker
    dockerfile: services/web/Dockerfile
    config: null
    tags: ['example.com/acme/web:1.4.0']
  pipelines:
  - path: .github/workflows/images.yml
    provider: github_actions
    triggers: [push]
    job_count: 2
    jobs: [pay, web]
    purposes: [image_build]
  secrets: []
deployment:
  workload_counts: {kubernetes: 2}
  environments: []
  workloads:
  - name: pay
    scope: null
    kinds: [Deployment]
    sources: [kubernetes]
    definition_count: 1
    paths: [deploy/pay.yaml]
    images: ['example.com/acme/pay:1.4.0']
    dockerfiles: [services/pay/Dockerfile]
    ports: [8080]
    has_health_check: false
  - name: web
    scope: null
    kinds: [Deployment]
    sources: [kubernetes]
    definition_count: 1
    paths: [deploy/web.yaml]
    images: ['example.com/acme/web:1.4.0']
    dockerfiles: [services/web/Dockerfile]
    ports: [8080]
    has_health_check: false
  charts: []
  stacks: []
delivery_graph:
  images:
  - image: services/pay/Dockerfile
    workloads: [pay]
    jobs: [.github/workflows/images.yml#pay]
  - image: services/web/Dockerfile
    workloads: [web]
    jobs: [.github/workflows/images.yml#web]
test_inventory:
  test_file_count: 1
  frameworks: {vitest: 1}
  kinds: {unit: 1}
  suite_count: 1
  largest_suites:
  - {path: ., framework: vitest, command: pnpm run test, files: 1}
  smoke_tests: []
  coverage_files: []
import_graph:
  files: 6
  unread_files: 0
  languages:
  - {name: typescript, files: 6}
  languages_not_covered: []
  edges: 4
  edges_by_kind: {value: 4}
  unresolved: 0
  unresolved_by_reason: {}
  most_imported:
  - {path: services/pay/src/charge.ts, importers: 2}
  - {path: packages/money/src/index.ts, importers: 1}
  - {path: packages/money/src/round.ts, importers: 1}
  most_used_packages:
  - {package: express, importers: 2}
  - {package: vitest, importers: 1}
file_references:
  references: {}
  suite_inputs: 0
dep_graph:
  package_count: 4
  edge_count: 1
  third_party_count: 2
  unresolved_count: 0
  most_depended_on:
  - {name: '@acme/money', path: packages/money, dependents: 1}
  cycles: []
symbol_graph:
  files: 3
  definitions: 2
  exported: 2
  by_kind: {function: 2}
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
  - path: services/pay/Dockerfile
    stage_count: 1
    base_image: node:22-slim
    builder_images: []
    user: node
    workdir: /app
    expose: [8080/tcp]
    entrypoint: null
    cmd:
      form: exec
      command: [node, src/main.ts]
      line: 7
    has_healthcheck: false
  - path: services/web/Dockerfile
    stage_count: 1
    base_image: node:22-slim
    builder_images: []
    user: node
    workdir: /app
    expose: [8080/tcp]
    entrypoint: null
    cmd:
      form: exec
      command: [node, src/main.ts]
      line: 6
    has_healthcheck: false
entrypoint:
  entrypoints:
  - path: services/pay/Dockerfile
    form: exec
    program: node
    file: services/pay/src/main.ts
    interpreter: node
    bash_features: []
    execs: null
    traps: []
  - path: services/web/Dockerfile
    form: exec
    program: node
    file: services/web/src/main.ts
    interpreter: node
    bash_features: []
    execs: null
    traps: []
shell_usage:
  images: []
  shell_out_count: 0
  shell_outs_in_tests: 0
  programs: []
  shell_outs: []
  languages_not_read: []
custom_certificates:
  installations: []
  system_bundle_installed_by: []
  file_count: 0
  files: []
  image: null
ownership:
  codeowners: .github/CODEOWNERS
  dialect: github
  owners:
  - {owner: '@acme/payments', files: 5}
  - {owner: '@acme/platform', files: 4}
  - {owner: '@acme/storefront', files: 3}
  owned_files: 12
  unowned_files: 7
  unowned_folders:
  - {path: ., files: 3}
  - {path: .github, files: 2}
  - {path: deploy, files: 2}
  entities: []
  on_call: []
service_topology:
  service_count: 2
  edge_count: 1
  services:
  - name: pay
    scope: null
    kind: workload
    calls: []
    called_by: [web]
  - name: web
    scope: null
    kind: workload
    calls: [pay]
    called_by: []
