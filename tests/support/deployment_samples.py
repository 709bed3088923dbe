"""A sample of each deployment format that needs no rendering."""

KUBERNETES = {
    "k8s/prod/report.yaml": """\
apiVersion: batch/v1
kind: CronJob
metadata: {name: report, namespace: büro}
spec:
  schedule: "0 6 * * *"
  jobTemplate:
    spec:
      template:
        spec:
          securityContext: {runAsUser: 1000, runAsNonRoot: true}
          volumes: [{name: out, persistentVolumeClaim: {claimName: reports}}]
          initContainers: [{name: wait, image: "busybox:1"}]
          containers:
            - name: report
              image: example.com/report:1.10
              ports: [{name: web, containerPort: 8080}]
              readinessProbe: {httpGet: {path: /ready, port: web}}
              resources: {limits: {memory: 1Gi}}
              securityContext: {runAsUser: 2000, capabilities: {drop: [ALL]}}
              volumeMounts: [{name: out, mountPath: /out}]
              envFrom: [{configMapRef: {name: shared}}]
              env:
                - {name: PAGES, value: 010}
                - {name: LOGIN, valueFrom: {secretKeyRef: {name: db, key: user}}}
"""
}

COMPOSE = {
    "app/.env": "TAG=2.0 # pinned\nEMPTY=\n",
    "app/web.env": "CACHE_HOST=cache\nMAILER=abc\n",
    "app/compose.yaml": """\
services:
  web:
    extends: {file: ../shared/base.yml, service: runtime}
    image: example.com/web:${TAG}-${EMPTY:-${FLAVOUR:-slim}}${TAG:+x}
    env_file: web.env
    ports: ["[::1]:80:8080/tcp", "7000-7001:9000-9001", "${PORT:-81}:53/udp"]
    environment: [PRICE=$$RATE, "REGION=${REGION:?}", FROM_HOST]
    volumes: ["./data:/data:ro", /tmp]
    depends_on: [cache]
  cache: {image: redis, healthcheck: {test: [CMD, redis-cli, ping]}}
""",
    "app/compose.prod.yaml": "services:\n  web:\n    ports: !override [443]\n    environment: {PRICE: '6'}\n",
    "shared/base.yml": "services:\n  runtime:\n    build: {context: ./image, dockerfile: Dockerfile.web}\n    user: app\n",
}

TERRAFORM = {
    "infra/variables.tf": """\
terraform {
  backend "s3" {}
}
variable "tag" { default = "1" }
variable "region" {}
variable "apps" { default = ["a", "b"] }
locals {
  image    = format("%s/%s", "example.com", lower("API"))
  settings = { MODE = var.tag == "2" ? "on" : "off", REGION = var.region }
  loop     = local.loop
}
""",
    "infra/terraform.tfvars": 'tag = "2"\n',
    "infra/task.json.tpl": '[{"name": "t", "image": "${image}", "portMappings": [{"containerPort": ${port}}]}]',
    "infra/main.tf": """\
resource "aws_ecs_task_definition" "encoded" {
  family = "api-${local.loop}"
  container_definitions = jsonencode([{
    name        = "api"
    image       = "${local.image}:${var.tag}"
    environment = [for name, value in local.settings : { name = name, value = value }]
  }])
}
resource "aws_ecs_task_definition" "heredoc" {
  container_definitions = <<-JSON
    [{"name": "h", "image": "${aws_ecr_repository.r["x"].url}:1", "cpu": ${var.region}}]
  JSON
}
resource "aws_ecs_task_definition" "templated" {
  container_definitions = templatefile("${path.module}/task.json.tpl", { image = local.image, port = 8000 + 80 })
}
resource "kubernetes_deployment_v1" "each" {
  for_each = toset(var.apps)
  metadata { name = each.key }
  spec {
    template {
      spec {
        container {
          name  = "main"
          image = "example.com/${each.value}"
          port { container_port = 80 }
          dynamic "env" {
            for_each = local.settings
            content {
              name  = env.key
              value = env.value
            }
          }
        }
      }
    }
  }
}
resource "google_cloud_run_v2_service" "run" {
  name = "run"
  template {
    containers {
      image = "example.com/run"
      ports { container_port = 8080 }
    }
  }
}
resource "aws_lambda_function" "off" {
  count     = 0
  image_uri = "example.com/off"
}
""",
}

