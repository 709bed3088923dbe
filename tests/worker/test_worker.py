import json
import os
import subprocess
import sys

import pytest

from tests.support.declarations import CHECKOUT

MAIN = CHECKOUT / "tools/codegenie/worker/main.py"
ENVIRONMENT = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}


class Worker:
    def __init__(self, folder):
        self.folder = folder
        command = [sys.executable, "-P", MAIN, "--persistent_worker"]
        # Only the ruleset that a request names may hold `probes`.
        paths = [path for path in sys.path if not os.path.isdir(os.path.join(path, "probes"))]
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(paths), "PYTHONDONTWRITEBYTECODE": "1"}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self.process = subprocess.Popen(command, cwd=folder, env=environment, text=True, **pipes)

    def start(self, body):
        (self.folder / "main.py").write_text(f"import os, sys\n{body}\n".replace("MAIN:", "if __name__ == '__main__':"))
        print(json.dumps({"arguments": [".", "main.py", "the-spec"]}), file=self.process.stdin, flush=True)

    def run(self, body):
        self.start(body)
        response = json.loads(self.process.stdout.readline())
        return response["exitCode"], response["output"].strip().rpartition("\n")[2]


@pytest.fixture(scope="module")
def worker(tmp_path_factory):
    worker = Worker(tmp_path_factory.mktemp("worker"))
    with worker.process:
        yield worker


@pytest.mark.parametrize(
    ("body", "ending"),
    [
        ("MAIN: print(sys.argv[1])", (0, "the-spec")),
        ("MAIN: print('late', file=sys.stderr); sys.exit(124)", (124, "late")),
        ("MAIN: sys.exit('a reason')", (1, "a reason")),
        ("MAIN: os.kill(os.getpid(), 9)", (137, "")),
        ("MAIN: print(repr(sys.stdin.read()))", (0, "''")),
        ("import absent", (1, "ModuleNotFoundError: No module named 'absent'")),
    ],
)
def test_a_request_ends_as_its_own_process_would(worker, body, ending):
    assert worker.run(body) == ending
    assert worker.run("MAIN: print('next')") == (0, "next")


def test_no_state_passes_from_one_request_to_the_next(worker):
    body = "import json\nMAIN: json.runs = getattr(json, 'runs', 0) + 1; os.chdir('..'); print(json.runs)"
    assert [worker.run(body) for _ in range(3)] == [(0, "1")] * 3


def test_what_a_program_loaded_on_demand_is_there_when_it_recurs(worker):
    body = (
        "from codegenie.syntax import trees\n"
        "MAIN: print('wave' in sys.modules, len(trees.compiled())); import wave; trees.query('go', '(comment) @c')"
    )
    assert [worker.run(body) for _ in range(2)] == [(0, "False 0"), (0, "True 1")]


def test_an_edit_to_a_probes_own_module_is_seen(tmp_path):
    worker, module = Worker(tmp_path), tmp_path / "probes/one/rules.py"
    module.parent.mkdir(parents=True)
    with worker.process:
        for value in ("before", "after"):
            module.write_text(f"VALUE = {value!r}")
            assert worker.run("from probes.one.rules import VALUE\nMAIN: print(VALUE)") == (0, value)


@pytest.mark.parametrize("end", [subprocess.Popen.kill, lambda process: process.stdin.close()], ids=["worker", "bazel"])
def test_a_child_ends_with(tmp_path, end):
    os.mkfifo(tmp_path / "running")
    worker = Worker(tmp_path)
    with worker.process:
        worker.start(
            "import time\nMAIN: pipe = open('running', 'w'); print(os.getppid(), file=pipe, flush=True); time.sleep(50); print('outlived it', file=pipe, flush=True)"
        )
        with (tmp_path / "running").open() as pipe:
            assert int(pipe.readline()) == worker.process.pid
            end(worker.process)
            assert pipe.read() == ""


def test_without_a_worker_the_launcher_runs_the_program_once(tmp_path):
    (tmp_path / "main.py").write_text("import sys\nprint(__name__, sys.argv[1])\nsys.exit(3)")
    (tmp_path / "arguments").write_text(".\nmain.py\nthe-spec\n")
    command = [sys.executable, "-P", MAIN, "@arguments"]
    done = subprocess.run(command, cwd=tmp_path, env=ENVIRONMENT, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stdout) == (3, "__main__ the-spec\n")
