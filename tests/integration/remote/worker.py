"""A worker for BuildGrid, which ships none. It runs in BuildGrid's own environment.

Usage: worker.py HOST:PORT SCRATCH

Each action starts in an empty folder, in a sandbox that holds the system and Python and nothing else of this
machine: no checkout, no cache, no wheel and no network.
"""

import os
import subprocess
import sys
import tempfile
import threading
import traceback
from pathlib import Path

import grpc
from buildgrid._protos.build.bazel.remote.execution.v2.remote_execution_pb2 import (
    Action,
    ActionResult,
    Command,
    Directory,
)
from buildgrid._protos.google.devtools.remoteworkers.v1test2 import bots_pb2, bots_pb2_grpc
from buildgrid.server.client.cas import download, upload

AT_ONCE = 2
INPUTS_IN_USE = threading.Lock()


def sandbox(folder):
    mounts = []
    for system in ("/usr", "/bin", "/lib", "/lib64"):
        mounts += ["--ro-bind-try", system, system]
    if not sys.base_prefix.startswith("/usr"):
        name = f"/usr/local/bin/python3.{sys.version_info.minor}"
        mounts += ["--tmpfs", "/usr/local", "--symlink", os.path.realpath(sys.executable), name]
        mounts += ["--ro-bind", sys.base_prefix, sys.base_prefix]
    return [
        "bwrap",
        "--unshare-all",
        "--die-with-parent",
        *mounts,
        "--dev",
        "/dev",
        "--bind",
        folder,
        "/action",
        "--chdir",
        "/action",
    ]


class Inputs:
    """Fetches each file once, and links it into every action that has it. Most are the same wheels each time."""

    def __init__(self, store):
        self._store, self._listings = store, {}
        store.mkdir()

    def lay_out(self, downloader, digest, folder):
        if digest.hash not in self._listings:
            self._listings[digest.hash] = downloader.get_message(digest, Directory())
        folder.mkdir(exist_ok=True)
        for node in self._listings[digest.hash].files:
            if not os.path.exists(stored := f"{self._store}/{node.digest.hash}-{node.is_executable}"):
                downloader.download_file(node.digest, stored, node.is_executable, queue=False)
            os.link(stored, f"{folder}/{node.name}")
        for node in self._listings[digest.hash].directories:
            self.lay_out(downloader, node.digest, folder / node.name)


def execute(channel, inputs, action, folder):
    with INPUTS_IN_USE, download(channel, instance="") as downloader:
        command = downloader.get_message(action.command_digest, Command())
        inputs.lay_out(downloader, action.input_root_digest, folder)
    outputs = command.output_paths or [*command.output_files, *command.output_directories]
    for name in outputs:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
    environment = {variable.name: variable.value for variable in command.environment_variables}
    done = subprocess.run([*sandbox(folder), *command.arguments], env=environment, capture_output=True, check=False)

    result = ActionResult(exit_code=done.returncode, stdout_raw=done.stdout, stderr_raw=done.stderr)
    with upload(channel, instance="") as uploader:
        for name in outputs:
            if (path := folder / name).is_dir():
                result.output_directories.add(path=name, tree_digest=uploader.upload_tree(str(path)))
            elif path.exists():
                digest = uploader.upload_file(str(path))
                result.output_files.add(path=name, digest=digest, is_executable=os.access(path, os.X_OK))
    return result


def work(address, scratch, inputs, name):
    channel = grpc.insecure_channel(address)
    bots = bots_pb2_grpc.BotsStub(channel)
    session = bots_pb2.BotSession(bot_id=name, status=bots_pb2.OK)
    session = bots.CreateBotSession(bots_pb2.CreateBotSessionRequest(bot_session=session))
    while True:
        for lease in session.leases:
            if lease.state == bots_pb2.PENDING:
                lease.state = bots_pb2.ACTIVE
            elif lease.state == bots_pb2.ACTIVE:
                lease.payload.Unpack(action := Action())
                try:
                    with tempfile.TemporaryDirectory(dir=scratch) as folder:
                        lease.result.Pack(execute(channel, inputs, action, Path(folder)))
                except Exception:  # Bazel would otherwise wait for ever.
                    lease.result.Pack(ActionResult(exit_code=1, stderr_raw=traceback.format_exc().encode()))
                lease.state = bots_pb2.COMPLETED
        session = bots.UpdateBotSession(bots_pb2.UpdateBotSessionRequest(name=session.name, bot_session=session))


if __name__ == "__main__":
    shared = Inputs(Path(sys.argv[2], "store"))
    for number in range(AT_ONCE):
        threading.Thread(target=work, args=(*sys.argv[1:], shared, f"worker-{number}")).start()