NOMAD = {
    "jobs/web.nomad.hcl": """\
variable "tag" { default = "3" }
job "web" {
  group "web" {
    count = 2
    network {
      port "http" { to = 8080 }
    }
    service {
      name = "web-http"
      check {
        type = "http"
        path = "/up"
      }
      connect {
        sidecar_service {
          proxy {
            upstreams { destination_name = "ledger" }
          }
        }
      }
    }
    task "server" {
      config {
        image = "example.com/web:${var.tag}"
        ports = ["http"]
      }
      env { PORT = "${NOMAD_PORT_http}" }
    }
  }
}
"""
}

PROGRAMS = {
    "cdk/cdk.json": '{"app": "npx tsx bin/app.ts"}',
    "cdk/lib/stack.ts": """\
import * as ecs from 'aws-cdk-lib/aws-ecs';
import { Bucket } from 'aws-cdk-lib/aws-s3';
const tag = '4';
new Bucket(this, 'Files');
const task = new ecs.FargateTaskDefinition(this, 'Task', { family: 'orders' });
// task.addContainer('old', {});
const web = task.addContainer('web', {
  image: ecs.ContainerImage.fromRegistry(`example.com/orders:${tag}`),
  environment: { queue_url: queue.url },
});
web.addPortMappings({ containerPort: 3000 });
task.addContainer('side', { image: ecs.ContainerImage.fromAsset(path.join(__dirname, '..', 'side')) });
""",
    "stack/Pulumi.yaml": "name: stack\nruntime: {name: python}\n",
    "stack/Pulumi.prod.yaml": "config: {}\n",
    "stack/__main__.py": """\
import pulumi_docker as docker
from pulumi_kubernetes.apps.v1 import Deployment, DeploymentSpecArgs
image = docker.Image("image", build=docker.DockerBuildArgs(context="../app"))
Deployment("shop", spec=DeploymentSpecArgs(replicas=2, template={"spec": {"containers": [
    ContainerArgs(name="shop", image=image.image_name, ports=[ContainerPortArgs(container_port=80)]),
]}}))
""",
    "declared/Pulumi.yaml": """\
name: declared
runtime: yaml
resources:
  front:
    type: awsx:ecs:FargateService
    properties: {taskDefinitionArgs: {container: {name: front, image: nginx, portMappings: [{containerPort: 80}]}}}
""",
}

CLOUDFORMATION = {
    "aws/stack.yaml": """\
Resources:
  Worker:
    Type: AWS::ECS::TaskDefinition
    Properties:
      ContainerDefinitions:
        - Name: worker
          Image: !Sub "${Registry}/worker:1"
          Environment: [{Name: QUEUE, Value: !Ref Queue}]
          Secrets: [{Name: LOGIN, ValueFrom: /worker/login}]
"""
}

IMAGE_BUILDS = {
    "ops/skaffold.yaml": """\
apiVersion: skaffold/v4beta11
kind: Config
build:
  artifacts:
    - {image: cart, context: ../cart, docker: {dockerfile: build/Dockerfile}}
    - {image: till, jib: {}}
""",
    "docker-bake.hcl": """\
variable "TAG" { default = "edge" }
target "base" { context = "apps" }
target "app" {
  inherits   = ["base"]
  name       = "app-${item}"
  matrix     = { item = ["a", "b"] }
  dockerfile = "${item}.Dockerfile"
  tags       = ["example.com/${item}:${TAG}"]
}
""",
}

ALL = KUBERNETES | COMPOSE | TERRAFORM | NOMAD | PROGRAMS | CLOUDFORMATION | IMAGE_BUILDS
