"""Finds the host names in a variable or an argument."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_HOST = r"[A-Za-z][\w.-]{0,252}+"
_ADDRESS = re.compile(
    rf"://(?:[^\s/@,]*+@)?(?P<url>{_HOST})(?![$@{{])|(?:^|(?<=[\s,=;(@|]))(?P<with_port>{_HOST}):(?:\d{{2,5}}\b(?![.-])|\$\{{\w*PORT)"
    rf"|(?i:\b(?:host|server|data source)=(?:tcp:)?)(?P<setting>{_HOST})(?![:$])|(?:^|(?<=,))\s*+(?P<bare>{_HOST})\s*+(?=,|$)"
)
_NAMES_AN_ADDRESS = re.compile(
    r"(?i)(?:host|hostname|addr|address|url|uri|endpoint|server|service|svc|broker|backend|upstream|dsn|node|seed|connect"
    r"|connection|connection_?string)(?:e?s)?(?:_?\d+)?$"
)
# These hold the service's own address, its callers', or no address at all.
_NOT_A_CALL = re.compile(
    r"(?i)public|origin|redirect|callback|advertis|listen|bind|no_?proxy|allowed|virtual_host|image|user$|dd_service"
)
_LOCAL = re.compile(r"localhost|.*\.localhost|host\.docker\.internal|true|false|none|null")


class Address(NamedTuple):
    host: str
    is_certain: bool  # It is an address even if no service here has that name.


def addresses_in(name: str, value: str) -> Iterator[Address]:
    """A bare word counts only under a name such as DB_HOST: POSTGRES_USER=postgres names no service."""
    if _NOT_A_CALL.search(name):
        return
    is_named_so = _NAMES_AN_ADDRESS.search(name) is not None
    for found in _ADDRESS.finditer(value):
        host = found[found.lastgroup or 0].lower().rstrip(".")
        if not _LOCAL.fullmatch(host) and (is_named_so or not found["bare"]):
            is_hostname = "." in host and re.search(r"(?i)host(?:name)?$", name) is not None
            yield Address(host, is_named_so and (is_hostname or not found["bare"]))
