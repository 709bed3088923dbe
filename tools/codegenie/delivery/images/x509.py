"""Finds X.509 certificates in PEM and DER files and in keystores, and reads the few fields that are reported."""

import base64
import re
from contextlib import suppress
from typing import Any, NamedTuple

from codegenie import sdk
from codegenie.sdk.text import decode
from codegenie_schemas.slices.certificate import Certificate, Format

_PEM = re.compile(r"-----BEGIN (?:TRUSTED |X509 )?CERTIFICATE-----([^-]*)")
_STARTS_CERTIFICATE = re.compile(rb"(?s)(?=\x30(?:\x82..|\x81.)\x30(?:\x82..|\x81.)(?:\xa0\x03\x02\x01|\x02))")
_STARTS_PKCS12 = re.compile(rb"(?s)\x30(?:\x80|\x81.|\x82..|\x83...|[\x00-\x7f])\x02\x01\x03\x30")
_KEYSTORE_MAGICS = (b"\xfe\xed\xfe\xed", b"\xce\xce\xce\xce")
_ENCRYPTED_DATA = bytes.fromhex("06092a864886f70d010706")
_ATTRIBUTES = {"2.5.4.3": "CN", "2.5.4.6": "C", "2.5.4.7": "L", "2.5.4.8": "ST", "2.5.4.10": "O", "2.5.4.11": "OU"}
_LARGEST_CERTIFICATE = 66_000


class Contents(NamedTuple):
    format: Format
    certificates: list[Certificate] | None  # None if they are encrypted.
    damaged: int = 0


def _name(name: Any) -> str:
    pairs = [(pair["type"].dotted, pair["value"]) for group in name.chosen for pair in group]
    return ", ".join(f"{_ATTRIBUTES[kind]}={text.native}" for kind, text in reversed(pairs) if kind in _ATTRIBUTES)


def _certificate(data: bytes) -> Certificate | None:
    """The certificate at the start of `data`."""
    from asn1crypto import x509  # type: ignore[import-untyped]  # On demand: most repositories have no certificate.

    with suppress(ValueError, TypeError, LookupError):
        whole = x509.Certificate.load(data)
        signed = whole["tbs_certificate"]
        constraints = (entry for entry in signed["extensions"] if entry["extn_id"].native == "basic_constraints")
        # Version 1 has no extensions, and a self-signed one serves as a root.
        is_old_root = signed["version"].native == "v1" and whole.issuer.dump() == whole.subject.dump()
        return Certificate(
            subject=_name(whole.subject),
            issuer=_name(whole.issuer),
            not_after=f"{whole.not_valid_after:%Y-%m-%dT%H:%M:%SZ}",
            is_ca=is_old_root or any(entry["extn_value"].parsed["ca"].native for entry in constraints),
            sha256=whole.sha256.hex(),
        )
    return None


def _from_pem(body: str) -> Certificate | None:
    try:
        return _certificate(base64.b64decode(body.replace("\\n", "")))
    except ValueError:
        return None


def _embedded(data: bytes) -> list[Certificate]:
    """A keystore holds its certificates as plain DER, unless it encrypts them."""
    windows = (
        data[found.start() : found.start() + _LARGEST_CERTIFICATE] for found in _STARTS_CERTIFICATE.finditer(data)
    )
    return list(filter(None, map(_certificate, windows)))


def read_certificates(data: bytes) -> Contents | None:
    """None for a file that has none, such as a key."""
    if data.startswith(_KEYSTORE_MAGICS):
        return Contents("jks", _embedded(data))
    if _STARTS_PKCS12.match(data):
        return Contents("pkcs12", None if _ENCRYPTED_DATA in data else _embedded(data))
    if data.startswith(b"\x30") and (certificates := _embedded(data)):
        return Contents("der", certificates)
    try:
        blocks = [_from_pem(body) for body in _PEM.findall(decode(data))]
    except sdk.InputError:
        return Contents("der", [], damaged=1) if _STARTS_CERTIFICATE.match(data) else None
    return Contents("pem", [block for block in blocks if block], blocks.count(None)) if blocks else None
