"""Asks codegenie, CodeGraph and ripgrep the questions in questions.yaml, and counts calls, characters and right answers.

    python -m tests.bench.agent FLASK_CHECKOUT MICROSERVICES_DEMO_CHECKOUT

codegenie is asked over MCP, with default sizes. Each call was chosen knowing the answer, which favours ripgrep most.
"""

import asyncio
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import yaml
from mcp import ClientSession, StdioServerParameters, stdio_client

from tests.support.real_runners import conda_package, npm_packages

CODEGENIE = [sys.executable, "-m", "codegenie"]


def printed(root, *command):
    settings = os.environ | {"DO_NOT_TRACK": "1", "NO_COLOR": "1"}
    done = subprocess.run(
        command, cwd=root, env=settings, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False
    )
    return done.stdout + done.stderr


async def over_mcp(root, questions):
    arguments = [*CODEGENIE[1:], "mcp", "--no-refresh", "--context", str(root)]
    server = StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
    async with stdio_client(server) as streams, ClientSession(*streams) as session:
        await session.initialize()
        return [
            [(await session.call_tool(*next(iter(call.items())))).content[0].text for call in question["codegenie"]]
            for question in questions
        ]


def outputs(root, questions):
    """For each tool and question, what each call gave."""
    programs = {
        "codegraph": npm_packages("@colbymchenry/codegraph@1.6.1") / ".bin/codegraph",
        "rg": conda_package("ripgrep", "rg") / "rg",
    }
    subprocess.run([*CODEGENIE, "gather", root], check=True)
    subprocess.run([*CODEGENIE, "shutdown", root], check=True)
    given = {"codegenie": asyncio.run(over_mcp(root, questions))}
    printed(root, programs["codegraph"], "init")
    for tool, program in programs.items():
        given[tool] = [[printed(root, program, *shlex.split(call)) for call in asked[tool]] for asked in questions]
    return given


def main():
    totals = defaultdict(Counter)
    repositories = yaml.safe_load(Path(__file__).with_name("questions.yaml").read_text())
    for source, (name, questions) in zip(sys.argv[1:], repositories.items(), strict=True):
        with tempfile.TemporaryDirectory() as root:
            shutil.copytree(source, root, symlinks=True, dirs_exist_ok=True, ignore=shutil.ignore_patterns(".venv"))
            assert printed(root, "git", "rev-parse", "HEAD").startswith(name.partition("@")[2]), f"check out {name}"
            for tool, answers in outputs(root, questions).items():
                for question, calls in zip(questions, answers, strict=True):
                    text = "".join(calls)
                    is_right = all(wanted in text for wanted in question["has"])
                    totals[tool].update(calls=len(calls), characters=len(text), right=is_right)
                    if not is_right:
                        print(f"{tool} is wrong: {question['ask']} {text[:200]!r}")
    for tool, total in totals.items():
        print(f"| {tool} | {total['calls']} | {total['characters']:,} | {total['right']} |")


main()
