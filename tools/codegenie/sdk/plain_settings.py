"""Tells which values of deployment settings are plainly no secret."""

import re
from collections.abc import Callable, Container

from codegenie.sdk.shapes import DESCRIBES_ITSELF, DOMAIN, VERSION

_USUAL = re.compile(
    r"""(?ix) true|false|yes|no|y|n|on|off|none|null|nil|(?:en|dis)abled?|auto|default|all|any|always|never|required?|optional
    | trace|debug|verbose|info|notice|warn(?:ing)?|error|fatal|critical|silent|quiet | json|text|plain(?:text)?|yaml|xml|logfmt
    | pretty|console|stdout|stderr|syslog|file|memory|local|remote|internal|external|public|private|strict|lax|prefer|allow|deny
    | (?:second|minute|hour|day)s? | prod(?:uction)?|dev(?:elopment)?|stag(?:e|ing)|test(?:ing)?|qa|uat|sandbox|preview|canary|stable|latest|release|main|master
    | https?|http2|tcp|udp|grpc|tls|ssl|starttls|smtp|otlp|basic|bearer|jwt|oauth2?|oidc|saml|ldap|trust|md5|scram-sha-256
    | verify-(?:ca|full)|gzip|zstd|snappy|lz4|utf-?8|utf8mb4|utc|gmt|localhost|linux|amd64|arm64|noninteractive|development
    | postgres(?:ql)?|mysql|mariadb|sqlite3?|redis|mongo(?:db)?|kafka|rabbitmq|s3|gcs|aws|gcp|azure|docker|kubernetes|nginx
    | prometheus|jaeger|zipkin|standalone|single-node|cluster|primary|replica|standard|small|medium|large|gp[23]|cumulative|delta
    | IfNotPresent|ClusterIP|NodePort|LoadBalancer|RollingUpdate|Recreate|Read(?:Write|Only)(?:Once|Many)|Prefix|Exact|OnFailure
    | (?:af|ap|ca|eu|me|sa|us|il|cn)(?:-gov)?-[a-z]{4,9}-\d[a-f]? | (?:us|europe|asia|australia|\w+america)-[a-z]{4,9}\d+(?:-[a-f])?
    | (?:east|west|north|south|central){1,2}(?:us|europe|asia|india)\d? | (?:db\.|cache\.)?[a-z]\d[a-z]{0,3}\.(?:\d*x?large|nano|micro|small|medium)
    | (?-i: [a-z]{2}(?:[_-][A-Z]{2})?(?:\.(?i:utf-?8))? | C\.UTF-8 )"""
)
_QUANTITY = re.compile(
    r"(?i)[-+]?\d{1,12}(?:\.\d+)?(?:[kmgtp]i?b?|b|%|e[-+]\d\d)?|(?:pt?)?(?:\d+(?:\.\d+)?(?:[nuµm]?s|min|[mhdwy]))+|[*\d][*\d/:-]{0,18}"
)
_REFERENCE = re.compile(
    r"<REDACTED:fingerprint=\w{8}>|\$\{\{.*?\}\}|\{\{.*?\}\}|\$\{[^{}:=-]*+(?::?\?[^{}]*+)?\}|\$\([\w.-]++\)|\$[A-Z_][A-Z0-9_]*+\b"
)
_WITH_DEFAULT = re.compile(r"\$\{[\w.-]+?(?::?[-=]|:)([^{}]*+)\}")
_NAME = r"[\w.*{}@%~+-]"
_PLACE = re.compile(
    rf"""(?x) (?:[A-Za-z][\w+.:-]*:)?// (?:[^\s/@]*@)? [\w.\[\]:${{}}-]* (?:/[^\s]*)?
    | (?:[A-Za-z]:\\|/|\.\.?/|~/) (?:{_NAME}|[/\\:])* | \.\.? | {_NAME}+ (?:/{_NAME}*)+ (?::[\w.-]+)? (?:@sha256:[0-9a-f]+)?
    | [\w.-]+\.(?:pem|key|crt|json|ya?ml|toml|txt|conf|cfg|ini|log|sock|db|sql|sqlite3?|jar|js|py|sh|xml|html|properties|env)
    | (?:[\w.+-]+@)?{DOMAIN}\.? | (?:[a-z0-9_.-]*|\[[0-9a-f:]*\]):\d{{1,5}} | [a-z][a-z0-9._-]*:(?:v?\d+\.[\w.-]+|latest|stable|alpine|slim)
    | (?:[a-z0-9-]+\.)+[a-z]{{2,4}} | (?:[a-z]{{2,8}}|[<>]=?)\d+(?:\.\d+)+
    | \d{{1,3}}(?:\.\d{{1,3}}){{3}}(?:/\d+)? | (?=.*::)[0-9a-f:]+ | arn:aws[\w-]*:\S+ | (?:[a-z]+\.){{2,}}[A-Z]\w+"""
)
_FLAG = re.compile(r"--?[A-Za-z][\w.:+-]*")
_SETTING_NAME = re.compile(r"-{0,2}[A-Za-z][\w.:+-]{2,}")
_SEPARATOR = re.compile(r"(\{\{.*?\}\}|\$\{[^{}]*\})|([\s,;]+|[?&](?=[\w.-]+=))")


def _is_plain(name: str, value: str, known: Container[str]) -> bool:
    if default := _WITH_DEFAULT.fullmatch(value):
        return _is_plain(name, default[1], known)
    if _REFERENCE.search(value):  # What stands beside a reference has a shape only together with it.
        rest = _REFERENCE.sub("", value)
        return len(rest) < 5 or any(_is_plain(name, _REFERENCE.sub(part, value), known) for part in ("1", "a.com"))
    if not value or value in known or (value.partition(".")[0] in known and re.fullmatch(r"[a-z0-9.-]+", value)):
        return True
    if _USUAL.fullmatch(value) or _QUANTITY.fullmatch(value):
        return True
    if (
        _PLACE.fullmatch(value)
        or _FLAG.fullmatch(value)
        or (VERSION.fullmatch(value) and re.search(r"^v|\.|^\d+(?:-[a-z]+|u\d+)$", value))
    ):
        return True
    return bool(re.search(DESCRIBES_ITSELF, name) and re.fullmatch(r"[\w.:/@+-]+", value))


def only_plain(name: str, value: str, known: Container[str], withhold: Callable[[str], str]) -> str:
    """Keeps of a setting's value what is plainly no secret. `known` are the names of things in the repository."""
    items, separators = [""], []
    for number, piece in enumerate(_SEPARATOR.split(value)):
        if number % 3 == 2 and piece:
            items.append("")
            separators.append(piece)
        else:
            items[-1] += piece or ""
    judged = []
    for item in items:
        key, equals, rest = item.partition("=")
        if equals and rest.strip("=") and _SETTING_NAME.fullmatch(key):
            judged.append(item if _is_plain(key, rest.strip("\"'"), known) else f"{key}={withhold(rest)}")
        elif _is_plain(name, item.strip("\"'"), known):
            judged.append(item)
        else:
            return withhold(value)  # It may be one word of a passphrase.
    return "".join(item + separator for item, separator in zip(judged, [*separators, ""], strict=True))
