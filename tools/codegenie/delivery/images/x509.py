"""Finds X.509 certificates in PEM and DER files and in keystores, and reads the few fields that are reported."""

import base64
import hashlib
import re
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from codegenie import sdk
from codegenie_schemas.slices.certificate import Certificate, Format

_PEM = re.compile(r"-----BEGIN (?:TRUSTED |X509 )?CERTIFICATE-----([^-]*)")
_STARTS_CERTIFICATE = re.compile(rb"(?s)(?=\x30(?:\x82..|\x81.)\x30(?:\x82..|\x81.)(?:\xa0\x03\x02\x01|\x02))")
_STARTS_PKCS12 = re.compile(rb"(?s)\x30(?:\x80|\x81.|\x82..|\x83...|[\x00-\x7f])\x02\x01\x03\x30")
_KEYSTORE_MAGICS = (b"\xfe\xed\xfe\xed", b"\xce\xce\xce\xce")
_ENCRYPTED_DATA = bytes.fromhex("06092a864886f70d010706")
_BASIC_CONSTRAINTS = bytes.fromhex("551d13")
_ATTRIBUTES = {"550403": "CN", "550406": "C", "550407": "L", "550408": "ST", "55040a": "O", "55040b": "OU"}
_ENCODINGS = {0x14: "latin-1", 0x1C: "utf-32-be", 0x1E: "utf-16-be"}
_VERSION, _EXTENSIONS, _BOOLEAN, _UTC_TIME = 0xA0, 0xA3, 0x01, 0x17
_LARGEST_CERTIFICATE = 66_000


class Contents(NamedTuple):
    format: Format
    certificates: list[Certificate] | None  # None if they are encrypted.
    damaged: int = 0


class _Value(NamedTuple):
    tag: int
    body: bytes
    end: int


def _value_at(data: bytes, position: int) -> _Value:
    tag, length, start = data[position], data[position + 1], position + 2
    if length & 0x80:
        size = length & 0x7F
        length, start = int.from_bytes(data[start : start + size]), start + size
    if start + length > len(data):
        raise ValueError("cut short")
    return _Value(tag, data[start : start + length], start + length)


def _values(data: bytes) -> list[_Value]:
    values: list[_Value] = []
    while (position := values[-1].end if values else 0) < len(data):
        values.append(_value_at(data, position))
    return values


def _name(sequence: _Value) -> str:
    pairs = [_values(pair.body) for group in _values(sequence.body) for pair in _values(group.body)]
    return ", ".join(
        f"{_ATTRIBUTES[kind.body.hex()]}={text.body.decode(_ENCODINGS.get(text.tag, 'utf-8'), errors='replace')}"
        for kind, text in reversed(pairs)
        if kind.body.hex() in _ATTRIBUTES
    )


def _time(value: _Value) -> str:
    text = value.body.decode()
    century = ("19" if text[:2] >= "50" else "20") if value.tag == _UTC_TIME else ""
    return datetime.strptime((century + text)[:14], "%Y%m%d%H%M%S").isoformat() + "Z"


def _is_ca(extensions: _Value) -> bool:
    for extension in _values(_value_at(extensions.body, 0).body):
        kind, *_, content = _values(extension.body)
        if kind.body == _BASIC_CONSTRAINTS:
            return any(field.tag == _BOOLEAN and any(field.body) for field in _values(_value_at(content.body, 0).body))
    return False


def _certificate(data: bytes) -> Certificate | None:
    """The certificate at the start of `data`, laid out as in RFC 5280, section 4.1."""
    with suppress(ValueError, IndexError):
        whole = _value_at(data, 0)
        signed, _algorithm, _signature = _values(whole.body)
        fields = _values(signed.body)
        has_version = fields[0].tag == _VERSION
        _serial, _algorithm, issuer, validity, subject, _key, *optional = fields[has_version:]
        return Certificate(
            subject=_name(subject),
            issuer=_name(issuer),
            not_after=_time(_values(validity.body)[1]),
            # Version 1 has no extensions, and a self-signed one serves as a root.
            is_ca=any(_is_ca(each) for each in optional if each.tag == _EXTENSIONS)
            if has_version
            else issuer.body == subject.body,
            sha256=hashlib.sha256(data[: whole.end]).hexdigest(),
        )
    return None


def _from_pem(body: str) -> Certificate | None:
    try:
        return _certificate(base64.b64decode(body.replace("\\n", "")))
    except ValueError:
        return None


def _embedded(data: bytes) -> list[Certificate]:
    """A keystore holds its certificates as plain DER, unless it encrypts them."""
    found, position = [], 0
    while start := _STARTS_CERTIFICATE.search(data, position):
        window = data[start.start() : start.start() + _LARGEST_CERTIFICATE]
        certificate = _certificate(window)
        found += [certificate] if certificate else []
        position = start.start() + (_value_at(window, 0).end if certificate else 1)
    return found


def read_certificates(data: bytes) -> Contents | None:
    """None for a file that has none, such as a key."""
    if data.startswith(_KEYSTORE_MAGICS):
        return Contents("jks", _embedded(data))
    if _STARTS_PKCS12.match(data):
        return Contents("pkcs12", None if _ENCRYPTED_DATA in data else _embedded(data))
    if data.startswith(b"\x30") and (certificates := _embedded(data)):
        return Contents("der", certificates)
    try:
        blocks = [_from_pem(body) for body in _PEM.findall(sdk.decode(data))]
    except sdk.InputError:
        return Contents("der", [], damaged=1) if _STARTS_CERTIFICATE.match(data) else None
    return Contents("pem", [each for each in blocks if each], blocks.count(None)) if blocks else None
