"""A small monorepo with something for every question."""

import json

from tests.support import scip
from tests.support.repository import commit, write_files

ROUND, CHARGE, SERVE = (
    scip.symbol(descriptors) for descriptors in ("`round.js`/round().", "`charge.js`/charge().", "`main.js`/serve().")
)


def _deployment(name, env=""):
    return f"""\
apiVersion: apps/v1
kind: Deployment
metadata: {{name: {name}}}
spec:
  template:
    metadata: {{labels: {{app: {name}}}}}
    spec:
      containers:
        - name: app
          image: example.com/shop/{name}:1
          ports: [{{containerPort: 8080}}]
          env: [{env}]
          livenessProbe: {{exec: {{command: [cat, /tmp/alive]}}}}
"""


def _manifest(name, **dependencies):
    scripts = {"build": "tsc", "test": "vitest run"}
    settings = {"main": "src/index.js", "scripts": scripts, "devDependencies": {"vitest": "^2"}}
    return json.dumps({"name": name, "version": "1.0.0", "dependencies": dependencies, **settings})


FILES = {
    "package.json": '{"name": "shop", "private": true, "workspaces": ["libs/*", "apps/*"]}',
    "docs/runbooks/till.md": "# When the till is down\n",
    "tools/MODULE.bazel": "",
    "tools/BUILD": "sh_binary(name = 'lint', srcs = ['lint.sh'])",
    "tools/lint.sh": "",
    "libs/money/package.json": _manifest("money"),
    "libs/money/src/index.js": "export * from './round.js'\n",
    "libs/money/src/round.js": "export function round(n) {\n  return n\n}\n",
    "apps/till/package.json": _manifest("till", money="*", lodash="^4"),
    "apps/till/src/charge.js": "import { round } from 'money'\nexport function charge(n) {\n  return round(n)\n}\n",
    "apps/till/src/charge.test.js": "import { test } from 'vitest'\nimport { charge } from './charge.js'\ntest('a', () => 1)\n",
    "apps/till/src/main.js": (
        "import { charge } from './charge.js'\nimport { execSync } from 'child_process'\n"
        "export function serve(request) {\n  charge(1)\n  execSync('convert ' + request.query)\n}\n"
    ),
    "apps/till/Dockerfile": (
        "FROM node:20-alpine\nRUN apk add --no-cache imagemagick\nCOPY libs/money libs/money\n"
        "COPY apps/till apps/till\nEXPOSE 8080\nCMD node apps/till/src/main.js\n"
    ),
    "apps/door/package.json": _manifest("door"),
    "apps/door/src/main.js": "export const open = true\napp.post('/charge', open)\n",
    "apps/door/Dockerfile": 'FROM node:20\nCOPY . .\nUSER 1000\nCMD ["node", "src/main.js"]\n',
    "deploy/till.yaml": _deployment("till"),
    "deploy/door.yaml": _deployment("door", "{name: TILL_URL, value: 'http://till:8080'}"),
    ".github/CODEOWNERS": "/libs/ @shop/core\n/apps/till/ @shop/till\n/apps/door/ @shop/door\n",
    ".github/workflows/ship.yml": """\
on: push
jobs:
  till:
    runs-on: ubuntu-latest
    steps:
      - run: docker build -f apps/till/Dockerfile -t example.com/shop/till:${{ github.sha }} .
  door:
    runs-on: ubuntu-latest
    steps:
      - run: docker build -t example.com/shop/door:${{ github.sha }} apps/door
""",
    "AGENTS.md": "# Working here\n\nAmounts are whole cents.\n",
    "docs/adr/0003-round-half-even.md": "# Round half to even\n\n## Status\n\nAccepted\n\nBanks do so.\n",
    ".codegenie/notes/refunds.md": "# Refunds\n\nThey take a day.\n\n## Partial\n\nA partial refund is rounded down.\n",
    ".codegenie/skills/slim/SKILL.md": (
        "---\nname: slim\ndescription: Moves to a small image\napplies_to: {task_types: [distroless_migration]}\n---\n"
        "Use the exec form.\n"
    ),
    ".codegenie/policy.yaml": "allow_root_user: false\nallowed_base_images: ['node:20']\n",
    ".codegenie/conventions/images.yaml": "rules: [{id: has-user, kind: dockerfile_pattern, pattern: '^USER '}]\n",
    ".codegenie/exceptions.yaml": (
        "exceptions:\n  - {id: till-shell, reason: It converts images, expires: 2999-01-01, "
        "tasks: [distroless_migration], paths: [apps/till]}\n"
    ),
}

SCIP_INDEX = scip.index(
    {
        "libs/money/src/index.js": b"",
        "libs/money/src/round.js": scip.definition(ROUND, 0, 16, [0, 0, 2, 1]),
        "apps/till/src/charge.js": scip.use(ROUND, 0, 9)
        + scip.definition(CHARGE, 1, 16, [1, 0, 3, 1])
        + scip.use(ROUND, 2, 9),
        "apps/till/src/charge.test.js": scip.use(CHARGE, 1, 9),
        "apps/till/src/main.js": scip.use(CHARGE, 0, 9)
        + scip.definition(SERVE, 2, 16, [2, 0, 5, 1])
        + scip.use(CHARGE, 3, 2),
        "apps/door/src/main.js": b"",
    }
)


def _sarif():
    def at(line):
        return {
            "physicalLocation": {"artifactLocation": {"uri": "apps/till/src/main.js"}, "region": {"startLine": line}}
        }

    rule = {"id": "js/command-injection", "shortDescription": {"text": "A request reaches a command"}}
    flow = {"threadFlows": [{"locations": [{"location": at(3)}, {"location": at(5)}]}]}
    result = {
        "ruleId": rule["id"],
        "level": "error",
        "message": {"text": "x"},
        "locations": [at(5)],
        "codeFlows": [flow],
    }
    driver = {"name": "CodeQL", "rules": [rule | {"properties": {"tags": ["external/cwe/cwe-078"]}}]}
    return json.dumps({"version": "2.1.0", "runs": [{"tool": {"driver": driver}, "results": [result]}]})


def indexed_shop(root):
    """Commits the shop, and gives it a SCIP index and a SARIF log of that commit."""
    head = commit(root, FILES)
    entries = [{"kind": kind, "path": f"index.{kind}", "commit": head} for kind in ("scip", "sarif")]
    indexes = {
        "index.scip": SCIP_INDEX,
        "index.sarif": _sarif(),
        ".codegenie/config.yaml": json.dumps({"indexes": entries}),
    }
    return write_files(root, indexes)
