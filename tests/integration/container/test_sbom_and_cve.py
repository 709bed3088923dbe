import io
import json
import shutil
import subprocess
import zipfile

import pytest

from codegenie.gather.image_builder import build_image
from codegenie.toolbox.discovery import Found
from tests.support.images import ImageOf
from tests.support.real_tools import own_tools, real_tools
from tests.support.repository import write_files

LOCKFILE = json.dumps({"lockfileVersion": 3, "packages": {"node_modules/lodash": {"version": "4.17.20", "dev": True}}})
DOCKERFILE = """FROM scratch
COPY root/ /
RUN ["/bin/sh", "-c", "echo built > /stamp"]
EXPOSE 8080
HEALTHCHECK CMD ["wget", "-q", "-O", "/dev/null", "http://127.0.0.1:8080/healthz"]
ENTRYPOINT ["/app/service"]
"""


def lodash(version):
    return {"app/node_modules/lodash/package.json": json.dumps({"name": "lodash", "version": version})}


def vulnerable_image():
    jar = io.BytesIO()
    with zipfile.ZipFile(jar, "w") as archive:
        archive.writestr("META-INF/MANIFEST.MF", "Manifest-Version: 1.0\n")
        properties = "groupId=org.apache.logging.log4j\nartifactId=log4j-core\nversion=2.14.1\n"
        archive.writestr("META-INF/maven/org.apache.logging.log4j/log4j-core/pom.properties", properties)
    status = (
        "Package: libssl3\nStatus: install ok installed\nSource: openssl\nVersion: 3.0.11-1\nArchitecture: amd64\n\n"
    )
    system = {
        "etc/os-release": 'ID=debian\nVERSION_ID="12"\n',
        "var/lib/dpkg/status": status,
        "bin/node": "\0node.js/v20.1.0\0",
    }
    removed = {"old/node_modules/gone/package.json": '{"name": "gone", "version": "1.0.0"}'}
    return ImageOf(system | removed, {".wh.old": "", "app/log4j-core-2.14.1.jar": jar.getvalue(), **lodash("4.17.20")})


@pytest.fixture
def tools(vulnerability_database):
    return real_tools("syft", "grype") | {"grype-db": Found("2026-01-01", "test", str(vulnerability_database))}


def test_known_vulnerabilities_are_found_in_an_image(gather, tools, tmp_path):
    image = vulnerable_image()
    context = gather({"package-lock.json": LOCKFILE}, "cve", folders={"image": image.layout(tmp_path)}, tools=tools)
    sbom, scan = context.yaml["sbom"], context.yaml["cve_scan"]
    assert (sbom["subject"]["kind"], sbom["subject"]["image"]["id"], sbom["subject"]["files_scanned"]) == (
        "image",
        image.id,
        5,
    )
    assert sbom["packages_by_type"] == {"binary": 1, "deb": 1, "java-archive": 1, "npm": 1}
    assert [(each["id"], each["package"], each["fix_versions"], each["locations"]) for each in scan["worst"]] == [
        ("CVE-2021-44228", "log4j-core", ["2.15.0"], ["/app/log4j-core-2.14.1.jar"]),
        ("CVE-2021-23337", "lodash", ["4.17.21"], ["/app/node_modules/lodash/package.json"]),
        ("CVE-2023-30589", "node", ["20.3.1"], ["/bin/node"]),  # Known by its CPE.
        ("CVE-2023-5678", "libssl3", ["3.0.13-1"], ["/var/lib/dpkg/status"]),  # Known by its source package.
    ]
    assert scan["by_severity"] == {"critical": 1, "high": 2, "medium": 1, "low": 0, "negligible": 0, "unknown": 0}
    assert scan["database_built"].startswith("2026-01-01")
    assert not context.holds(str(tmp_path))


