import json
import os
import re
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.images import new_certificate
from tests.support.real_tools import real_tools
from tests.support.repository import Link

# name, ecosystem, package, kind of version, fixed in, severity
VULNERABILITIES = [
    ("CVE-2021-23337", "npm", "lodash", "semver", "4.17.21", "high"),
    ("CVE-2021-44228", "java-archive", "org.apache.logging.log4j:log4j-core", "maven", "2.15.0", "critical"),
    ("CVE-2023-5678", "deb", "openssl", "deb", "3.0.13-1", "medium"),
    ("CVE-2023-32681", "python", "requests", "python", "2.31.0", "medium"),
    ("CVE-2023-30589", "cpe", "nodejs:node.js", "semver", "20.3.1", "high"),
]


@pytest.fixture(scope="session")
def busybox():
    """The files of an image that has a shell and a few commands."""
    applets = {f"bin/{name}": Link("busybox") for name in ("cat", "env", "grep", "sh", "sleep", "uname", "wget")}
    return {"bin/busybox": Path(shutil.which("busybox")).read_bytes(), **applets}


@pytest.fixture(scope="session")
def service(tmp_path_factory, busybox):
    """The files of an image that holds service.c, compiled, and what it needs."""
    program = tmp_path_factory.mktemp("service") / "service"
    source = Path(__file__).with_name("service.c")
    subprocess.run(["gcc", "-w", source, "-o", program, "-Wl,--no-as-needed", "-ldl"], check=True)
    libraries = [Path(path) for path in re.findall(r"/\S+", subprocess.check_output(["ldd", program], text=True))]
    libraries += [path.with_name("libm.so.6") for path in libraries if path.name == "libc.so.6"]
    return {
        **busybox,
        **{str(path)[1:]: path.read_bytes() for path in libraries},
        "app/service": program.read_bytes(),
        "opt/trust/company.crt": new_certificate("Company Root"),
    }


def _add(database, number, vulnerability):
    name, ecosystem, package, kind, fixed, severity = vulnerability
    details = {"id": name, "severities": [{"scheme": "CHMLN", "value": severity, "rank": 1}]}
    affected = {"version": {"type": kind, "constraint": f"< {fixed}"}, "fix": {"version": fixed, "state": "fixed"}}
    provider, system = {"deb": ("debian", 1), "cpe": ("nvd", None)}.get(ecosystem, ("github", None))
    rows = {
        "packages(id, ecosystem, name)": [(number, ecosystem, package)],
        "blobs(id, value)": [(2 * number, json.dumps(details)), (2 * number + 1, json.dumps({"ranges": [affected]}))],
        "vulnerability_handles(id, name, status, provider_id, blob_id)": [
            (number, name, "active", provider, 2 * number)
        ],
        "affected_package_handles(vulnerability_id, package_id, operating_system_id, blob_id)": [
            (number, number, system, 2 * number + 1)
        ],
    }
    if ecosystem == "cpe":
        columns = (
            "id, part, vendor, product, edition, language, software_edition, target_hardware, target_software, other"
        )
        rows[f"cpes({columns})"] = [(number, "a", *package.split(":"), *[""] * 6)]
        rows["affected_cpe_handles(vulnerability_id, cpe_id, blob_id)"] = [(number, number, 2 * number + 1)]
    for table, values in rows.items():
        database.executemany(f"INSERT INTO {table} VALUES({', '.join('?' * len(values[0]))})", values)


@pytest.fixture(scope="session")
def vulnerability_database(tmp_path_factory):
    """A file for grype to import. Importing one that holds only a date makes grype create its own tables."""
    folder = tmp_path_factory.mktemp("grype")
    with closing(sqlite3.connect(folder / "dated.db")) as database, database:
        database.execute(
            "CREATE TABLE db_metadata(build_timestamp datetime, model integer, revision integer, addition integer)"
        )
        database.execute("INSERT INTO db_metadata VALUES('2026-01-01 00:00:00+00:00', 6, 1, 4)")
    offline = {
        "GRYPE_DB_CACHE_DIR": str(folder),
        "GRYPE_CHECK_FOR_APP_UPDATE": "false",
        "GRYPE_DB_AUTO_UPDATE": "false",
    }
    grype = real_tools("grype")["grype"].location
    subprocess.run(
        [grype, "db", "import", folder / "dated.db"], env=os.environ | offline, check=True, capture_output=True
    )
    file = Path(shutil.copy(folder / "6/vulnerability.db", folder / "known.db"))
    with closing(sqlite3.connect(file)) as database, database:
        database.execute("INSERT INTO providers(id) VALUES('github'), ('debian'), ('nvd')")
        columns = "id, name, release_id, major_version, minor_version, label_version, codename, channel"
        database.execute(
            f"INSERT INTO operating_systems({columns}) VALUES(1, 'debian', 'debian', '12', '', '', 'bookworm', '')"
        )
        for number, vulnerability in enumerate(VULNERABILITIES, start=1):
            _add(database, number, vulnerability)
    return file
