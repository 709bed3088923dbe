"""The imports of a TypeScript or JavaScript file, as {imports: [[specifier, form, line]], aliases}.

Patterns find what reads as an import, and the tree says whether it is code. So an import is found even where the
grammar fails, and a file whose imports all stand at its top is not parsed for them.

A form is `value`, `type`, `dynamic`, `require`, `computed`, `glob`, `url`, or for a stylesheet `style` or `asset`.
"""

import re
from bisect import bisect
from collections.abc import Iterator
from functools import lru_cache

from tree_sitter import Node

from codegenie import sdk
from codegenie.languages.ecmascript import bundler_aliases, components, stylesheets
from codegenie.languages.ecmascript.arguments import UNKNOWN, possible_texts, unescape
from codegenie.languages.extraction.dialect import parts_of
from codegenie.languages.scanning import Lines, overlapping
from codegenie.languages.unit import SourceUnit
from codegenie.sdk.text import line_at
from codegenie.syntax.trees import text_of

# Lengths are bounded, so that text which never closes a comment or string is not read again for each keyword in it.
_COMMENT = r"//[^\n]{0,2000}+|/\*(?s:.{0,8000}?)\*/"
_GAP = rf"(?:\s++|{_COMMENT})*+"
_STRING = r"""(?:"(?:[^"\\\n]|\\.){0,2000}+"|'(?:[^'\\\n]|\\.){0,2000}+')"""
_NAME = r"[\w$\x80-\xff]++"
_BRACES = rf"""\{{(?:[^{{}}'"/;]++|{_COMMENT}|{_STRING})*+\}}"""
_FROM = rf"from{_GAP}(?P<source>{_STRING})"


def _keyword(word: str, rest: str) -> re.Pattern[bytes]:
    """The word comes first, since a literal is searched for many times faster than a lookbehind."""
    return re.compile(rf"{word}(?<![\w$#]{word})(?<![^.]\.{word})\b{_GAP}(?:{rest})".encode())


_IMPORT = _keyword(
    "import",
    rf"(?P<call>\()|(?P<glob>\.meta\.glob(?:Eager)?\b)"
    rf"|(?:(?P<clause>(?:(?:(?!import\b){_NAME}|[*,]|{_BRACES}){_GAP}){{1,8}}?)from{_GAP})?(?P<source>{_STRING})",
)
_EXPORT = _keyword(
    "export", rf"(?P<clause>(?:type{_GAP})?(?:\*{_GAP}(?:as{_GAP}(?:{_NAME}|{_STRING}))?|{_BRACES})){_GAP}{_FROM}"
)
_REQUIRE = _keyword("require", r"(?P<call>\()|(?P<glob>\.context\b)")
_AMD = _keyword("define", rf"\({_GAP}(?:{_STRING}{_GAP},{_GAP})?(?P<listed>\[)")
_WORKER_SCRIPTS = re.compile(rb"importScripts(?<![\w$]importScripts)\s*+(?P<listed>\()")
_AUGMENTATION = re.compile(rb"""declare\s+module\s+(?P<source>["']\.\.?/[^"'\n]*["'])""")
_REFERENCE = re.compile(rb"""///[ \t]*<reference\s+path\s*=\s*(?P<source>"[^"\n]+"|'[^'\n]+')""")
_SCRIPT_SOURCE = re.compile(r"""(?m)^<(?:script|style|template)\s(?:[^<>]*?\s)?src=["']([^"'\n]+)""")
_URL = re.compile(rb"""new URL\(\s*+(?P<address>"[^"\n:]++"|'[^'\n:]++'|`[^`\n:]++`)\s*+,\s*+import\.meta\.url""")
_STYLE_BLOCK = re.compile(r"(?s)<style\b[^<>]*>(.*?)(?:</style|\Z)")
_PATTERNS = (_IMPORT, _EXPORT, _REQUIRE, _AUGMENTATION, _REFERENCE, _URL, _AMD, _WORKER_SCRIPTS)