REQUESTS = "usr/lib/python3/dist-packages/requests-2.28.1.egg-info/PKG-INFO"
DEBIAN = {
    "var/lib/dpkg/status": "Package: python3-requests\nStatus: install ok installed\nVersion: 2.28.1+dfsg-1\n\n"
    "Package: libssl3\nStatus: install ok installed\nSource: openssl\nVersion: 3.0.11-1\n\n",
    "var/lib/dpkg/info/python3-requests.list": f"/{REQUESTS}\n",
    "var/lib/dpkg/info/python3-requests.md5sums": f"{'0' * 32}  {REQUESTS}\n",
    REQUESTS: "Name: requests\nVersion: 2.28.1\n",
    **lodash("4.17.20"),
}


@pytest.mark.parametrize(
    ("release", "found"),
    [
        ('ID=debian\nVERSION_ID="12"\n', {"lodash", "libssl3"}),
        ('ID=debian\nPRETTY_NAME="Debian GNU/Linux trixie/sid"\nVERSION_CODENAME=trixie\n', {"lodash"}),
    ],
    ids=["owned-by-a-system-package", "testing"],
)
def test_the_findings_are_those_of_grype_on_the_image_itself(gather, tools, tmp_path, release, found):
    layout = ImageOf(DEBIAN | {"etc/os-release": release}).layout(tmp_path)
    findings = gather({"a": ""}, "cve", folders={"image": layout}, tools=tools).raw("cve")["findings"]
    settings = {"GRYPE_DB_AUTO_UPDATE": "false", "GRYPE_DB_VALIDATE_AGE": "false", "HOME": str(tmp_path)}
    settings["GRYPE_CHECK_FOR_APP_UPDATE"] = "false"
    for arguments in (["db", "import", tools["grype-db"].location], [f"oci-dir:{layout}", "-o", "json"]):
        done = subprocess.run([tools["grype"].location, *arguments], env=settings, capture_output=True, check=True)
    own = {(match["vulnerability"]["id"], match["artifact"]["name"]) for match in json.loads(done.stdout)["matches"]}
    assert {(finding["id"], finding["package"]) for finding in findings} == own
    assert {name for _, name in own} == found


def test_system_packages_of_no_known_distribution_do_not_count_as_scanned(gather, tools, tmp_path):
    # The database is named as Bazel's http_file names a download.
    tools["grype-db"] = Found(
        "2026-01-01", "test", shutil.copy(tools["grype-db"].location, tmp_path / "downloaded").as_posix()
    )
    context = gather({"a": ""}, "cve", folders={"image": ImageOf(DEBIAN).layout(tmp_path)}, tools=tools)
    assert (context.status("cve")["confidence"], context.yaml["cve_scan"]["packages_scanned"]) == ("low", 2)
    assert context.warnings("cve") == [("distribution_unknown", None, None)]


@pytest.mark.parametrize("builder", ["buildah", "podman"])
def test_a_real_builder_makes_an_archive_that_is_read(gather, tmp_path, monkeypatch, builder):
    storage = f'[storage]\ndriver = "vfs"\ngraphroot = "{tmp_path}/graph"\nrunroot = "/tmp/{tmp_path.name}"\n'
    root = write_files(
        tmp_path / "repo", {"Dockerfile": "FROM scratch\nCOPY storage.conf /\n", "storage.conf": storage}
    )
    monkeypatch.setenv("CONTAINERS_STORAGE_CONF", str(root / "storage.conf"))
    monkeypatch.setenv("BUILDAH_ISOLATION", "chroot")
    archive = build_image(builder, root / "Dockerfile", root, tmp_path)
    image = gather(root, "certificate", folders={"image": archive}).raw("certificate")["image"]["image"]
    assert image["id"] == (tmp_path / "saved.id").read_text().strip()


def test_without_an_image_the_lockfiles_are_scanned_and_gaps_are_named(gather, tools):
    files = {
        "web/package-lock.json": LOCKFILE,
        "web/package.json": "{}",
        "api/requirements.txt": "flask==3.0.0\r\n".encode("utf-16"),
        "broken/package-lock.json": LOCKFILE[:30],
        "unlocked/package.json": "{}",
    }
    context = gather(files, "cve", tools=tools)
    assert context.yaml["sbom"]["subject"] == {"kind": "sources", "files_scanned": 3}
    assert [(each["name"], each["locations"]) for each in context.raw("sbom")["packages"]] == [
        ("lodash", ["web/package-lock.json"]),
        ("flask", ["api/requirements.txt"]),
    ]
    assert context.warnings("sbom") == [
        ("partly_read", "broken/package-lock.json", None),
        ("no_lockfile", "unlocked/package.json", None),
    ]
    assert [each["id"] for each in context.yaml["cve_scan"]["worst"]] == ["CVE-2021-23337"]
    assert context.status("cve")["confidence"] == "medium"


