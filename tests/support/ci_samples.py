"""A sample of each CI provider's files."""

GITLAB = {
    ".gitlab-ci.yml": """\
include:
  - local: /ci/*.yml
    inputs: {app: cart}
workflow:
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule"
      when: never
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == "trunk"
variables: {IMAGE: example.com/shop}
default:
  image: {name: "alpine:3"}
  before_script: [setup]
.common: &common
  - [one, two]
image-cart:
  tags: [docker]
  variables: {TAG: edge}
release:
  inherit: {default: false}
  needs: [{job: image-cart}]
  environment: production
  secrets: {VAULT_DB: {vault: db}}
  rules: [{changes: {paths: ["apps/**"]}}]
  script:
    - *common
    - !reference [image-cart, after_script]
    - deploy --with $DEPLOY_TOKEN
child:
  trigger: {include: pipelines/child.yml}
""",
    "ci/image.yml": """\
spec:
  inputs: {app: {}}
---
image-$[[ inputs.app ]]:
  stage: build
  variables: {TAG: latest, FOLDER: "apps/$[[ inputs.app ]]"}
  script: docker build -t $IMAGE:$TAG $CI_PROJECT_DIR/$FOLDER
  after_script: [tidy]
""",
    "pipelines/child.yml": "unit: {script: [go test ./...]}\n",
}

JENKINS = {
    "Jenkinsfile": '''\
@Library('shared') _
pipeline {
  agent { label 'linux' }
  triggers { cron('H 2 * * *') }
  environment {
    REPO = 'example.com/shop'
    NPM = credentials('npm-login')
  }
  stages {
    stage('Image') {
      when { changeset 'api/**' }
      steps {
        echo "a } in ${env.BRANCH_NAME ?: "a string"}"
        dir('api') {
          script { def image = docker.build("${REPO}:${env.BUILD_ID}", '-f Dockerfile.ci .') }
        }
      }
    }
    stage('Test') {
      agent { docker { image 'maven:3' } }
      steps {
        withCredentials([string(credentialsId: 'sonar', variable: 'S')]) {
          sh """
            mvn verify \\
              -B
            echo \\$HOME // kept
          """
        }
        sh label: 'version',
           script: 'echo ' + VERSION
      }
    }
  }
  post { always { sh 'make clean' } }
}
''',
    "ci/old.Jenkinsfile": """\
node('mac') {
  stage 'Build'
  def sha = sh(script: 'git rev-parse HEAD', returnStdout: true).trim()
  if (sha =~ /^['a]/) { try { sh "make ${sha}" } catch (e) { throw e } }
  stage 'Pack'
  bat([script: 'pack.bat'])
}
""",
}

CIRCLECI = {
    ".circleci/config.yml": """\
version: 2.1
orbs: {node: circleci/node@5}
executors:
  go: {docker: [{image: "golang:1.24"}, {image: "redis:7"}]}
commands:
  check:
    parameters: {what: {type: string, default: ./...}}
    steps:
      - when: {condition: true, steps: [{run: go test << parameters.what >>}]}
jobs:
  unit:
    executor: go
    steps: [checkout, check, {check: {what: ./cmd}}]
  image:
    machine: {image: "ubuntu-2404:current"}
    parameters: {app: {type: string}}
    steps: [{run: docker build << parameters.app >>}]
workflows:
  main:
    jobs:
      - unit: {name: quick}
      - node/test: {requires: [image-a]}
      - image: {requires: [quick], context: registry, matrix: {parameters: {app: [a, b]}}}
"""
}

BUILDKITE = {
    ".buildkite/pipeline.yml": """\
agents: {queue: builders}
steps:
  - {label: ":go: Unit", key: unit, commands: [go vet, go test ./...], if_changed: "**.go"}
  - wait
  - group: Ship
    depends_on: unit
    steps:
      - label: Image
        plugins: [{"docker-compose#v5": {build: app}}]
      - key: deploy
        depends_on: [{step: approve}]
        command: TOKEN=$(buildkite-agent secret get fly_token) fly deploy
"""
}

DRONE = {
    ".drone.yml": """\
kind: pipeline
name: main
trigger: {event: {include: [push, tag]}, branch: trunk}
steps:
  - {name: test, image: "node:22", commands: [npm test]}
  - name: image
    image: plugins/docker
    depends_on: [test]
    settings: {repo: example.com/shop, tags: [1.10, latest], dockerfile: ops/Dockerfile, password: {from_secret: hub}}
---
kind: secret
name: hub
"""
}

TEKTON = {
    "tekton/pipeline.yaml": """\
apiVersion: tekton.dev/v1
kind: Pipeline
metadata: {name: ship}
spec:
  tasks:
    - {name: test, taskRef: {name: unit}}
    - name: image
      taskRef: {name: kaniko}
      params: [{name: IMAGE, value: "example.com/a:$(tasks.test.results.version)"}]
  finally:
    - name: notify
      taskSpec: {steps: [{image: alpine, command: [sh, -c], args: [echo done]}]}
""",
    "tekton/unit.yaml": """\
apiVersion: tekton.dev/v1
kind: Task
metadata: {name: unit}
spec:
  steps:
    - image: "python:3"
      env: [{name: T, valueFrom: {secretKeyRef: {name: index-login, key: token}}}]
      script: |
        #!/bin/sh
        pytest
""",
}

ARGO = {
    "flows/nightly.yaml": """\
apiVersion: argoproj.io/v1alpha1
kind: CronWorkflow
metadata: {name: nightly}
spec:
  schedules: ["0 1 * * *"]
  workflowSpec:
    templates:
      - name: main
        dag:
          tasks:
            - {name: a, template: build, arguments: {parameters: [{name: app, value: cart}]}}
            - {name: b, template: after, depends: "a.Succeeded || a.Skipped"}
      - name: after
        steps: [[{name: c, template: say}], [{name: d, template: say}]]
      - name: build
        container: {image: example.com/kaniko, args: ["--context={{inputs.parameters.app}}", --destination=x]}
      - name: say
        script: {image: alpine, command: [sh], source: echo hi}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: not-a-pipeline}
"""
}

ALL = GITLAB | JENKINS | CIRCLECI | BUILDKITE | DRONE | TEKTON | ARGO