_PREAMBLE = re.compile(rb"""(?:[\s;]++|//[^\n]*+|/\*(?s:.*?)\*/|\A\#![^\n]*+|"use \w+"|'use \w+')*+""")
_LITERAL_ARGUMENT = re.compile(rf"{_GAP}({_STRING}){_GAP}[,)]".encode())
_COMMENTS = re.compile(_COMMENT.encode())
_TYPES_ONLY = re.compile(
    rb"type(?:of)?(?:\s*+[{*]|\s++[\w$\x80-\xff])|\{(?:\s*+type\s++(?!as\s++\w++\s*+[,}])[^,}]++,?)++\s*+\}"
)
_DELIMITED = re.compile(rf"{_COMMENT}|{_STRING}|`(?s:[^`\\]|\\.)*+`".encode())
_TYPE_MEMBER = re.compile(rb"\s*\.\s*+(?!(?:then|catch|finally)\b)")
_TYPE_OPERATOR = re.compile(rb"\btypeof\s+\Z|\bimport\s+type\s+[\w$]+\s*=\s*\Z")
_DOC_TAG = re.compile(rb"@\Z|@(?!example)\w+\s*\{(?:[^{}@]|\{[^{}@]*\}?)*\Z")
_TEXT_NODES = {"string_fragment", "regex_pattern", "jsx_text", "string", "template_string"}
_COMMENT_NODES = {"comment", "html_comment", "hash_bang_line"}
_LOOKBEHIND_BYTES = 200

_Import = tuple[str, str]


def _text_before(found: re.Match[bytes]) -> bytes:
    return found.string[max(0, found.start() - _LOOKBEHIND_BYTES) : found.start()]


def _declaration(found: re.Match[bytes]) -> _Import:
    specifier = unescape(found["source"][1:-1].decode(errors="replace"))
    if found.re is _REFERENCE:
        return specifier if specifier.startswith((".", "/")) else f"./{specifier}", "type"
    if found.re is _AUGMENTATION:
        return specifier, "type"
    clause = found["clause"] or b""
    types_only = b"type" in clause and _TYPES_ONLY.match(_COMMENTS.sub(b" ", clause).strip())
    return specifier, "type" if types_only else "value"


def _call_around(keyword: Node) -> Node | None:
    callee = keyword
    while callee.parent and callee.parent.type in ("import", "meta_property", "member_expression"):
        callee = callee.parent
    return callee.parent if callee.parent and callee.parent.type == "call_expression" else None


def _arguments(keyword: Node) -> list[Node]:
    call = _call_around(keyword)
    arguments = call.child_by_field_name("arguments") if call else None
    return [argument for argument in arguments.named_children if argument.type != "comment"] if arguments else []


def _call(found: re.Match[bytes], keyword: Node, unit: SourceUnit) -> Iterator[_Import]:
    form = "require" if found.re is _REQUIRE else "dynamic"
    if literal := _LITERAL_ARGUMENT.match(unit.code, found.end()):
        names_a_type = unit.grammar != "javascript" and (
            _TYPE_OPERATOR.search(_text_before(found))
            or (form == "dynamic" and _TYPE_MEMBER.match(unit.code, literal.end()))
        )
        yield unescape(literal[1][1:-1].decode(errors="replace")), "type" if names_a_type else form
        return
    for argument in _arguments(keyword)[:1]:
        for text in possible_texts(argument):
            yield text, "computed" if UNKNOWN in text else form


def _glob(found: re.Match[bytes], keyword: Node) -> Iterator[_Import]:
    """Vite's `import.meta.glob` takes patterns, and webpack's `require.context` a folder, and whether to go below it."""
    arguments = _arguments(keyword)
    for argument in arguments[:1]:
        for pattern in argument.named_children if argument.type == "array" else [argument]:
            text = text_of(pattern)[1:-1]
            if pattern.type not in ("string", "template_string") or "${" in text:
                yield from (
                    (known if UNKNOWN in known else known + UNKNOWN, "computed") for known in possible_texts(pattern)
                )
            elif found.re is _REQUIRE:
                yield text.rstrip("/") + ("/*" if arguments[1:] and arguments[1].type == "false" else "/**"), "glob"
            elif not text.startswith("!"):
                yield text, "glob"


def _listed(found: re.Match[bytes], unit: SourceUnit) -> Iterator[_Import]:
    """Only a relative path is followed: a loader's settings, or the site's root, give the start of any other."""
    bracket = unit.root.descendant_for_byte_range(*found.span("listed"))
    is_amd = found.re is _AMD
    if not (bracket and bracket.parent) or (is_amd and b"define.amd" in unit.code):  # UMD has a `require` for each.
        return
    for text in (text for item in parts_of(bracket.parent) for text in possible_texts(item)):
        if "//" in text or (is_amd and text in ("require", "exports", "module")):
            continue
        if text.startswith(".") or not (is_amd or text.startswith(("/", UNKNOWN))):
            yield text if text.startswith(".") else f"./{text}", "computed" if UNKNOWN in text else "dynamic"
        else:
            yield UNKNOWN, "computed"


