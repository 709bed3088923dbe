"""Where systems and programs look for the certificates that they trust."""

import re

FILE_NAME = re.compile(r"(?i).*(?:\.(?:ca-bundle|cer|cert|crt|der|jks|keystore|p12|pem|pfx|truststore)|(?:^|/)cacerts)")
# What update-ca-certificates and update-ca-trust take custom certificates from.
ANCHORS = re.compile(
    r"/(?:usr/local/share/ca-certificates|etc/pki/ca-trust/source|etc/pki/trust/anchors|usr/share/pki/ca-trust-source/anchors"
    r"|etc/ca-certificates/trust-source)(?:/.*)?"
)
# What the distribution's package installs.
DISTRIBUTION = re.compile(r"/usr/share/ca-certificates/mozilla/.*|/usr/share/pki/ca-trust-source/[^/]*")
BUNDLE = re.compile(
    r"/etc/ssl/(?:certs/ca-certificates\.crt|certs/ca-bundle\.crt|ca-bundle\.pem|cert\.pem)|/etc/pki/tls/certs/ca-bundle\.crt"
    r"|/etc/pki/ca-trust/extracted/.*|/var/lib/ca-certificates/[^/]*|.*/(?:jsse)?cacerts|.*/certifi/cacert\.pem"
)
TRUSTED_FOLDER = re.compile(r"/(?:etc/ssl/certs|etc/pki/tls/certs|usr/share/ca-certificates)(?:/.*)?")
SYSTEM_FOLDER = re.compile(r"/(?:etc/(?:ssl|pki|ca-certificates)|usr/share/ca-certificates)(?:/.*)?")

VARIABLES = frozenset(
    [
        "AWS_CA_BUNDLE",
        "CARGO_HTTP_CAINFO",
        "CURL_CA_BUNDLE",
        "DENO_CERT",
        "GIT_SSL_CAINFO",
        "GIT_SSL_CAPATH",
        "GRPC_DEFAULT_SSL_ROOTS_FILE_PATH",
        "NODE_EXTRA_CA_CERTS",
        "NPM_CONFIG_CAFILE",
        "PGSSLROOTCERT",
        "PIP_CERT",
        "REQUESTS_CA_BUNDLE",
        "SSL_CERT_DIR",
        "SSL_CERT_FILE",
    ]
)
JAVA_TRUST_STORE = re.compile(r"""-Djavax\.net\.ssl\.trustStore=["']?([^\s"']+)""")


def named_by(name: str, value: str) -> str | None:
    """The file or folder of certificates that an environment variable points at."""
    if name.upper() in VARIABLES:
        return value or None
    return found[1] if (found := JAVA_TRUST_STORE.search(value)) else None