def test_an_sbom_that_syft_made_elsewhere_is_checked_against_the_image(gather, tools, tmp_path):
    old, new = ImageOf(lodash("4.17.20")), ImageOf(lodash("4.17.21"))
    command = [tools["syft"].location, f"oci-dir:{old.layout(tmp_path)}", "-q", "-o", f"syft-json={tmp_path}/sbom.json"]
    subprocess.run(command, env={"SYFT_CHECK_FOR_APP_UPDATE": "false", "HOME": str(tmp_path)}, check=True)

    def freshness(image):
        folders = {"image": image.layout(tmp_path), "sbom": tmp_path / "sbom.json"}
        return gather({"a": ""}, "sbom", folders=folders, tools={}).yaml["index_health"]["sbom"]["freshness"]

    assert freshness(old)["kind"] == "fresh"
    reason = freshness(new)["reason"]
    assert (reason["kind"], reason["expected"], reason["actual"]) == ("digest_mismatch", new.id, old.id)


def test_under_bazel_an_image_is_built_scanned_and_traced(cli, service, vulnerability_database, tmp_path):
    """Also shows that a missing database is no clean scan, and that a new image reruns only what reads it."""
    storage = f'[storage]\ndriver = "vfs"\ngraphroot = "{tmp_path}/graph"\nrunroot = "{tmp_path}/run"\n'
    (tmp_path / "storage.conf").write_text(storage)
    real_tools("buildah", "strace", "bwrap", "unshare")
    environment = own_tools(tmp_path, "syft", "grype")
    environment |= {"CONTAINERS_STORAGE_CONF": str(tmp_path / "storage.conf"), "BUILDAH_ISOLATION": "chroot"}
    context_folder = write_files(
        tmp_path / "context", {f"root/{path}": each for path, each in (service | lodash("4.17.20")).items()}
    )
    for file in context_folder.rglob("*"):
        file.chmod(0o755)
    scenarios = "scenarios:\n  smoke_test:\n    steps: [{http: /report, status: 200}]\n"
    write_files(cli.repo, {"Dockerfile": DOCKERFILE, ".codegenie/scenarios.yaml": scenarios})
    flags = ["--profile", "full", "--build-image", "--builder", "buildah", "--build-context", context_folder]

    unasked = cli.gather(*flags, **environment)
    assert (unasked.status("cve")["reason"], unasked.yaml.get("cve_scan")) == ("tool_missing", None)
    assert (unasked.status("runtime_trace")["status"], unasked.status("runtime_trace")["reason"]) == (
        "skipped",
        "not_configured",
    )

    assert cli.run("tools", "install", "grype-db", "--from", vulnerability_database, **environment).returncode == 0
    first = cli.gather(*flags, "--trace", **environment)
    assert first.ran == {"cve", "runtime_trace"}
    assert [each["id"] for each in first.yaml["cve_scan"]["worst"]] == ["CVE-2021-23337"]
    traced = first.yaml["runtime_trace"]
    assert (traced["completeness"], traced["certificate_paths"]) == ("complete", ["/opt/trust/company.crt"])
    assert [each["started_by"] for each in traced["shell_invocations"]] == ["/app/service"]
    assert first.yaml["custom_certificates"]["image"]["custom"][0]["locations"] == ["/opt/trust/company.crt"]

    write_files(context_folder / "root", lodash("4.17.21"))
    second = cli.gather(*flags, "--trace", **environment)
    assert second.ran == {"certificate", "cve", "runtime_trace", "sbom"}
    assert (second.yaml["cve_scan"]["finding_count"], second.yaml["cve_scan"]["packages_scanned"]) == (0, 2)
