"""Generates a pnpm monorepo of a given number of files, the same each time."""

import json
import random

from tests.support.repository import commit

FILES_PER_PACKAGE = 100


def _source(generator, number, packages):
    local = [
        f"import {{ value{n} }} from '../part{n % 5}/file{n}'" for n in generator.sample(range(number), min(number, 3))
    ]
    remote = [f"import * as other from '{generator.choice(packages)}'"] if packages else []
    steps = "".join(f"  total += items.filter((item) => item.size > {n}).length * {number}\n" for n in range(25))
    function = f"export function value{number}(items: {{ size: number }}[]): number {{\n  let total = 0\n{steps}  return total\n}}\n"
    return "\n".join([*local, *remote, "import { join } from 'node:path'", "", function])


def generate(root, count):
    generator = random.Random(count)
    files = {"package.json": '{"name": "root", "private": true}', "pnpm-workspace.yaml": "packages: [packages/*]\n"}
    for index in range(max(1, count // FILES_PER_PACKAGE)):
        folder = f"packages/p{index}"
        needs = sorted(f"@bench/p{n}" for n in generator.sample(range(index), min(index, 3)))
        manifest = {
            "name": f"@bench/p{index}",
            "main": "src/index.ts",
            "dependencies": dict.fromkeys(needs, "workspace:*"),
        }
        files[f"{folder}/package.json"] = json.dumps(
            manifest | {"scripts": {"test": "vitest"}, "devDependencies": {"vitest": "^2"}}
        )
        files[f"{folder}/tsconfig.json"] = '{"include": ["src"]}'
        files[f"{folder}/Dockerfile"] = f'FROM node:22-slim\nCOPY {folder} .\nCMD ["node", "src/index.js"]\n'
        files[f"{folder}/src/index.ts"] = "export * from './part0/file0'\n"
        files[f"{folder}/src/index.test.ts"] = (
            "import { test } from 'vitest'\nimport './index'\ntest('loads', () => {})\n"
        )
        for number in range(FILES_PER_PACKAGE - 5):
            files[f"{folder}/src/part{number % 5}/file{number}.ts"] = _source(generator, number, needs)
    commit(root, files)
    return root
