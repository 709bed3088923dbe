"""Real caches and a real executor on loopback."""

import contextlib
import os
import shutil
import signal
import socket
import subprocess
import time
from pathlib import Path

import pytest

from tests.support.real_runners import buildgrid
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
connections: [!sql-connection &sql {{connection-string: "{database}"}}]
storages: [!lru-storage &blobs {{size: 512M}}]
caches: [!lru-action-cache &actions {{storage: *blobs, max-cached-refs: 10000, allow-updates: true}}]
schedulers:
  - !sql-scheduler &scheduler
    sql: *sql
    storage: *blobs
    action-cache: *actions
    assigners: [!priority-age-assigner {{interval: 0.05, failure-backoff: 0.05, jitter-factor: 0.01}}]
instances:
  - name: ""
    services:
      - !action-cache {{cache: *actions}}
      - !cas {{storage: *blobs}}
      - !bytestream {{storage: *blobs}}
      - !execution {{scheduler: *scheduler}}
thread-pool-size: 100
"""
CREATE_TABLES = """
import sys, sqlalchemy
from buildgrid.server.sql.models import Base
Base.metadata.create_all(sqlalchemy.create_engine(sys.argv[1]))
"""


def unused_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@pytest.fixture
def free_port():
    return unused_port()


@contextlib.contextmanager
def serving(command, folder, port, stop=signal.SIGTERM):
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
            server.send_signal(stop)


@pytest.fixture
def http_cache(tmp_path, free_port):
    nginx = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")
    assert nginx, "nginx is missing: run tools/install_system_packages"
    password = fake_secret(length=14)
    config = NGINX.format(port=free_port, user="user root;" if os.geteuid() == 0 else "")
    folder = write_files(tmp_path / "nginx", {"nginx.conf": config, "users": f"ci:{{PLAIN}}{password}\n"})
    with serving([nginx, "-p", folder, "-c", "nginx.conf"], folder, free_port):
        yield f"http://ci:{password}@127.0.0.1:{free_port}"


@pytest.fixture(scope="package")
def database(tmp_path_factory):
    """A PostgreSQL of the tests' own, in which BuildGrid keeps its queue."""
    initdb = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    assert initdb, "PostgreSQL is missing: run tools/install_system_packages"
    programs, folder, port = Path(initdb).resolve().parent, tmp_path_factory.mktemp("postgres"), unused_port()
    unprivileged = ["unshare", "--map-user=1", "--map-group=1"] if os.geteuid() == 0 else []  # It refuses to be root.
    options = ["--no-sync", "--no-locale", "--auth=trust", "--username=grid"]
    subprocess.run([*unprivileged, initdb, *options, folder], check=True, capture_output=True)
    server = [programs / "postgres", "-D", folder, "-F", "-h", "127.0.0.1", "-p", str(port), "-k", ""]
    with serving([*unprivileged, *server], folder, port, stop=signal.SIGINT):
        url = f"postgresql+psycopg2://grid@127.0.0.1:{port}/postgres"
        subprocess.run([buildgrid() / "python", "-c", CREATE_TABLES, url], check=True)
        yield url


@pytest.fixture(scope="package")
def grpc_cache(tmp_path_factory, database):
    port = unused_port()
    config = BUILDGRID.format(port=port, database=database)
    folder = write_files(tmp_path_factory.mktemp("buildgrid"), {"server.yml": config})
    with serving([buildgrid() / "bgd", "server", "start", "server.yml"], folder, port, stop=signal.SIGKILL):
        yield f"grpc://127.0.0.1:{port}"


@pytest.fixture
def executor(grpc_cache, tmp_path):
    """The same server, with a worker."""
    command = [buildgrid() / "python", Path(__file__).with_name("worker.py"), grpc_cache.removeprefix("grpc://")]
    with subprocess.Popen([*command, tmp_path]) as worker:
        try:
            yield grpc_cache
        finally:
            worker.kill()
