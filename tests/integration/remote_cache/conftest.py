"""Real cache servers on loopback."""

import contextlib
import os
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

from codegenie.bazel.locations import cache_folder
from tests.support.repository import fake_secret, write_files

NGINX = """
{user} daemon off; pid nginx.pid; error_log stderr; events {{}}
http {{
  access_log off; client_max_body_size 0; client_body_temp_path body;
  proxy_temp_path body; fastcgi_temp_path body; uwsgi_temp_path body; scgi_temp_path body;
  server {{
    listen 127.0.0.1:{port}; root cache; dav_methods PUT; create_full_put_path on;
    auth_basic cache; auth_basic_user_file users;
  }}
}}
"""
BUILDGRID = """
server: [!channel {{address: "127.0.0.1:{port}", insecure-mode: true}}]
authorization: {{method: none}}
storages: [!lru-storage &blobs {{size: 256M}}]
caches: [!lru-action-cache &actions {{storage: *blobs, max-cached-refs: 10000, allow-updates: true}}]
instances: [{{name: "", services: [!action-cache {{cache: *actions}}, !cas {{storage: *blobs}}, !bytestream {{storage: *blobs}}]}}]
thread-pool-size: 20
"""


@pytest.fixture
def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextlib.contextmanager
def serving(command, folder, port):
    with subprocess.Popen(command, cwd=folder) as server:
        try:
            for _ in range(600):
                assert server.poll() is None, f"{command[0]} exited"
                with socket.socket() as client:
                    if client.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.1)
            yield
        finally:
            server.terminate()


@pytest.fixture
def http_cache(tmp_path, free_port):
    nginx = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")
    assert nginx, "nginx is missing: run tools/install_system_packages"
    password = fake_secret(length=14)
    config = NGINX.format(port=free_port, user="user root;" if os.geteuid() == 0 else "")
    folder = write_files(tmp_path / "nginx", {"nginx.conf": config, "users": f"ci:{{PLAIN}}{password}\n"})
    with serving([nginx, "-p", folder, "-c", "nginx.conf"], folder, free_port):
        yield f"http://ci:{password}@127.0.0.1:{free_port}"


@pytest.fixture
def grpc_cache(tmp_path, free_port):
    lock, prefix = Path(__file__).with_name("buildgrid.txt"), cache_folder() / "test-tools/buildgrid"
    if not (prefix / lock.name).exists() or (prefix / lock.name).read_bytes() != lock.read_bytes():
        subprocess.run([sys.executable, "-m", "venv", "--clear", prefix], check=True)
        subprocess.run(
            [prefix / "bin/pip", "install", "--quiet", "--require-hashes", "--no-deps", "-r", lock], check=True
        )
        shutil.copy(lock, prefix)
    folder = write_files(tmp_path / "buildgrid", {"server.yml": BUILDGRID.format(port=free_port)})
    with serving([prefix / "bin/bgd", "server", "start", "server.yml"], folder, free_port):
        yield f"grpc://127.0.0.1:{free_port}"
