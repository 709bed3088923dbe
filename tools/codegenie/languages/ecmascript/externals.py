"""Specifiers that name something outside the repository, whatever its settings say."""

import re

from codegenie.languages.graph import Package

NODE_MODULES = frozenset(
    """assert async_hooks buffer child_process cluster console constants crypto dgram diagnostics_channel dns domain
    events fs http http2 https inspector module net os path perf_hooks process punycode querystring readline repl
    stream string_decoder sys timers tls trace_events tty url util v8 vm wasi worker_threads zlib""".split()  # noqa: SIM905
)
_URL = re.compile(r"(https?://)(?:[^/]*@)?([^/?#]*)")
_REGISTRY = re.compile(r"(?:npm|jsr):/?((?:@[^/]+/)?[^/@]+)")
_SCHEME = re.compile(r"([a-z][\w+.-]+):([\w.@-]*)")
_RUNTIMES = ("bun", "cloudflare")


def by_scheme(specifier: str) -> Package | None:
    """`node:fs`, `npm:chalk@5`, a URL, or a module that a bundler's plugin makes up, such as `virtual:routes`."""
    if url := _URL.match(specifier):
        return Package(url[1] + url[2])
    if registered := _REGISTRY.match(specifier):
        return Package(registered[1])
    found = _SCHEME.match(specifier)
    if found and found[1] == "node":
        return Package(found[2] if found[2] in NODE_MODULES else found[0], standard=True)
    return Package(found[0], standard=found[1] in _RUNTIMES) if found else None