def _in_comment(found: re.Match[bytes], comment: Node, unit: SourceUnit) -> Iterator[_Import]:
    """A triple-slash reference, or in JavaScript a JSDoc type, which the compiler follows too."""
    if found.re is _REFERENCE:
        if comment.start_byte == found.start():
            yield _declaration(found)
    elif (
        found.re is _IMPORT
        and unit.grammar == "javascript"
        and unit.code.startswith(b"/**", comment.start_byte)
        and _DOC_TAG.search(_text_before(found))
    ):
        literal = _LITERAL_ARGUMENT.match(unit.code, found.end()) if found["call"] else None
        if source := literal[1] if literal else found["source"]:
            yield source[1:-1].decode(errors="replace"), "type"


@lru_cache(maxsize=1)
def _text_bounds(code: bytes) -> list[int]:
    """Where comments and strings start and end, by their delimiters alone."""
    return [bound for found in _DELIMITED.finditer(code) for bound in found.span()]


def _is_text(node: Node, found: re.Match[bytes]) -> bool:
    """Where the parser is lost, what it takes for a string or for JSX text is usually code, so it is not asked."""
    parent = node.parent or node
    if node.is_error or parent.is_error or (node.type == "jsx_text" and parent.has_error):
        return bisect(_text_bounds(found.string), found.start()) % 2 == 1
    return node.type in _TEXT_NODES


def _judged_by_tree(found: re.Match[bytes], unit: SourceUnit) -> Iterator[_Import]:
    node = unit.root.descendant_for_byte_range(found.start(), found.start() + 1) or unit.root
    if node.type in _COMMENT_NODES:
        yield from _in_comment(found, node, unit)
    elif _is_text(node, found) or found.re is _REFERENCE:
        return
    elif found.lastgroup == "call":
        yield from _call(found, node, unit)
    elif found.re is _URL:
        address = re.sub(r"\$\{.*", UNKNOWN, found["address"][1:-1].decode(errors="replace"))
        yield address if address.startswith((".", "/")) else f"./{address}", "computed" if UNKNOWN in address else "url"
    elif found.lastgroup == "listed":
        yield from _listed(found, unit)
    elif found.lastgroup == "glob":
        yield from _glob(found, node)
    else:
        yield _declaration(found)


def _preamble_end(code: bytes, position: int) -> int:
    found = _PREAMBLE.match(code, position)
    return found.end() if found else position


def _first_lines(unit: SourceUnit) -> dict[_Import, int]:
    code = unit.code
    matches = sorted((found for pattern in _PATTERNS for found in overlapping(pattern, code)), key=re.Match.start)
    first_lines: dict[_Import, int] = {}
    lines, next_statement = Lines(code), _preamble_end(code, 0)
    for found in matches:
        line = lines.at(found.start())
        if found.start() == next_statement and found.lastgroup == "source":
            first_lines.setdefault(_declaration(found), line)
            next_statement = _preamble_end(code, found.end())
        else:
            for item in _judged_by_tree(found, unit):
                first_lines.setdefault(item, line)
    for block in _SCRIPT_SOURCE.finditer(unit.text) if unit.path.endswith(".vue") else ():
        first_lines.setdefault((block[1], "value"), line_at(unit.text, block.end()))
    for block in _STYLE_BLOCK.finditer(unit.text) if unit.language.name in components.LANGUAGES else ():
        for specifier, form, line in stylesheets.imports_of(block[1].encode(errors="replace")):
            first_lines.setdefault((specifier, form), line_at(unit.text, block.start(1)) + line - 1)
    return first_lines


def extract(unit: SourceUnit) -> dict[str, object]:
    only_declares = unit.path.endswith((".d.ts", ".d.mts", ".d.cts"))
    styles = () if unit.grammar else reversed([*stylesheets.imports_of(unit.code)])
    first_lines = _first_lines(unit) if unit.grammar else {(specifier, form): line for specifier, form, line in styles}
    imports = [
        # A URL may hold a password, so it is redacted as free text.
        (specifier if "://" in specifier else sdk.Identifier(specifier), "type" if only_declares else form, line)
        for (specifier, form), line in first_lines.items()
        if specifier and not specifier.startswith("data:")
    ]
    aliases = bundler_aliases.extract(unit)
    return {"imports": imports, "aliases": aliases} if aliases else {"imports": imports}
