import ssl
import struct
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from codegenie.delivery.images.x509 import read_certificates
from tests.support.damage import damaged_bytes
from tests.support.images import ImageOf, new_certificate, openssl
from tests.support.repository import Link, as_people_save_it


@pytest.fixture(scope="module")
def root():
    return new_certificate("Größe Root", days=20_000)  # Past 2049, dates are written another way.


@pytest.fixture(scope="module")
def public():
    return new_certificate("Public Root")


def jks(*certificates):
    entries = (ssl.PEM_cert_to_DER_cert(each) for each in certificates)
    body = b"".join(struct.pack(">IH1sQH5sI", 2, 1, b"a", 0, 5, b"X.509", len(der)) + der for der in entries)
    return struct.pack(">III", 0xFEEDFEED, 2, len(certificates)) + body + bytes(20)


def test_fields_agree_with_openssl(root, public):
    for text, is_ca in ((root, True), (public, True), (new_certificate("Leaf", is_ca=False), False)):
        (found,) = read_certificates(text.encode()).certificates
        options = ("-subject", "-enddate", "-fingerprint", "-sha256", "-nameopt", "RFC2253,-esc_msb")
        printed = openssl("x509", "-noout", *options, given=text.encode()).decode()
        subject, end, digest = (line.partition("=")[2] for line in printed.splitlines())
        assert (found.subject.replace(", ", ","), found.is_ca) == (subject, is_ca)
        assert found.sha256 == digest.replace(":", "").lower()
        assert datetime.fromisoformat(found.not_after) == datetime.fromtimestamp(ssl.cert_time_to_seconds(end), UTC)


def test_each_format_is_read_and_a_damaged_file_is_a_warning(gather, root, public):
    def pkcs12(*options):
        return openssl("pkcs12", "-export", "-nokeys", "-passout", "pass:", *options, given=root.encode())

    files = {
        **{f"saved/{name}.crt": data for name, data in as_people_save_it(root).items()},
        "a.cer": ssl.PEM_cert_to_DER_cert(root),
        "b.jks": jks(root, public),
        "c.p12": pkcs12("-certpbe", "NONE"),
        "d.p12": pkcs12(),
        "e.pem": root[:200] + "\n-----END CERTIFICATE-----\n" + public,
        "key.pem": openssl("genpkey", "-algorithm", "ed25519"),
    }
    context = gather(files, "certificate")
    found = {
        each["path"]: (each["format"], each["certificates"] and len(each["certificates"]))
        for each in context.raw("certificate")["files"]
    }
    assert found == {
        **{path: ("pem", 1) for path in files if path.startswith("saved/")},
        "a.cer": ("der", 1),
        "b.jks": ("jks", 2),
        "c.p12": ("pkcs12", 1),
        "d.p12": ("pkcs12", None),
        "e.pem": ("pem", 1),
    }
    assert context.warnings("certificate") == [("parse_error", "e.pem", None)]


@settings(max_examples=200)
@given(st.data())
def test_no_damage_to_a_certificate_raises(root, data):
    contents = read_certificates(data.draw(damaged_bytes(ssl.PEM_cert_to_DER_cert(root))))
    assert contents is None or len(contents.certificates or ()) <= 1


ANCHORS = "/usr/local/share/ca-certificates"
BUNDLE = "/etc/ssl/certs/ca-certificates.crt"


