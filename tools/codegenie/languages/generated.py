"""The stream `generated`: the files that say that a program wrote them, and those that are minified."""

import re

from codegenie.languages.unit import SourceUnit
from codegenie.sdk import Identifier
from codegenie.sdk.text import line_at

_HEAD_CHARACTERS = 6000  # Room for a licence above the notice.
_SMALLEST_MINIFIED = 2000
_MINIFIED_LINE_LENGTH = 250

# These regexes are compiled on first use, since most shards need none of them.
# What a notice may stand in or below: comments, a docstring and directives.
_PREAMBLE = r"""(?xs)(?: \s++ | //[^\n]*+ | \#[^\n]*+ | /\*.*?(?:\*/|\Z) | <!--.*?(?:-->|\Z)
    | r?\"\"\".*?(?:\"\"\"|\Z) | r?'''.*?(?:'''|\Z) | ["']use\ \w+["'];? )*+"""
# A notice opens its line, so that a comment which only speaks of generated code is none.
_NOTICE = r"""(?imx) (?<![\w`'"])@generated\b | <auto-?generated
    | ^[^\w\n]*+ (?:(?:warning|note|notice|attention|caution|important|(?:please\ )?do\ not\ (?:edit|modify)(?:\ \w+){0,3})[^\w\n]++)*+ (?:
        (?:code|file|contents?)\ (?:auto-?)?generated\ (?:by|from)\b
        | this\ (?:\w+\ ){0,2}?(?:file|code|class|module)\ (?:is|was|has\ been)\ (?:an?\ )?(?:auto(?:matically)?[ -]?)?generated\b
        | auto(?:matically)?[ -]?generated\b(?=[ ]*(?:$|[^\w\s]|(?:by|with|from|file|code|do\ not)\b))
        | (?-i:G)enerated\ (?:(?:automatically\ )?by\b|from\ \S+\ by\b|(?:code|file)\b[ ]*(?:$|[^\w\s]))
        | [^\n]{0,200}?generated\b[^\n]{0,100}?[^\w\s]\ *do\ not\ (?:edit|modify)
    )"""
_NAMED = r"(?i)generated\b[^\n]{0,40}?\b(?:by|with|using):?[ ]+(?:the[ ]+|running[ ]+)?[`\"']?(?!(?:an?|hand)\b)([@\w][\w@./+-]{1,80})"
_ANNOTATION = r"""(?m)^@(?:[\w.]+\.)?Generated\b(?:\(\s*(?:value\s*=\s*)?\{?\s*"([\w@./-]{1,100}))?"""
_SOURCE = r"(?m)^\W*[sS]ource: ([\w./-]+\.\w+)"
# Generators whose notices do not give the name in the usual way, or give only its first word.
_KNOWN = {
    "protocol buffer compiler": "protoc",
    "grpc python protocol compiler": "grpc_tools.protoc",
    "grpc proto compiler": "protoc-gen-grpc-java",
    "openapi generator": "openapi-generator",
    "openapi-generator": "openapi-generator",
    "openapitools.codegen": "openapi-generator",
    "swagger code": "swagger-codegen",
    "tanstack router": "@tanstack/router-generator",
    "by prisma": "prisma",
    "thrift compiler": "thrift",
    "flatbuffers compiler": "flatc",
    "by django": "django",
    "by jooq": "jooq",
    "by antlr": "antlr",
    "signedsource<<": "relay",
}


def _generator(text: str, named: str | None) -> str | None:
    lower_case = text.lower()
    known = next((name for phrase, name in _KNOWN.items() if phrase in lower_case), None)
    return known or (named.rstrip(".") if named else None)


def _from_header(head: str) -> dict[str, object] | None:
    preamble = found[0] if (found := re.match(_PREAMBLE, head)) else ""
    if not (notice := re.search(_NOTICE, preamble)):
        return None
    named, source = re.search(_NAMED, preamble[notice.start() :]), re.search(_SOURCE, preamble)
    return {
        "evidence": "header",
        "line": line_at(head, notice.end()),
        "generator": _generator(preamble, named and named[1]),
        "source": source and Identifier(source[1]),
    }


def _from_annotation(text: str) -> dict[str, object] | None:
    if not (found := re.search(_ANNOTATION, text)):
        return None
    generator = _generator(text[found.start() : found.end() + 30], found[1])
    return {"evidence": "annotation", "line": line_at(text, found.start()), "generator": generator}


def is_minified(unit: SourceUnit) -> bool:
    """Long lines with few spaces. One long string, such as an embedded picture, has no statements."""
    text = unit.text
    if unit.grammar != "javascript" or len(text) < _SMALLEST_MINIFIED:
        return False
    is_dense = len(text) > _MINIFIED_LINE_LENGTH * (text.count("\n") + 1) and text.count(" ") < len(text) / 10
    return is_dense and text.count("(") + text.count("{") > len(text) / 200


def extract(unit: SourceUnit) -> object:
    head = unit.text[:_HEAD_CHARACTERS]
    if "generated" in head.lower():
        has_annotations = unit.grammar in ("java", "kotlin")
        if facts := _from_header(head) or (has_annotations and _from_annotation(head)):
            return facts
    return {"evidence": "minified", "generator": None} if is_minified(unit) else None
