"""Runs one test file alone under coverage, and names the files in whose functions it ran a line."""

import json
import re
import subprocess
from pathlib import Path


def _run(root, *command):
    subprocess.run(command, cwd=root, capture_output=True, timeout=300, check=False)


def with_pytest(root, test, scratch):
    coverage, data = [root / ".venv/bin/python", "-m", "coverage"], f"--data-file={scratch}/data"
    _run(root, *coverage, "run", "--rcfile=/dev/null", data, "--omit=.venv/*", "-m", "pytest", "-q", test)
    _run(root, *coverage, "json", "--rcfile=/dev/null", data, "--ignore-errors", "-o", scratch / "report.json")
    files = json.loads((scratch / "report.json").read_text())["files"]
    # The function without a name is the module's own body.
    return {
        path
        for path, file in files.items()
        if any(name and function["executed_lines"] for name, function in file["functions"].items())
    }


def with_node(root, test, scratch):
    manifest = json.loads((root / "package.json").read_text())
    if "jest" in manifest["devDependencies"]:
        report = ["--coverage", "--coverageReporters=json", f"--coverageDirectory={scratch}"]
        _run(root, "node_modules/.bin/jest", *report, "--runTestsByPath", test)
    else:
        preloads = re.findall(r"--require \S+", manifest["scripts"]["test"])
        mocha = ["node_modules/.bin/mocha", "--exit", *" ".join(preloads).split(), test]
        _run(root, "node_modules/.bin/c8", "--reporter=json", f"--reports-dir={scratch}", *mocha)
    files = json.loads((scratch / "coverage-final.json").read_text())
    return {str(Path(path).relative_to(root)) for path, file in files.items() if any(file["f"].values())}


def with_go(root, test, scratch):
    names = re.findall(r"(?m)^func ((?:Test|Example)\w*)\(", (root / test).read_text())
    module = re.search(r"(?m)^module (\S+)", (root / "go.mod").read_text())[1]
    profile = scratch / "profile"
    selected = f"-run=^({'|'.join(names)})$"
    _run(root, "go", "test", "-coverpkg=./...", f"-coverprofile={profile}", selected, f"./{Path(test).parent}")
    blocks = [line.split() for line in profile.read_text().splitlines()[1:]] if names and profile.exists() else []
    return {place.partition(":")[0].removeprefix(f"{module}/") for place, _, count in blocks if int(count)}


# A language: how its test files are named, and how one is measured.
RUNNERS = {
    "python": (r"(.*/)?test_[^/]*\.py", with_pytest),
    "javascript": (r"test/(?!support/|fixtures/).*\.js", with_node),
    "go": (r".*_test\.go", with_go),
}
