"""A chart and a kustomization, which the real tools are also given."""

HELM = {
    "chart/Chart.yaml": """\
apiVersion: v2
name: shop
version: 1.2.3+build
appVersion: 1.10
dependencies:
  - {name: worker, version: 0.1.0, alias: mailer}
  - {name: worker, version: 0.1.0, alias: spare, condition: spare.enabled}
""",
    "chart/values.yaml": """\
global: {registry: example.com}
image:
  name: shop
  tag: ""
replicas: 2
debug: no
build: 20260101
ports: {metrics: 9090, http: 8080}
env:
  GREETING: "hello {{ .Release.Name }}"
  REMOVED: soon
sidecars:
  - {name: proxy, image: "envoy:1.30", args: [--level, "1", "yes", "a: b"]}
mailer: {queue: mail}
spare: {enabled: false}
cron: false
""",
    "chart/values-prod.yaml": "image:\n  tag: 2.5.0\nreplicas: 6\nenv: {REMOVED: null}\ncron: true\n",
    "chart/templates/_helpers.tpl": """\
{{/* A name, with }} in a comment. */}}
{{- define "shop.name" -}}
{{- $name := default .Chart.Name .Values.nameOverride -}}
{{- if contains $name .Release.Name }}{{ $name = .Release.Name }}
{{- else if .Values.debug }}{{ $name = "debug" }}
{{- else }}{{ $name = printf "%s-%s" .Release.Name $name }}{{ end -}}
{{ $name | trunc 63 | trimSuffix "-" }}
{{- end }}
{{- define "shop.labels" -}}
app: {{ template "shop.name" . }}
chart: {{ printf "%s-%s" .Chart.Name .Chart.Version | replace "+" "_" | quote }}
{{- end }}
""",
    "chart/templates/NOTES.txt": "Thanks: {{ .Release.Name }}: installed\n",
    "chart/templates/shop.yaml": """\
apiVersion: {{ ternary "apps/v1" "old/v1" (semverCompare ">=1.19-0" .Capabilities.KubeVersion.Version) }}
kind: Deployment
metadata:
  name: {{ include "shop.name" . }}
spec:
  replicas: {{ .Values.replicas }}
  template:
    metadata:
      labels: {{- include "shop.labels" . | nindent 8 }}
    spec:
      containers:
        - name: shop
          image: {{ .Values.global.registry }}/{{ .Values.image.name }}:{{ .Values.image.tag | default .Chart.AppVersion }}
          args:
            - {{ .Values.build | quote }}
            - {{ int .Values.build | add 1 | quote }}
            - {{ list "b" "a" "b" | uniq | sortAlpha | join "," | upper }}
            - {{ regexReplaceAll "(\\\\d+)\\\\.(\\\\d+).*" .Chart.Version "${2}x$1" }}
            - {{ dig "a" "b" "none" (mergeOverwrite (dict "a" (dict "b" 1)) (dict "a" (dict "b" 2))) | squote }}
            - {{ and .Values.missing (index .Values.missing "x") | default (.Values.ports | toJson) | quote }}
          ports:
            {{- range $name, $port := .Values.ports }}
            - {name: {{ $name }}, containerPort: {{ $port }}}
            {{- end }}
          env:
            {{- range $name, $value := .Values.env }}
            - name: {{ $name }}
              value: {{ tpl $value $ | quote }}
            {{- end }}
            {{- range until 5 }}{{ if eq . 0 }}{{ continue }}{{ else if gt . 1 }}{{ break }}{{ end }}
            - {name: N{{ . }}, value: x}
            {{- end }}
        {{- with.Values.sidecars }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
{{- if .Values.cron }}
---
apiVersion: batch/v1
kind: Job
metadata: {name: nightly}
spec: {template: {spec: {containers: [{name: job, image: busybox}]}}}
{{- end }}
""",
    "chart/templates/tests/ping.yaml": """\
apiVersion: v1
kind: Pod
metadata: {name: ping, annotations: {helm.sh/hook: test}}
spec: {containers: [{name: ping, image: busybox}]}
""",
    "chart/charts/worker/Chart.yaml": "apiVersion: v2\nname: worker\nversion: 0.1.0\n",
    "chart/charts/worker/values.yaml": "queue: default\nglobal: {registry: nowhere}\n",
    "chart/charts/worker/templates/worker.yaml": """\
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: {{ .Chart.Name }}
spec:
  template:
    spec:
      containers:
        - name: {{ .Values.queue }}
          image: {{ .Values.global.registry }}/worker
""",
}

KUSTOMIZE = {
    "base/kustomization.yaml": """\
resources: [all.yaml]
namePrefix: shop-
configMapGenerator: [{name: settings, literals: [LEVEL=debug, REGION="north"]}]
images: [{name: api, newName: example.com/api}]
""",
    "base/all.yaml": """\
apiVersion: v1
kind: ServiceAccount
metadata: {name: api}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: api, labels: {tier: web}}
spec:
  template:
    spec:
      serviceAccountName: api
      initContainers: [{name: migrate, image: "api:1"}]
      containers:
        - name: api
          image: api:1
          args: [serve]
          ports: [{containerPort: 80}]
          envFrom: [{configMapRef: {name: settings}}]
          env: [{name: A, value: "1"}, {name: B, value: "2"}, {name: ZONE, value: a.x}]
        - {name: debug, image: busybox}
---
apiVersion: batch/v1
kind: Job
metadata: {name: seed}
spec: {template: {spec: {containers: [{name: seed, image: "api-seed:1"}]}}}
""",
    "tracing/kustomization.yaml": """\
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - target: {labelSelector: "tier in (web, edge)", name: "a.*"}
    patch: |-
      - op: add
        path: /spec/template/spec/containers/-
        value: {name: agent, image: "agent:1"}
      - {op: replace, path: /spec/template/spec/containers/0/args/0, value: trace}
""",
    "overlays/prod/kustomization.yaml": """\
resources: [../../base]
components: [../../tracing]
namespace: live
nameSuffix: -v2
labels: [{pairs: {env: prod}, includeTemplates: true}]
replicas: [{name: api, count: 4}]
configMapGenerator: [{name: settings, behavior: merge, envs: [settings.env]}]
patches:
  - path: api.yaml
  - patch: |-
      $patch: delete
      apiVersion: batch/v1
      kind: Job
      metadata: {name: seed}
images:
  - {name: example.com/api, newTag: "2.10"}
  - {name: agent, digest: "sha256:0123"}
replacements:
  - source: {kind: ConfigMap, name: settings, fieldPath: data.REGION}
    targets:
      - select: {kind: Deployment}
        fieldPaths: ["spec.template.spec.containers.[name=api].env.[name=ZONE].value"]
        options: {delimiter: ., index: 1}
""",
    "overlays/prod/settings.env": "LEVEL=warn\n",
    "overlays/prod/api.yaml": """\
apiVersion: apps/v1
kind: Deployment
metadata: {name: api}
spec:
  template:
    spec:
      containers:
        - name: api
          ports: [{containerPort: 443}]
          env: [{name: B, value: "3"}, {name: A, $patch: delete}]
        - {name: debug, $patch: delete}
""",
}
