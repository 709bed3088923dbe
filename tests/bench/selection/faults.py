"""Breaks one file of a Python project at a time. If the whole suite notices, so must the plan for that file."""

import ast
import random
import re
import subprocess
from functools import cache

SUITE = ".venv/bin/python -m pytest -q -x"
KINDS = {
    "code": r"(?!.*test_).*\.py",
    "data": r"(src|tests)/.*\.(html|txt|xml|json|sql)",
    "config": r"(.*/)?(pyproject\.toml|config\.\w+|\.\w*env)",
}


def _fails(command, folder):
    return subprocess.run(command, shell=True, cwd=folder, capture_output=True, timeout=600, check=False).returncode


@cache
def _passes_unbroken(command, folder):
    """A step that fails anyway, as where an example is not installed, shows nothing."""
    return not _fails(command, folder)


def _broken(path, text, choice):
    if not path.endswith(".py"):
        return "{% [broken\n"
    functions = [node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.FunctionDef)]
    if not functions:
        return text + "\nraise RuntimeError\n"
    statement, lines = choice(functions).body[-1], text.splitlines(keepends=True)
    lines.insert(statement.lineno - 1, " " * statement.col_offset + "raise RuntimeError\n")
    return "".join(lines)


def seed_faults(root, files, context, count):
    assert not _fails(SUITE, root), "the suite must pass before anything is broken"
    chooser = random.Random(1)
    for kind, share in {"code": 0.6, "data": 0.25, "config": 0.15}.items():
        candidates = [path for path in files if re.fullmatch(KINDS[kind], path) and not path.startswith("examples/")]
        chosen = chooser.sample(candidates, min(len(candidates), round(count * share)))
        plans = {path: context.validation_plan([path]).results for path in chosen}
        noticed, missed = 0, []
        for path, plan in plans.items():
            text = (root / path).read_text()
            tests = [(step.command, root / step.folder) for step in plan if step.purpose == "test" and step.command]
            tests = [step for step in tests if _passes_unbroken(*step)]
            try:
                (root / path).write_text(_broken(path, text, chooser.choice))
                if _fails(SUITE, root):
                    noticed += 1
                    if not any(_fails(*step) for step in tests):
                        missed.append(path)
            finally:
                (root / path).write_text(text)
        print(f"{kind}: {len(chosen)} faults, {noticed} noticed by the suite, missed by the plan: {missed}")
