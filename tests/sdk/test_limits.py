"""Each limit refuses within a cap on memory."""

import os
import subprocess
import sys

import pytest

READ = """
import resource, sys
from codegenie import sdk
resource.setrlimit(resource.RLIMIT_DATA, (300_000_000, 300_000_000))
try:
    getattr(sdk.SourceFile("file", "given", sys.argv[1]), sys.argv[2])(int(sys.argv[3]))
except sdk.InputError as error:
    print(error.code)
"""
ALIASES = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 50}]\n" for n in range(40))


@pytest.mark.parametrize(
    ("reader", "content", "limit"),
    [
        ("text", 5_000_000_000, 10_000_000),
        ("json", 100_000_001, 100_000_000),
        ("json", "[" * 5_000_000, 10_000_000),
        ("yaml", "[" * 5_000_000, 10_000_000),
        ("yaml", ALIASES, 10_000_000),
        ("toml", "a=" + "[" * 5_000_000, 10_000_000),
        ("toml", "a." * 200_000 + "a=1", 10_000_000),
        ("xml", "<a>" * 3_000_000, 10_000_000),
    ],
    ids=lambda value: str(value)[:8],
)
def test_a_file_past_a_limit_is_refused(tmp_path, reader, content, limit):
    with open(tmp_path / "file", "w") as file:
        file.truncate(content) if isinstance(content, int) else file.write(content)
    command = [sys.executable, "-c", READ, tmp_path / "file", reader, str(limit)]
    environment = {"PYTHONPATH": os.pathsep.join(sys.path)}
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120, check=False)
    assert (done.stdout, done.stderr) == ("limit_exceeded\n", "")
