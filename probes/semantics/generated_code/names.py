"""The file names that generators use, for their output and for their settings."""

import re

_OUTPUTS = {
    "protoc": r"\.pb\.(?:go|cc|h|swift|dart)|_pb2(?:_grpc)?\.pyi?|_(?:grpc_)?pb\.(?:js|d\.ts|rb)|\.pb(?:enum|json|grpc)\.dart",
    "build_runner": r"\.(?:g|freezed|mocks)\.dart",
    "visual-studio": r"\.[dD]esigner\.(?:cs|vb)",
    "flatc": r"_generated\.h",
    "relay": r"/__generated__/[^/]+\.graphql\.[jt]s",
    "": r"\.(?:generated|gen)\.(?:[cm]?[jt]sx?|d\.ts|go|cs|swift|py)|\.g\.cs|/zz_generated[^/]*\.go|/__generated__/.*",
}
_SETTINGS = {
    "buf": r"buf\.gen(?:\.[\w-]+)?\.ya?ml",
    "gqlgen": r"\.?gqlgen\.ya?ml",
    "graphql-codegen": r"codegen\.(?:ya?ml|json)",
    "mockery": r"\.mockery\.ya?ml",
    "openapi-generator": r"openapitools\.json|\.openapi-generator-ignore",
    "openapi-ts": r"openapi-ts\.config\.[cm]?[jt]s",
    "orval": r"orval\.config\.[cm]?[jt]s",
    "prisma": r"schema\.prisma",
    "relay": r"relay\.config\.(?:js|json)",
    "sqlc": r"sqlc\.(?:ya?ml|json)",
    "swagger-codegen": r"\.swagger-codegen-ignore",
    "@tanstack/router-generator": r"tsr\.config\.json",
}
_OUTPUT = re.compile(f"(?:{'|'.join(f'({source})' for source in _OUTPUTS.values())})$")
_SETTING = re.compile("|".join(f"({source})" for source in _SETTINGS.values()))
_MINIFIED_ENDINGS = (".min.js", "-min.js", ".min.mjs", ".min.css")


def generator_of_output(path: str) -> str | None:
    """Empty if the name says that the file is generated, but not by what."""
    found = _OUTPUT.search(f"/{path}")
    return list(_OUTPUTS)[(found.lastindex or 0) - 1] if found else None


def generator_of_settings(name: str) -> str | None:
    found = _SETTING.fullmatch(name)
    return list(_SETTINGS)[(found.lastindex or 0) - 1] if found else None


def is_minified(path: str) -> bool:
    return path.endswith(_MINIFIED_ENDINGS)
