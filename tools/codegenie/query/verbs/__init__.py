"""The one list of verbs. Each is a module here that has a `VERB`, and is imported only when it is asked for."""

import importlib

from codegenie.query.verb import Verb

VERBS = (
    "summary",
    "overview",
    "symbols",
    "outline",
    "refs",
    "callers",
    "traverse-call-graph",
    "routes",
    "reverse-lookup",
    "tests-exercising",
    "blast-radius",
    "validation-plan",
    "checks",
    "artifacts",
    "companions",
    "reviewers",
    "targets",
    "owners",
    "consumers",
    "producers",
    "dependency",
    "vulnerabilities",
    "sbom",
    "dockerfile",
    "image-check",
    "runtime-requirements",
    "operations",
    "constraints",
    "policy",
    "docs",
    "document",
    "find-sinks",
    "track-taint",
    "bundle",
)


def verb_named(name: str) -> Verb:
    verb: Verb = importlib.import_module(f"{__name__}.{name.replace('-', '_')}").VERB
    return verb