@pytest.mark.parametrize(
    ("instructions", "steps"),
    [
        (
            f"COPY certs {ANCHORS}\nRUN update-ca-certificates",
            [("copy", ANCHORS, True), ("trust_store_update", None, True)],
        ),
        (
            "RUN apk add ca-certificates=1-r0 && update-ca-certificates",
            [("package", None, False), ("trust_store_update", None, False)],
        ),
        ("WORKDIR /app\nCOPY certs/*.crt ./", [("copy", "/app", True)]),
        (f"RUN cat /x.pem >> {BUNDLE}", [("append_to_bundle", BUNDLE, True)]),
        ("RUN for f in a b; do keytool -importcert -cacerts -file $f; done", [("java_keystore", "cacerts", True)]),
        (f"RUN curl -fsSLo {ANCHORS}/a.crt https://example.com/a", [("download", f"{ANCHORS}/a.crt", True)]),
        ("ADD https://example.com/bundle.pem /opt/", [("download", "/opt", True)]),
        ("ENV NODE_EXTRA_CA_CERTS=/a.pem\nFROM one", [("setting", "/a.pem", True)]),
        (f"ENV SSL_CERT_FILE={BUNDLE}", [("setting", BUNDLE, False)]),
        ('CMD ["java", "-Djavax.net.ssl.trustStore=/a.jks"]', [("setting", "/a.jks", True)]),
        ("RUN npm config set cafile /a.pem", [("setting", "/a.pem", True)]),
        (f"FROM scratch\nCOPY --from=one {BUNDLE} /etc/ssl/certs/", [("copy", "/etc/ssl/certs", False)]),
        (
            f"RUN cat a >>{BUNDLE}\nFROM scratch\nCOPY --from=one {BUNDLE} /etc/ssl/certs/",
            [("append_to_bundle", BUNDLE, True), ("copy", "/etc/ssl/certs", True)],
        ),
        (
            "COPY . .\nCOPY openssl.cnf /etc/ssl/\nRUN echo update-ca-certificates && curl --cacert a.pem https://example.com",
            [],
        ),
    ],
)
def test_installations_are_found_and_told_from_the_distributions_own(gather, root, instructions, steps):
    files = {"Dockerfile": f"FROM a AS one\n{instructions}\n", "certs/root.crt": root, "openssl.cnf": ""}
    found = gather(files, "certificate").raw("certificate")["installations"]
    assert [(each["method"], each["target"], each["custom"]) for each in found] == steps


def test_a_copy_names_its_files_and_whether_it_reaches_the_image(gather, root):
    text = f"FROM a\nCOPY certs/ {ANCHORS}/\nFROM b\n"
    (step,) = gather({"Dockerfile": text, "certs/root.crt": root}, "certificate").raw("certificate")["installations"]
    assert (step["line"], step["files"], step["in_final_image"]) == (2, ["certs/root.crt"], False)


def test_what_was_added_to_an_image_is_told_from_what_came_with_it(gather, root, public, tmp_path):
    base = {"usr/share/ca-certificates/mozilla/public.crt": public, BUNDLE: public, "etc/ssl/cert.pem": Link(BUNDLE)}
    added = {
        BUNDLE: public + root,
        "opt/java/lib/security/cacerts": jks(public, root),
        "app/extra": new_certificate("Extra"),
        "app/node_modules/a/fixture.pem": new_certificate("Fixture"),
    }
    image = ImageOf(base, added, Env=["NODE_EXTRA_CA_CERTS=extra"], WorkingDir="/app").layout(tmp_path)
    found = gather({"root.pem": root}, "certificate", folders={"image": image}).yaml["custom_certificates"]["image"]
    stores = [BUNDLE, "/opt/java/lib/security/cacerts"]
    assert [(each["location"], each["certificate_count"]) for each in found["trust_stores"]] == [
        (each, 2) for each in stores
    ]
    assert [(each["certificate"]["subject"], each["trusted_by"], each["files"]) for each in found["custom"]] == [
        ("CN=Extra, O=Example", ["NODE_EXTRA_CA_CERTS"], []),
        ("CN=Größe Root, O=Example", stores, ["root.pem"]),
    ]


def test_a_public_root_is_not_custom_because_a_variable_names_its_bundle(gather, public, tmp_path):
    files = {BUNDLE: public, "app/site-packages/grpc/roots.pem": public}
    image = ImageOf(files, Env=[f"SSL_CERT_FILE={BUNDLE}"]).layout(tmp_path)
    assert gather({"a": ""}, "certificate", folders={"image": image}).raw("certificate")["image"]["custom"] == []


def test_a_bad_image_is_a_warning_and_the_rest_is_read(gather, root, tmp_path):
    (tmp_path / "image.tar").write_text("no archive")
    context = gather({"a.crt": root}, "certificate", folders={"image": tmp_path / "image.tar"})
    assert context.warnings("certificate") == [("bad_image", "@image", None)]
    assert (context.yaml["custom_certificates"]["file_count"], context.raw("certificate")["image"]) == (1, None)
